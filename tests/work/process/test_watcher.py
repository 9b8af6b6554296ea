import errno
import os

from sidecut.work.process import watcher
from tests.music import wait_until


def test_reaching_the_systems_limit_on_watches_is_logged(tmp_path, monkeypatch, caplog):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(watcher.Observer, "schedule", refuse)
    folders = watcher.FolderWatcher(lambda: None)
    folders.follow({os.fsencode(tmp_path)})
    wait_until(lambda: "inotify watch limit reached" in caplog.text)
    folders.close()
    assert f"{tmp_path} is not watched" in caplog.text
