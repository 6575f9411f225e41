"""`corpus keywords`: what the authors of one group write more than the others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import CorpusError
from .fields import Fields, Value, left_out_notes, listed
from .index import Location, open_index
from .index.layout import KINDS

if TYPE_CHECKING:
    from .keyword_search import Finding

FALSE_DISCOVERIES = 0.05
NO_CONTROL = "none"


@dataclass(frozen=True)
class Keyword:
    """`effect` is a log ratio: 1 means twice the rate on `group`'s side, other things equal."""

    word: str
    kind: str
    group: Value
    trend: str | None  # "rising" or "falling", where the field has an order
    effect: float
    p: float
    q: float
    authors: int
    per_million: dict[Value, float]
    example: str
    example_author: str  # a pseudonym


@dataclass(frozen=True)
class Keywords:
    """Of those `tested`, some were `significant`. `keywords` has them, the surest first."""

    by: str
    control: list[str]
    sources: list[str]
    groups: dict[Value, int]  # the authors compared
    tested: int
    significant: int
    fdr: float
    keywords: list[Keyword]
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"keywords": [vars(keyword) for keyword in self.keywords]}


def keywords(
    db: Location,
    by: str = "age",
    control: str | Sequence[str] | None = None,
    *,
    kinds: Sequence[str] = (),
    fdr: float = FALSE_DISCOVERIES,
    top: int = 0,
    sources: Sequence[str] = (),
    lang: str | None = None,
    age_classes: str | None = None,
    layer: str = "word",
) -> Keywords:
    """Compare authors who agree in the `control` fields: by default topic, and with () none.

    `kinds` limits what is tested. `top` keeps so many of each side; 0 keeps all.

    >>> keywords("corpus.db", by="age", control=["topic", "gender"]).keywords  # doctest: +SKIP
    """
    from .keyword_search import KeywordSearch  # It loads SciPy, which the other queries spare.

    if not 0 < fdr <= 1:
        raise CorpusError(f"--fdr is {fdr}. Give a share above 0 and up to 1, such as 0.05.")
    if top < 0:
        raise CorpusError(f"--top is {top}. Give 0 or more.")
    if not set(listed(kinds)) <= set(KINDS):
        raise CorpusError(f"--kind takes {', '.join(KINDS)}.")
    if len(listed(by)) != 1:
        raise CorpusError("--by takes one field here. Name the others in --control.")
    with open_index(db, sources, lang, layer) as index:
        if control is None:
            has_topics = index.values["topic"] and listed(by.lower()) != ["topic"]
            control = ["topic"] if has_topics else []
        names = [] if listed(control) == [NO_CONTROL] else listed(control)
        field, *controls = Fields(index, age_classes).named([*listed(by), *names])
        search = KeywordSearch(index, field, controls)
        tested, found = search.test(listed(kinds) or KINDS, fdr)
        shown = search.describe(list(_surest(found, top, ordered=field.ordered)))
        return Keywords(
            by=field.name,
            control=[c.name for c in controls],
            sources=index.sources,
            groups=search.authors.sizes,
            tested=tested,
            significant=len(found),
            fdr=fdr,
            keywords=[Keyword(**keyword) for keyword in shown],
            notes=[*left_out_notes(index, field), *search.authors.notes, *index.notes],
        )


def _surest(findings: Iterable["Finding"], top: int, *, ordered: bool) -> Iterator["Finding"]:
    taken: Counter[int] = Counter()
    for finding in findings:
        side = finding.rising if ordered else finding.group
        taken[side] += 1
        if not top or taken[side] <= top:
            yield finding
