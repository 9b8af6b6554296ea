"""Child processes, for work that holds the GIL, takes much memory, or may crash or hang.

A `Child` keeps one object in a process of its own and calls its methods. The object is named, not passed,
so the parent never imports what only the child needs. A child ends when its parent does, however that ends.
"""

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from pkgutil import resolve_name
from typing import Any, NamedTuple, Self, TypeVar

from sidecut.errors import SidecutError

Item = TypeVar("Item")


class CrashError(SidecutError):
    """The child process ended in the middle of a call."""


class Overdue(NamedTuple):
    """A call that was given up on."""

    busy: bool  # whether it was computing, as opposed to waiting for a disk


class Child:
    def __init__(self, name: str, *args: Any, background: bool = True, **kwargs: Any) -> None:
        """Start `module:Class`, made with the given arguments, or a bare `module`. `receive` awaits it."""
        self.connection, theirs = multiprocessing.Pipe()
        spawn = multiprocessing.get_context("spawn")
        self._process = spawn.Process(target=_serve, args=(theirs, background))
        self._process.start()
        theirs.close()
        self._callbacks: dict[str, Callable[..., None]] = {}
        self.send(name, *args, **kwargs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.connection.close()

    def kill(self) -> None:
        self._process.kill()
        self._process.join(timeout=0.3)  # one that is stuck on a dead share cannot even be killed

    def send(self, method: str, *args: Any, **kwargs: Any) -> None:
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

    def is_computing(self) -> bool:
        import psutil

        with suppress(psutil.Error):
            return bool(psutil.Process(self._process.pid).status() == psutil.STATUS_RUNNING)
        return False


def default_workers() -> int:
    """All cores but one, and at least two: workers have a low priority, and wait for the disk at times."""
    return min(max(2, (os.cpu_count() or 1) - 1), 8)


def each(
    start: Callable[[], Child], method: str, items: Iterable[Item], *, workers: int, timeout: float
) -> Generator[tuple[Item, Any], None, None]:
    """Call `method` on every item in a pool, and yield each with its outcome as it comes.

    An outcome is the result, the exception raised, or `Overdue`. A crash or a hang costs only its own item.
    """
    queue = iter(items)
    running: dict[Any, tuple[Child, Item, float]] = {}

    def give(child: Child, item: Item) -> None:
        child.send(method, item)
        running[child.connection] = child, item, time.monotonic() + timeout

    with ExitStack() as children:
        first = [(children.enter_context(start()), item) for item in islice(queue, workers)]
        for child, item in first:
            child.receive()  # a worker that cannot start is no item's fault, so this may raise
            give(child, item)
        while running:
            soonest = min(running, key=lambda connection: running[connection][2])
            ready = wait(list(running), max(0, running[soonest][2] - time.monotonic()))
            child, item, _ = running.pop(soonest if soonest in ready or not ready else ready[0])
            try:
                outcome = child.receive() if ready else Overdue(child.is_computing())
            except Exception as error:
                outcome = error
            spent = isinstance(outcome, Overdue | CrashError)
            if spent:
                child.kill()
            for following in islice(queue, 1):
                if spent:
                    child = children.enter_context(start())
                    child.receive()
                give(child, following)
            yield item, outcome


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
            method, args, kwargs, callbacks = connection.recv()
            kwargs |= {key: partial(call_back, key) for key in callbacks}
            try:
                if subject is None:
                    named = resolve_name(method)
                    subject = named(*args, **kwargs) if callable(named) else named
                    post("return", None)
                else:
                    post("return", getattr(subject, method)(*args, **kwargs))
            except (SidecutError, OSError) as error:
                post("raise", error)
            except Exception as error:  # a bug, whose exception may not survive pickling
                failure = RuntimeError(f"{type(error).__name__}: {error}")
                failure.add_note(traceback.format_exc())
                post("raise", failure)
    os._exit(0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _lower_priority() -> None:
    import psutil

    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
