"""The default practice network: eight forums of invented people."""

from datetime import date
from typing import Any
from zlib import crc32

from .model import Forum, Member, Network, Thread
from .prose import PROSE, Inventor

# Everything is written within about a year of this day.
WRITTEN_AROUND = date(2022, 1, 1)

_LOOKS: list[dict[str, Any]] = [
    {"layout": "quirks", "encoding": "windows-1252"},
    {"layout": "standard"},
    {"layout": "mobile", "language": "en"},
    {"layout": "standard", "encoding": "windows-1252", "language": "en"},
    {"layout": "quirks", "language": "es"},
    {"layout": "mobile", "encoding": "windows-1252"},
]


def new_forum(number: int, name: str, description: str = "", *, origin: object) -> Forum:
    """An empty forum. By their number, forums take each layout, encoding and language in turn.

    Its id comes from its `origin`, so it is the same board whenever and wherever it is served.
    """
    board_id = crc32(f"{origin}/{number}".encode()) % 10**8 + 1
    return Forum(name, description, board_id=board_id, **_LOOKS[number % len(_LOOKS)])


def invent_network(*, forums: int = 8, authors: int = 32, seed: int = 0) -> Network:
    """Up to eight forums, each with `authors` who are kept and have a usable document.

    Each also has guests, minors, silent members and a visitor from the last. As on real forums,
    most of those who post hide their birth date.
    """
    inventor = Inventor(seed)
    network = Network([])
    fillers = []
    for number, subject in enumerate(PROSE["forums"][:forums]):
        forum = new_forum(number, subject["name"], subject["description"], origin=seed)
        filler = _ForumFiller(inventor, forum, subject, number)
        for index in range(authors):
            age = 20 + index % 5 * 10 + inventor.random.randrange(9)
            filler.write(filler.join(age), age, posts=inventor.random.choice((8, 9, 11, 13, 24)))
        if network.forums:
            visitor = network.forums[-1].members[0]
            forum.members.append(visitor)
            filler.write(visitor, WRITTEN_AROUND.year - 1 - visitor.birth_date.year, posts=2)
        filler.add_those_not_kept(max(1, authors // 8))
        network.forums.append(forum)
        fillers.append(filler)
    for filler in fillers:
        filler.add_those_who_hide(3 * authors // 2 + 3)
    return network


class _ForumFiller:
    def __init__(
        self, inventor: Inventor, forum: Forum, subject: dict[str, Any], number: int
    ) -> None:
        self._inventor = inventor
        self._forum = forum
        self._subject = subject
        self._threads: list[Thread] = [
            inventor.thread(
                thing.capitalize(), 10 * number + index % 2 + 1, subject["sections"][index % 2]
            )
            for index, thing in enumerate(subject["thing"])
        ]

    def join(self, age: int, on: date = WRITTEN_AROUND) -> Member:
        gender = self._inventor.random.choice(("female", "male", "female", "male", None))
        member = self._inventor.person(self._inventor.birth_date(age, on), gender)
        self._forum.members.append(member)
        return member

    def write(self, author: Member | None, age: int, posts: int) -> None:
        """`posts` that are long enough to keep, and a few that are not."""
        inventor, random = self._inventor, self._inventor.random
        texts = [inventor.text(random.randint(26, 55), self._subject, age) for _ in range(posts)]
        born = author.birth_date if author else inventor.birth_date(age, WRITTEN_AROUND)
        for text in texts + random.sample(PROSE["short"], min(posts, 2)):
            time, thread = inventor.moment(born, age), random.choice(self._threads)
            self._forum.posts.append(inventor.post(author, time, thread, text))

    def add_those_not_kept(self, each: int) -> None:
        for _ in range(each):
            for shows in ("nothing", "no_year"):
                member = self.join(35)
                member.shows = shows
                self.write(member, 35, posts=3)
            self.join(40)  # never posts
            self.write(None, 30, posts=3)
        self.write(self.join(13, on=date.today()), 12, posts=3)  # still a minor
        grown_up = self.join(19)
        self.write(grown_up, 17, posts=2)
        self.write(grown_up, 19, posts=2)
        joker = self.join(45)
        self.write(joker, 45, posts=2)
        joker.birth_date = date(1900, 1, 1)

    def add_those_who_hide(self, count: int) -> None:
        members = self._forum.members
        for _ in range(count):
            member = self.join(35)
            member.shows = "nothing"
            self.write(member, 35, posts=1)
            members.insert(self._inventor.random.randrange(len(members)), members.pop())
