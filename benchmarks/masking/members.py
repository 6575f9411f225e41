"""Stand-ins for the list of members that a crawl has, and TAG-it has not."""

from collections.abc import Sequence
from random import Random

import wordfreq
from faker import Faker

from .scoring import LabelledPost

_SEED = 14
_BYSTANDERS = 10_000


def as_written(posts: Sequence[LabelledPost]) -> list[str]:
    """A kind list: the labelled nicknames and no others, each spelled as some post spells it."""
    return sorted(
        {p.text[d.start : d.end] for p in posts for d in p.details if d.kind == "nickname"}
    )


def as_registered(posts: Sequence[LabelledPost]) -> list[str]:
    """A hard one: half of those gain a year, among many members whom no post mentions."""
    written = sorted(set(map(str.lower, as_written(posts))))
    dated = [name + "83" if name.isalpha() and n % 2 else name for n, name in enumerate(written)]
    return dated + _bystanders()


def _bystanders() -> list[str]:
    random, fake = Random(_SEED), Faker("it_IT")
    fake.seed_instance(_SEED)
    words = [word for word in wordfreq.top_n_list("it", 30_000)[500:] if word.isalpha()]
    layouts = ("{word}", "{word}{year}", "{name}{year}", "{name}_{word}", "{name}{surname}")
    return [
        random.choice(layouts).format(
            word=random.choice(words),
            year=random.randint(50, 99),
            name=fake.first_name(),
            surname=fake.last_name(),
        )
        for _ in range(_BYSTANDERS)
    ]
