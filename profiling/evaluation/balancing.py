"""`--balance`: as many documents of each class, among those alike in some fields."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from corpus.errors import CorpusError
from corpus.selection import Document
from corpus.tasks import Kind, Task

from .fields import in_order, values_of

_EVERYONE = "all"


class Stratum(NamedTuple):
    """The documents that are alike in the balanced fields."""

    name: str
    before: dict[str, int]  # by class
    kept: int  # of each class


def classes_of(strata: Iterable[Stratum]) -> list[str]:
    return list(dict.fromkeys(name for stratum in strata for name in stratum.before))


def balance(
    documents: Sequence[Document],
    sides: Mapping[str, Sequence[int]],
    task: Task,
    fields: Sequence[str],
    seed: int,
) -> tuple[set[int], list[Stratum]]:
    """The rows to keep, drawn within each named side, and what became of each stratum.

    The task's own name among `fields` asks for equal classes and nothing more. A document with
    no value for a field cannot be matched, and goes.
    """
    if task.kind is Kind.NUMBER:
        raise CorpusError(f"--balance makes classes equal, and {task.name} has none. Leave it out.")
    columns = [values_of(documents, field) for field in fields if field != task.name]
    names = [
        (", ".join(map(str, values)) or _EVERYONE) if all(values) else None
        for values in ([column[row] for column in columns] for row in range(len(documents)))
    ]
    random, kept, strata = Random(seed), set[int](), list[Stratum]()
    for side, rows in sides.items():
        cells = defaultdict(list)
        for row in rows:
            if (name := names[row]) and not documents[row].extra:
                cells[name, str(documents[row].label)].append(row)
        classes, earlier = in_order({label for _, label in cells}), len(kept)
        for name in in_order({name for name, _ in cells}):
            before = {label: len(cells[name, label]) for label in classes}
            size = min(before.values())
            kept.update(row for label in classes for row in random.sample(cells[name, label], size))
            strata.append(Stratum(f"{side}: {name}" if side else name, before, size))
        if len(kept) == earlier:
            raise CorpusError(
                f"--balance {','.join(fields)} leaves nothing: no group has documents of every "
                f"class ({', '.join(classes)}). Match on fewer fields, or use fewer classes."
            )
    alike = [(d.author, d.label, name) for d, name in zip(documents, names, strict=True)]
    chosen = {alike[row] for row in kept}
    extras = {row for row, d in enumerate(documents) if d.extra and alike[row] in chosen}
    return kept | extras, strata
