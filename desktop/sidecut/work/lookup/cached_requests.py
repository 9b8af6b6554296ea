"""Getting answers into the library: only those that are due, in batches, and never a failure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sidecut.errors import SidecutError
from sidecut.library import lookup_cache
from sidecut.library.database import Library
from sidecut.library.lookup_cache import Kind
from sidecut.online.client import RejectedError, Session, UnavailableError

Item = TypeVar("Item")

#: Puts some keys to a service. A key that is left out of the result has not been answered.
Question = Callable[[Sequence[str]], Mapping[str, Any]]


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def singly(question: Callable[[str], Any]) -> tuple[Question, int]:
    """The source for a service that takes one key a request."""
    return lambda keys: {key: question(key) for key in keys}, 1


class CachedRequests:
    """Asks on behalf of one run, and counts how that went."""

    def __init__(self, library: Library, session: Session) -> None:
        self.found = 0
        self.not_found = 0
        self._library = library
        self._session = session
        self._failed: dict[Kind, set[str]] = defaultdict(set)

    @property
    def failed(self) -> int:
        return sum(map(len, self._failed.values()))

    def ask(self, kind: Kind, keys: Iterable[str], *sources: tuple[Question, int]) -> None:
        """Store answers for the keys that are due. Each source, with its batch size, gets what is left."""
        left = [key for key in lookup_cache.due(self._library, kind, keys) if key not in self._failed[kind]]
        for question, size in sources:
            answered: set[str] = set()
            try:
                for batch in batches(left, size):
                    self._put(kind, question, batch, answered)
            except UnavailableError:
                if self._session.offline:
                    raise self._silence() from None
            left = [key for key in left if key not in answered]
        self._failed[kind].update(left)

    def conclude(self) -> None:
        """Raise if services were tried and none was of any use."""
        if self._session.troubles and not self._session.answered:
            raise self._silence()

    def _put(self, kind: Kind, question: Question, batch: Sequence[str], answered: set[str]) -> None:
        try:
            replies = question(batch)
        except RejectedError:
            # One bad key spoils a batch, and halving finds it.
            for half in batches(batch, (len(batch) + 1) // 2) if len(batch) > 1 else ():
                self._put(kind, question, half, answered)
            return
        replies = {key: replies[key] for key in batch if key in replies}
        lookup_cache.store(self._library, kind, replies)
        answered.update(replies)
        self.found += sum(map(bool, replies.values()))
        self.not_found += sum(not reply for reply in replies.values())

    def _silence(self) -> SidecutError:
        troubles = self._session.troubles
        hint = "; check the network connection" if len(troubles) > 1 else ""
        return SidecutError(f"Nothing could be looked up: {troubles[0]}{hint}")
