"""An evaluation, as JSON and as text."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from corpus.output.tables import Table
from corpus.selection import Document

from .balancing import Stratum
from .results import Result
from .tables import detailed_tables, main_tables


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    results: list[Result]
    settings: dict[str, Any]
    notes: list[str]
    strata: Sequence[Stratum] = ()  # of `Design.balance`
    paper_tables: list[Table] = field(default_factory=list)
    pictured: Sequence[Result] = ()  # those whose errors are drawn; by default each split's best

    def tested(self) -> Iterator[Document]:
        for experiment in dict.fromkeys(result.experiment for result in self.results):
            yield from (experiment.documents[row] for row in experiment.tested)

    def as_json(self) -> dict[str, Any]:
        found = {
            "results": [result.as_json() for result in self.results],
            "notes": self.notes,
            "settings": self.settings,
        }
        if self.strata:
            found["balance"] = [stratum._asdict() for stratum in self.strata]
        if self.paper_tables:
            found["tables"] = [asdict(table) for table in self.paper_tables]
        return found

    def tables(self, *, details: bool = True) -> list[Table]:
        """The tables, the scores first. The `details` are every score, each fold and each class."""
        if self.paper_tables:
            return self.paper_tables
        more = detailed_tables(self.results) if details else ()
        return [*main_tables(self.results, self.strata), *more]

    def text(self, *, details: bool = False) -> str:
        notes = "\n".join(f"Note: {note}" for note in self.notes)
        return "\n\n".join([*(t.text() for t in self.tables(details=details)), notes]).rstrip()

    def __str__(self) -> str:
        return self.text()
