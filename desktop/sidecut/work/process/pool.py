"""A pool of child processes in which a crash or a hang costs only the item that caused it."""

import os
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from multiprocessing.connection import wait
from typing import Any, Generic, NamedTuple, TypeVar

from sidecut.work.process.children import Child, CrashError

Item = TypeVar("Item")


class Limits(NamedTuple):
    """When to give up on a call. On every system, processor time tells a busy worker from a stalled one."""

    idle_seconds: float  # without using the processor
    cpu_seconds: float


class Overdue(NamedTuple):
    """A call that was given up on."""

    busy: bool  # whether it was computing, as opposed to waiting for a disk


@dataclass
class _Call(Generic[Item]):
    child: Child
    number: int
    item: Item
    check_at: float
    cpu_at_first_check: float | None = None
    cpu_at_last_check: float | None = None

    def overdue(self, limits: Limits) -> Overdue | None:
        """Look at a call that is taking long. The first look only takes the measure for the next."""
        cpu = self.child.cpu_seconds()
        if cpu == self.cpu_at_last_check:
            return Overdue(busy=False)
        self.cpu_at_first_check = self.cpu_at_first_check or cpu
        self.cpu_at_last_check, self.check_at = cpu, time.monotonic() + limits.idle_seconds
        return Overdue(busy=True) if cpu - self.cpu_at_first_check > limits.cpu_seconds else None


def default_workers() -> int:
    """All cores but one, and at least two: workers have a low priority, and wait for the disk at times."""
    return min(max(2, (os.cpu_count() or 1) - 1), 8)


def each(
    function: Callable[[Item], object], items: Iterable[Item], *, workers: int, limits: Limits
) -> Generator[tuple[Item, Any], None, None]:
    """Call `function` on every item, and yield each in order with its result, its exception or `Overdue`."""
    queue = enumerate(items)
    running: dict[Any, _Call[Item]] = {}
    finished: dict[int, tuple[Item, Any]] = {}
    due = 0

    def give(child: Child, number: int, item: Item) -> None:
        child.send("__call__", item)
        running[child.connection] = _Call(child, number, item, time.monotonic() + limits.idle_seconds / 10)

    with ExitStack() as children:
        first = [(children.enter_context(Child(partial, function)), job) for job in islice(queue, workers)]
        for child, job in first:
            child.receive()  # a worker that cannot start is no item's fault, so this may raise
            give(child, *job)
        while running:
            call, outcome = _next_outcome(running, limits)
            child = call.child
            if is_spent := isinstance(outcome, Overdue | CrashError):
                child.kill()
            for job in islice(queue, 1):
                if is_spent:
                    child = children.enter_context(Child(partial, function))
                    child.receive()
                give(child, *job)
            finished[call.number] = call.item, outcome
            while due in finished:
                yield finished.pop(due)
                due += 1


def _next_outcome(running: dict[Any, _Call[Item]], limits: Limits) -> tuple[_Call[Item], Any]:
    while True:
        soonest = min(running.values(), key=lambda call: call.check_at)
        ready = wait(list(running), max(0, soonest.check_at - time.monotonic()))
        is_late = soonest.check_at <= time.monotonic() and soonest.child.connection not in ready
        if is_late and (overdue := soonest.overdue(limits)):
            return running.pop(soonest.child.connection), overdue
        for connection in ready:
            call = running.pop(connection)
            try:
                return call, call.child.receive()
            except Exception as error:
                return call, error
