"""Signs that a table does not mean what it seems to. Each stops the import with a question."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ..errors import CorpusError
from .base import Record, Row
from .headers import PERSON_WORDS

_ROWS_SURVEYED = 20_000
_FEWEST_TOKENS = 8
_LONGEST_NAME = 70
_MOST_YEARS_POSTING = 12
_PERSONAL = re.compile(
    "|".join(PERSON_WORDS)
    + r"|nick|handle|person|soggett|student|alunn|owner|creator|mittente|channel"
    r"|\b(?:name|nome|surname|cognome|from|by|who|chi|login|e ?mail|uid)\b|^sheet$"
)
_OF_SOMETHING_ELSE = re.compile(
    r"thread|topic|discuss|forum|parent|link|conversation|repl|file|categor|label|annotat"
)
_ID = re.compile(r"id\b|\bid|\bcod|matricola|^key$")
_MEASURE = re.compile(r"[-+]?\d+[-+.,:/][-+.,:/\d TZ]*")  # a date, a time or a fraction
_PYTHON_VALUE = re.compile(r"""\[(['"]).*['"]\]|b(['"]).*\2""", re.DOTALL)
_SOME_MARKUP, _MUCH_MARKUP = 0.02, 0.1


@dataclass
class _Values:
    """What a column's values say of the rows that share them."""

    firsts: dict[str, tuple[Record, int]] = field(default_factory=dict)  # with the text's hash
    repeats: int = 0
    other_people: int = 0  # repeats with another age or gender
    unfit: int = 0

    def add(self, value: str, record: Record, text: int) -> None:
        if len(value) > _LONGEST_NAME or value.count(" ") > 3 or _MEASURE.fullmatch(value):
            self.unfit += 1
            return
        first, first_text = self.firsts.setdefault(value, (record, text))
        if text != first_text:
            self.repeats += 1
            self.other_people += not _may_be_one_person(first, record)


def check_no_column_is_the_author(
    name: str, headers: Sequence[str], rows: Iterable[tuple[Record, Row, str]]
) -> None:
    """`rows` are the records, their cells and their text."""
    columns = {header: _Values() for header in headers}
    facts = set()
    for record, row, text in islice(rows, _ROWS_SURVEYED if headers else 0):
        facts.add((record.age, record.gender, record.birth_date))
        for header, values in columns.items():
            if isinstance(value := row.get(header), str | int | float) and value != "":
                values.add(str(value).removesuffix(".0"), record, hash(text))
    ranks = {h: _author_likeness(h, values, len(facts) > 1) for h, values in columns.items()}
    if ranks and ranks[best := max(ranks, key=ranks.__getitem__)]:
        raise CorpusError(
            f"{name}: no column is known as the author, but {best!r} looks like one. If it is, "
            f"pass --column author={_quoted(best)}. If each row is another person, --no-authors."
        )


def is_personal(header: str) -> bool:
    """Whether a header speaks of people."""
    return bool(_PERSONAL.search(_words(header))) and not _OF_SOMETHING_ELSE.search(_words(header))


def _words(header: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", header).lower()


def _author_likeness(header: str, values: _Values, knows_people: bool) -> int:
    """Points for its name and for its values. A column without any is no author."""
    distinct = len(values.firsts)
    if not distinct or values.unfit > (distinct + values.repeats) / 4:
        return 0
    words = _words(header)
    is_other = bool(_OF_SOMETHING_ELSE.search(words))
    by_name = 2 * is_personal(header)
    if values.repeats < max(1, distinct / 100) or values.other_people > values.repeats / 20:
        return by_name
    is_id = bool(_ID.search(words))
    if knows_people:
        return by_name + 2 * (distinct > 2 or (is_id and distinct > 1)) + is_id
    names = [value for value in values.firsts if any(map(str.isalpha, value))]
    numbered = sum(any(map(str.isdigit, value)) for value in names)
    if values.repeats >= distinct:  # Counts are small numbers, and ids often long ones.
        numbered += sum(value.isdigit() and len(value) > 4 for value in values.firsts)
    return by_name + (not is_other and (is_id or len(names) >= 10 or numbered >= 3))


def _may_be_one_person(one: Record, other: Record) -> bool:
    pairs = ((one.gender, other.gender), (one.birth_date, other.birth_date))
    years = abs(one.age.low - other.age.low) if one.age and other.age else 0
    return years <= _MOST_YEARS_POSTING and not any(a and b and a != b for a, b in pairs)


def check_authors_are_filled_down(first: Sequence[Record]) -> None:
    """Merged cells, saved as CSV, leave each author's name on their first row alone."""
    named = [record.author for record in first if record.author]
    blank = [record for record in first if not record.author]
    if first[0].author and len(set(named)) == len(named) and len(blank) >= max(2, len(first) / 4):
        raise CorpusError(
            f"{blank[0].origin}: no author, as if each were named only on their first row. Fill "
            "the cells down, or pass --no-authors if each row is another person."
        )


def check_texts_are_not_code(name: str, texts: Sequence[object]) -> None:
    shown = [text for text in texts if isinstance(text, str) and _PYTHON_VALUE.fullmatch(text)]
    if 2 * len(shown) > len(texts):
        raise CorpusError(
            f"{name}: its texts are printed lists or bytes, such as {shown[0][:40]}. Save one "
            "post a row, as text, or save the lists as JSON."
        )


def check_texts_are_not_tokens(name: str, texts: Sequence[object]) -> None:
    items = [str(item) for text in texts if isinstance(text, list) for item in text]
    phrases = sum(" " in item for item in items)
    if len(items) >= _FEWEST_TOKENS and phrases < len(items) / 50:
        raise CorpusError(
            f"{name}: its texts are lists of single words, and a list is read as several posts. "
            "Join each post's words with spaces."
        )


def check_irony_is_a_label(name: str, header: str, labelled: int, posts: int) -> None:
    """Published sets use a sparse column of that name for a kind of sarcasm, say."""
    if 0 < labelled < posts / 2:
        raise CorpusError(
            f"{name}: the column {header!r} is filled for only {labelled:,} of {posts:,} posts. "
            f"Pass --label irony={_quoted(header)} if it says whether they are ironic, and "
            f"otherwise --ignore {_quoted(header)}."
        )


def check_markup(name: str, texts: Sequence[str]) -> str | None:
    """The markup that a few of `texts` hold, if any. Much of it is refused."""
    from ..text.markup import markup_in

    found = Counter(filter(None, map(markup_in, texts)))
    markup = max(found, key=found.__getitem__, default=None)
    if markup and found.total() >= max(_MUCH_MARKUP * len(texts), min(2, len(texts))):
        raise CorpusError(
            f"{name}: {found.total() / len(texts):.0%} of the posts sampled hold markup. Pass "
            f"--markup {markup} to keep their authors' own words, or --markup none to keep all."
        )
    return markup if found.total() >= _SOME_MARKUP * len(texts) else None


def _quoted(header: str) -> str:
    return header if re.fullmatch(r"[\w.-]+", header) else f'"{header}"'
