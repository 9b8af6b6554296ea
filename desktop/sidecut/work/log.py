"""Where unexpected errors are written down."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs


def log_path() -> Path:
    return platformdirs.user_log_path("Sidecut", appauthor=False) / "sidecut.log"


class _Log(RotatingFileHandler):
    """Makes its folder with its first line, and says nothing where it cannot."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            log_path().parent.mkdir(parents=True, exist_ok=True)
            log_path().touch()
            super().emit(record)


def start_log() -> None:
    handler = _Log(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(message)s", level=logging.WARNING)
