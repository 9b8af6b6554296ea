"""Running work away from the UI thread, and delivering its result or error back on it."""

import sys
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QObject, Qt, Signal

from sidecut.work.process.children import Child, CrashError

Subject = TypeVar("Subject")
Result = TypeVar("Result")


class TaskQueue(QObject):
    """One thread that runs tasks in turn. It never holds up quitting, even if stuck on a dead share."""

    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._latest: dict[Hashable, object] = {}
        self._stirred = threading.Condition()
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def busy(self) -> bool:
        return bool(self._latest)

    def run(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        *,
        key: Hashable = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Of the tasks that share a `key`, only the latest is answered."""
        ticket = object()
        key = key or ticket

        def finish(act: Callable[[], object]) -> None:
            if self._latest.get(key) is ticket:
                del self._latest[key]
                act()

        def task() -> None:
            try:
                self.post(partial(finish, partial(then, work())))
            except Exception as error:
                self.post(partial(finish, partial(failed or _report, error)))

        self._latest[key] = ticket
        with self._stirred:
            self._waiting[key] = task
            self._stirred.notify()

    def cancel(self, key: Hashable) -> None:
        self._latest.pop(key, None)
        with self._stirred:
            self._waiting.pop(key, None)

    def post(self, act: Callable[[], object]) -> None:
        """Do `act` on the UI thread. Any thread may call this."""
        with self._stirred:
            if not self._closed:
                self._finished.emit(act)

    def close(self) -> None:
        with self._stirred:
            self._closed = True
            self._stirred.notify()

    def _deliver(self, act: Callable[[], object]) -> None:
        if not self._closed:
            act()

    def _work(self) -> None:
        while True:
            with self._stirred:
                self._stirred.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                task = self._waiting.pop(next(iter(self._waiting)))
            task()


class Remote(QObject, Generic[Subject]):
    """An object in a child process, which starts when first asked, and again if it should crash."""

    def __init__(self, parent: QObject, make: Callable[..., Subject], *args: object) -> None:
        super().__init__(parent)
        self.tasks = TaskQueue(self)
        self._start = partial(Child, make, *args, background=False)
        self._child: Child | None = None
        self._closing = threading.Lock()
        self._closed = False

    @property
    def has_started(self) -> bool:
        return self._child is not None

    def ask(
        self,
        question: Callable[[Subject], Result],
        then: Callable[[Result], object] = lambda _: None,
        *,
        key: Hashable = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """`question` calls methods of the object as if it were here. It must not touch any widget."""
        self.tasks.run(lambda: question(cast(Subject, _Proxy(self._call))), then, key=key, failed=failed)

    def on_ui_thread(self, act: Callable[..., object]) -> Callable[..., None]:
        """`act`, made fit to be passed in a question, as its `progress`."""
        return lambda *args: self.tasks.post(partial(act, *args))

    def close(self) -> None:
        self.tasks.close()
        with self._closing:
            self._closed = True
            if self._child:
                self._child.kill()

    def _call(self, method: str, *args: object, **kwargs: object) -> Any:
        with self._closing:
            if self._closed:
                raise CrashError("Sidecut is closing")
            child, starting = self._child or self._start(), self._child is None
            self._child = child
        try:
            if starting:
                child.receive()
                starting = False
            return child.call(method, *args, **kwargs)
        except Exception as error:
            if starting or isinstance(error, CrashError):
                child.kill()
                self._child = None
            raise


class _Proxy:
    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)


def _report(error: Exception) -> None:
    sys.excepthook(type(error), error, error.__traceback__)
