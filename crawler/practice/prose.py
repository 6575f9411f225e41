"""Invented people and their invented Italian."""

import re
import tomllib
from datetime import date, datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from .model import Member, Post, Thread

PROSE: dict[str, Any] = tomllib.loads(Path(__file__).with_name("prose.toml").read_text("utf-8"))

_SLOT = re.compile(r"\{(\w+)\}")


class Inventor:
    """Makes people, threads and posts with unique ids. One seed always gives the same."""

    def __init__(self, seed: int = 0) -> None:
        self.random = Random(seed)
        self._ids = count(1001)
        self._quotations = [self.text(20) for _ in range(20)]

    def person(self, birth_date: date, gender: str | None = None) -> Member:
        number = next(self._ids)
        name = "".join(self.random.sample(PROSE["syllables"], 2)).capitalize()
        return Member(number, f"{name}{number}", birth_date, gender)

    def thread(self, title: str, section_id: int, section: str) -> Thread:
        return Thread(next(self._ids), title, section_id, section)

    def post(self, author: Member | None, time: datetime, thread: Thread, text: str) -> Post:
        """A post, now and then with things around it that are not the author's own words."""
        post = Post(next(self._ids), author, time, thread, text)
        luck = self.random.random()
        if luck < 0.2:
            post.quotes = tuple(self.random.sample(self._quotations, 1 + (luck < 0.05)))
        if 0.15 < luck < 0.4:
            post.signature = "Chi va piano va sano e va lontano"
        post.code = "for riga in righe: stampa(riga)" if luck > 0.97 else None
        post.edited = 0.35 < luck < 0.45
        return post

    def text(self, words: int, subject: dict[str, Any] | None = None, age: int = 35) -> str:
        """Whole sentences on a subject of `prose.toml`, of at least `words` words."""
        habits = PROSE["ages"][str(min(max(age // 10, 1), 6))]
        slots = PROSE["slots"] | (subject or PROSE["forums"][0])
        slots |= {name: slots[name] + 2 * phrases for name, phrases in habits.items()}
        text = ""
        while len(text.split()) < words:
            pattern = self.random.choice(PROSE["patterns"])
            sentence = _SLOT.sub(lambda slot: self.random.choice(slots[slot[1]]), pattern)
            text += self.random.choice("   \n") + sentence[0].upper() + sentence[1:]
        return text.strip()

    def birth_date(self, age: int, on: date) -> date:
        """A birth date that makes someone turn `age` in the year before `on`."""
        return date(on.year - 1 - age, self.random.randint(1, 12), self.random.randint(1, 28))

    def moment(self, birth_date: date, age: int) -> datetime:
        """A time at which someone born on `birth_date` is `age` years old."""
        first_of_month = datetime(birth_date.year + age, birth_date.month, 1)
        birthday = first_of_month + timedelta(days=birth_date.day - 1)
        return birthday + timedelta(seconds=self.random.randrange(364 * 86_400))
