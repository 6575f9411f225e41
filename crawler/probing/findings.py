"""What a probe saw, and what a crawl can expect from it."""

from dataclasses import dataclass, field
from math import ceil
from statistics import fmean

from corpus.selection import MAX_WORDS

from ..kinds import POSTS_A_PAGE, Kind
from ..pages.lists import Member
from ..pages.page import Page
from ..progress import duration


@dataclass
class Findings:
    address: str
    delay: float = 0
    requests: int = 0
    allowed: dict[Kind, bool] = field(default_factory=dict)
    parsed: dict[Kind, str] = field(default_factory=dict)  # what the page held
    failed: dict[Kind | None, str] = field(default_factory=dict)  # None: the whole forum
    pages: list[tuple[Kind, Page]] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)  # one page of them
    member_pages: int | None = None
    threads_posts: list[int] = field(default_factory=list)  # on one page of one section
    section_pages: int = 0  # of the whole forum, taking that section as typical
    profiles: int = 0
    birth_dates: int = 0
    unknown_labels: dict[str, None] = field(default_factory=dict)  # of dates, in the order met
    kept_words: list[int] = field(default_factory=list)  # by post; 0 for one that is too short

    @property
    def route(self) -> str | None:
        if None in self.failed or Kind.PROFILE not in self.parsed:
            return None
        if Kind.MEMBERS in self.parsed and Kind.POSTS in self.parsed:
            return "members"
        return "threads" if Kind.THREAD in self.parsed else None

    @property
    def complaint(self) -> str | None:
        if self.route:
            return None
        reasons = [self.failed.get(None), self.failed.get(Kind.PROFILE), *self.failed.values()]
        return (
            f"{self.address} cannot be crawled: {next(filter(None, reasons), 'nobody has posted')}."
            " If a guest can read it in a browser, --save DIR keeps its pages for a bug report."
        )

    def __str__(self) -> str:
        layouts = sorted({page.layout_name or "unknown" for _, page in self.pages})
        forbidden = [kind for kind, allowed in self.allowed.items() if not allowed]
        robots = f"disallows: {', '.join(forbidden)}" if forbidden else "allows every page we need"
        visible = f"visible on {self.birth_dates} of {self.profiles} profiles read"
        rows = {
            "forum": self.address,
            "robots.txt": f"{robots}; {self.delay:g} s between requests"
            if self.allowed
            else "unread",
            "layout": ", ".join(layouts) or "unknown",
            **{str(kind): self._outcome(kind) for kind in Kind if kind is not Kind.DIRECTORY},
            "birth dates": visible
            if self.birth_dates
            else f"none seen on {self.profiles} profiles",
            **({"unknown labels": self._unknown_labels()} if self.unknown_labels else {}),
            "route": self.route or "none",
            "expected": self._expectation(),
            "requests": f"{self.requests} spent on this probe",
        }
        return "\n".join(f"{name:<16}{value}" for name, value in rows.items())

    def _unknown_labels(self) -> str:
        return (
            f"{', '.join(map(repr, self.unknown_labels))}: each holds a date, and none is taken "
            "for a birth date. If one is, give it as birth_date_label in a --selectors file"
        )

    def _outcome(self, kind: Kind) -> str:
        if kind in self.parsed:
            return f"parsed: {self.parsed[kind]}"
        return f"FAILED: {self.failed[kind]}" if kind in self.failed else "not tried"

    def _expectation(self) -> str:
        if not self.route or not self.birth_dates:
            return "no posts, going by this sample"
        shown = self.birth_dates / self.profiles
        long_enough = fmean(map(bool, self.kept_words))
        if self.route == "threads":
            posts = sum(self.threads_posts) * self.section_pages
            pages = sum(ceil(size / POSTS_A_PAGE) for size in self.threads_posts) + 1
            return (
                f"roughly {posts * shown * long_enough:,.0f} posts, in "
                f"{self._time(pages * self.section_pages)} and a request for each author"
            )
        pages = self.member_pages or 1
        sizes = [member.posts or POSTS_A_PAGE for member in self.members if member.posts != 0]
        to_a_document = MAX_WORDS / max(fmean(self.kept_words), 1)
        profiles = pages * (1 + len(sizes))
        first, everything = (
            profiles + pages * shown * sum(ceil(min(size, most) / POSTS_A_PAGE) for size in sizes)
            for most in (to_a_document, float("inf"))
        )
        return (
            f"{'roughly' if self.member_pages else 'at least'} {pages * len(sizes) * shown:,.0f} "
            f"authors and {pages * sum(sizes) * shown * long_enough:,.0f} posts; a document each "
            f"in {self._time(first)}, everything in {self._time(everything)}"
        )

    def _time(self, requests: float) -> str:
        return f"{requests:,.0f} requests ({duration(requests * self.delay)})"
