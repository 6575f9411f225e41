"""A task: one page to read, and its place in the order of a crawl."""

from dataclasses import dataclass, replace
from enum import IntEnum

from ..kinds import Kind
from ..pages.pager import Pager

_MAX_START = 1_500_000


class Stage(IntEnum):
    """Nothing of a later stage is read while an earlier one has work."""

    LISTS = 0  # so that the order of people and threads is random across all forums
    RECHECKS = 1
    DOCUMENTS = 2  # one author after another, each up to a full document
    REST = 3  # everyone's next page, then the next


@dataclass(frozen=True, slots=True)
class Task:
    """The fields are columns of `frontier`."""

    listing: int
    kind: Kind
    stage: int
    forum_id: int | None = None
    item: int | None = None
    pseudonym: str | None = None
    size: int | None = None
    step: int | None = None
    start: int = 0
    promised: bool = True
    attempts: int = 0
    error: str | None = None

    @property
    def is_past_belief(self) -> bool:
        """Whether a server has led this listing on far beyond its stated size."""
        return self.start > (_MAX_START if self.size is None else 10 * self.size + 1500)

    def at(self, start: int, *, promised: bool) -> "Task":
        return replace(self, start=start, promised=promised, attempts=0, error=None)

    def following(self, pager: Pager, rows: int) -> "Task | None":
        """The next page, if the pager promises one or a full page suggests one."""
        if pager.step:
            return replace(self.at(self.start + pager.step, promised=True), step=pager.step)
        more = pager.pages is None if self.size is None else self.size > self.start + rows
        if more and self.step and rows >= self.step:
            return self.at(self.start + rows, promised=False)
        return None

    def beyond(self) -> "Task | None":
        """The page after this one, which could not be read and so cannot say if there is one."""
        if not (self.promised and self.step) or self.is_past_belief:
            return None
        start = self.start + self.step
        return self.at(start, promised=False) if self.size is None or start < self.size else None
