"""Invented details in many layouts, each set into a real post that holds none of its own.

They show that a layout is handled, not how often real details are missed. The names are Faker's,
as are the masker's own lists.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from faker import Faker

from .scoring import Detail, LabelledPost

EACH_KIND = 200
_SEED = 14
_INVISIBLE_SHARE = 0.1
_SYLLABLES = ["zur", "lok", "bron", "fru", "mak", "tix", "gor", "vel", "dra", "quin", "pof", "sbri"]

_FRAMES = {
    "email": ("scrivimi a {}", "({})", "mail:{}", "{}"),
    "phone": ("tel. {}", "lo trovi al {} dopo cena", "per info {}", "{}"),
    "account": ("bonifico su {} grazie", "ecco i dati: {}", "{}"),
    "link": ("guarda su {}", "({})", "{}"),
    "address": ("abito in {}", "il ritrovo è in {}", "spedisci a: {}"),
    "name": ("Grazie {}!", "mi chiamo {}", "sono {}", "ne parlavo con {} ieri", "A presto. {}"),
    "nickname": ("quoto {}", "per me {} sbaglia", "l'ho preso da {}", "{} che ne pensi?"),
}


class Planter:
    """`members` are the nicknames that a crawl would have seen."""

    def __init__(self) -> None:
        self._random = Random(_SEED)
        self._fake = Faker("it_IT")
        self._fake.seed_instance(_SEED)
        self.members: list[str] = []

    def plant(self, hosts: Sequence[str]) -> Iterator[LabelledPost]:
        makers: dict[str, Callable[[], list[str]]] = {
            "email": self._emails,
            "phone": self._phones,
            "account": self._accounts,
            "link": self._links,
            "address": self._addresses,
            "name": self._names,
            "nickname": self._nicknames,
        }
        for kind, layouts in makers.items():
            for _ in range(EACH_KIND):
                detail = self._disguised(self._random.choice(layouts()))
                before, after = self._random.choice(_FRAMES[kind]).split("{}")
                before = f"{self._random.choice(hosts)}\n{before}"
                place = Detail(len(before), len(before + detail), kind)
                yield LabelledPost(before + detail + after, [place])

    def _disguised(self, detail: str) -> str:
        if self._random.random() >= _INVISIBLE_SHARE:
            return detail
        place = self._random.randrange(1, len(detail))
        mark = self._random.choice("\u200b\xad")
        return (detail[:place] + mark + detail[place:]).replace(" ", "\xa0")

    def _emails(self) -> list[str]:
        address = self._fake.free_email()
        spelled = address.replace("@", " chiocciola ").replace(".", " punto ")
        others = [address.replace("@", sign) for sign in (" @ ", "(at)", " [at] ")]
        return [address, address.upper(), self._fake.company_email(), spelled, *others]

    def _phones(self) -> list[str]:
        prefix = self._random.choice(["320", "328", "333", "339", "347", "349", "366", "392"])
        layouts = ["_#######", "_ #######", "_/###/####", "_ - ### - ####", "_.##.##.###"]
        layouts += ["+39 _ ### ####", "0039_#######", "_ ## ## ###", "02 4### ####", "051/6#####"]
        layouts += ["(415) 555 01##", "212-555-01##", "+44 20 7946 0###", "+41 79 ### ## ##"]
        return [self._fake.numerify(layout.replace("_", prefix)) for layout in layouts]

    def _accounts(self) -> list[str]:
        iban, card = self._fake.iban(), self._fake.credit_card_number("visa16")
        amex, code = self._fake.credit_card_number("amex"), self._fake.ssn()
        in_parts = " ".join((iban[:2], iban[2:4], iban[4], iban[5:10], iban[10:15], iban[15:]))
        in_fours = [gap.join(re.findall(".{1,4}", n)) for n in (iban, card) for gap in " -."]
        others = [f"{amex[:4]} {amex[4:10]} {amex[10:]}", code, code.lower()]
        return [iban, iban.lower(), in_parts, card, *in_fours, *others]

    def _links(self) -> list[str]:
        site = re.sub("[^a-z]", "", self._fake.name().lower())
        bare = [f"{site}.it", f"{site}.it".upper(), f"{site}.ch", f"www.{site}.com"]
        return [*bare, self._fake.uri(), f"t.me/{site}"]

    def _addresses(self) -> list[str]:
        street = self._random.choice(["via", "Via", "viale", "piazza", "Corso"])
        name, number = self._fake.last_name(), self._random.randint(1, 150)
        layouts = ("{} {} {}", "{} {}, {}", "{} {} n. {}", "{} {} {}/a")
        return [layout.format(street, name, number) for layout in layouts]

    def _names(self) -> list[str]:
        first = self._fake.first_name()
        return [first, first, first.lower(), first.upper(), f"{first} {self._fake.last_name()}"]

    def _nicknames(self) -> list[str]:
        word = "".join(self._random.sample(_SYLLABLES, 3))
        title, year = self._random.choice(["zio", "lord", "dark"]), self._random.randint(60, 99)
        whole = self._random.choice([f"{word.title()}{year}", f"{title} {word} {year}"])
        self.members.append(whole)
        return [whole, word, whole.replace(" ", ""), whole.replace(" ", "").rstrip("0123456789")]
