"""Filling the look-up cache in batches. Only missing or stale keys are requested; no failure is cached."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sidecut.errors import SidecutError
from sidecut.library import lookup_cache
from sidecut.library.database import Library
from sidecut.library.lookup_cache import LookupType
from sidecut.online.client import RejectedError, Session, UnavailableError

Item = TypeVar("Item")

#: Requests a batch of keys from a service. A key that is left out of the result has not been answered.
BatchRequest = Callable[[Sequence[str]], Mapping[str, Any]]

#: A way to request keys, and the most keys that it takes at once.
Source = tuple[BatchRequest, int]


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def one_per_request(request: Callable[[str], Any]) -> Source:
    """The source for a service that has no batch requests."""
    return lambda keys: {key: request(key) for key in keys}, 1


class CachedRequests:
    """Updates the cache during one run, and counts the keys that were found, not found and failed."""

    def __init__(self, library: Library, session: Session) -> None:
        self.found = 0
        self.not_found = 0
        self._library = library
        self._session = session
        self._failed: dict[LookupType, set[str]] = defaultdict(set)

    @property
    def failed(self) -> int:
        return sum(map(len, self._failed.values()))

    def update(self, kind: LookupType, keys: Iterable[str], *sources: Source) -> None:
        """Request and cache the missing or stale keys. Each source is the fallback for the one before it."""
        stale = lookup_cache.missing_or_stale(self._library, kind, keys)
        left = [key for key in stale if key not in self._failed[kind]]
        for request, size in sources:
            answered: set[str] = set()
            try:
                for batch in batches(left, size):
                    self._update_batch(kind, request, batch, answered)
            except UnavailableError:
                if self._session.offline:
                    raise self._offline_error() from None
            left = [key for key in left if key not in answered]
        self._failed[kind].update(left)

    def raise_if_nothing_answered(self) -> None:
        if self._session.errors and not self._session.answered:
            raise self._offline_error()

    def _update_batch(
        self, kind: LookupType, request: BatchRequest, batch: Sequence[str], answered: set[str]
    ) -> None:
        try:
            replies = request(batch)
        except RejectedError:
            # One bad key spoils a batch, and bisection finds it.
            for half in batches(batch, (len(batch) + 1) // 2) if len(batch) > 1 else ():
                self._update_batch(kind, request, half, answered)
            return
        replies = {key: replies[key] for key in batch if key in replies}
        lookup_cache.store(self._library, kind, replies)
        answered.update(replies)
        self.found += sum(map(bool, replies.values()))
        self.not_found += sum(not reply for reply in replies.values())

    def _offline_error(self) -> SidecutError:
        errors = self._session.errors
        hint = "; check the network connection" if len(errors) > 1 else ""
        return SidecutError(f"Nothing could be looked up: {errors[0]}{hint}")
