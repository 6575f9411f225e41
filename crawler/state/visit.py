"""A visit: one page to read, and its place in the order of a crawl."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import IntEnum

from ..kinds import Kind
from ..pages.pager import Pager

_MAX_START = 1_500_000
_MOST_PAGES_SKIPPED = 50


class Stage(IntEnum):
    """Nothing of a later stage is read while an earlier one has work."""

    LISTS = 0  # so that the order of authors and threads is random across all forums
    OLD_PROFILES = 1
    DOCUMENTS = 2  # one author after another, each up to a full document
    REST = 3  # everyone's next page, then the next
    OLD_POSTS = 4


@dataclass(frozen=True, slots=True)
class Visit:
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
    extent: int | None = None
    attempts: int = 0
    error: str | None = None
    listed_in: int | None = None
    # What the page's row has learnt, which queueing it again leaves as it is.
    marks: list[int] | None = None
    began_at: datetime | None = None

    @property
    def exceeds_stated_size(self) -> bool:
        """Whether a server has led this listing on far beyond its stated size."""
        return self.start > (_MAX_START if self.size is None else 10 * self.size + 1500)

    def at(self, start: int, *, promised: bool = True, extent: int | None = None) -> "Visit":
        """Another page of the same listing."""
        about = self.forum_id, self.item, self.pseudonym, self.size, self.step
        return Visit(self.listing, self.kind, self.stage, *about, start, promised, extent)

    def following(self, pager: Pager, rows: int) -> "Visit | None":
        """The next page, if the pager promises one or a full page suggests one."""
        if pager.step:
            extent = pager.pages and min(pager.pages * pager.step, _MAX_START)
            return replace(self.at(self.start + pager.step, extent=extent), step=pager.step)
        more = pager.pages is None if self.size is None else self.size > self.start + rows
        if more and self.step and rows >= self.step:
            return self.at(self.start + rows, promised=False)
        return None

    def beyond(self) -> "Visit | None":
        """The page after this one, which could not be read and so cannot say if there is one."""
        if not self.step or self.exceeds_stated_size:
            return None
        start = self.start + self.step
        extent = self.extent or 0
        if self.promised:
            stated = self.extent or (start + 1 if self.size is None else self.size)
            extent = min(stated, start + _MOST_PAGES_SKIPPED * self.step)
        return self.at(start, promised=False, extent=extent) if start < extent else None
