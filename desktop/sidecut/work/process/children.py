"""Child processes, for work that holds the GIL, takes much memory, or may crash or hang.

A `Child` keeps one object in a process of its own and calls its methods. It ends when its parent does,
however that ends.
"""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from typing import Any, Self

from sidecut.errors import SidecutError, UnexpectedError


class CrashError(SidecutError):
    """The child process ended in the middle of a call."""


class Child:
    def __init__(
        self, make: Callable[..., object], *args: Any, background: bool = True, **kwargs: Any
    ) -> None:
        """Start a process that holds what `make` returns for these arguments. `receive` awaits that."""
        self.connection, theirs = multiprocessing.Pipe()
        spawn = multiprocessing.get_context("spawn")
        self._process = spawn.Process(target=_serve, args=(theirs, background))
        self._process.start()
        theirs.close()
        self._callbacks: dict[str, Callable[..., None]] = {}
        self.send(make, *args, **kwargs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.connection.close()

    def kill(self) -> None:
        self._process.kill()
        self._process.join(timeout=0.3)  # one that is stuck on a dead share cannot even be killed

    def send(self, method: str | Callable[..., object], *args: Any, **kwargs: Any) -> None:
        """Begin a call. Functions among `kwargs` stay here: the child's calls of them arrive in `receive`."""
        callbacks = {key: kwargs.pop(key) for key in list(kwargs) if callable(kwargs[key])}
        self._callbacks |= callbacks
        with suppress(OSError):  # `receive` reports a child that is gone
            self.connection.send((method, args, kwargs, list(callbacks)))

    def receive(self) -> Any:
        """Wait for the oldest call to end, and return or raise as it did."""
        while True:
            try:
                kind, value = self.connection.recv()
            except (EOFError, OSError):
                raise CrashError("A background process stopped unexpectedly") from None
            if kind == "return":
                return value
            if kind == "raise":
                raise value
            self._callbacks[kind](*value)

    def call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        self.send(method, *args, **kwargs)
        return self.receive()

    def cpu_seconds(self) -> float:
        """The processor time that the child has used so far."""
        import psutil

        with suppress(psutil.Error):
            return float(sum(psutil.Process(self._process.pid).cpu_times()[:2]))
        return 0.0


def portable(error: Exception) -> Exception:
    """`error` in a form that can go to the parent. That of a bug may not survive pickling."""
    if isinstance(error, SidecutError | OSError):
        return error
    failure = UnexpectedError(f"{type(error).__name__}: {error}")
    failure.add_note("".join(traceback.format_exception(error)))
    return failure


def _serve(connection: Connection, background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if background:
        _lower_priority()
    lock = threading.Lock()

    def post(kind: str, value: object) -> None:
        with lock:
            connection.send((kind, value))

    def call_back(key: str, *args: object) -> None:
        post(key, args)

    subject = None
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            message = connection.recv_bytes()
            try:
                method, args, kwargs, callbacks = ForkingPickler.loads(message)  # imports what it names
                kwargs |= {key: partial(call_back, key) for key in callbacks}
                if callable(method):
                    subject = method(*args, **kwargs)
                    post("return", None)
                else:
                    post("return", getattr(subject, method)(*args, **kwargs))
            except Exception as error:
                post("raise", portable(error))
    os._exit(0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _lower_priority() -> None:
    import psutil

    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
