"""Sharing array work, which releases the GIL, between two cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = 2  # each takes an item's memory


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`. `work` may use no view that is not loaded yet, since a store serves one thread only."""
    with ThreadPoolExecutor(_THREADS) as pool:
        yield from pool.map(work, items)
