"""Predictions as a table for people, as a spreadsheet, or as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import Any

from corpus.output.spreadsheets import write_sheet
from corpus.output.tables import Cell, Table
from corpus.tasks import task_named

from .display import heading
from .model_file import Card
from .prediction import Prediction

_UNMEASURED = (
    "Scores rank, and say neither yes nor no: the model has not been measured on this source, "
    "or not on this unit. To measure it, label posts with `corpus label sample` and train again."
)


@dataclass(frozen=True)
class Listing:
    """Predictions that have a score come ranked, the highest first."""

    card: Card  # of the model that gave them
    predictions: Sequence[Prediction]

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.card.name,
            "task": self.card.task,
            "classes": self.card.classes,
            "predictions": self._rows(),
            "notes": self.notes(),
            "agreement": self.card.scores.get("agreement"),
        }

    def __str__(self) -> str:
        rows = [
            row | {"text": shorten(row["text"], 80, placeholder="…")} if "text" in row else row
            for row in self._rows()
        ]
        return Table(heading(self.card), *self._table(rows)).text()

    def save(self, path: Path) -> None:
        """Write a .csv or .xlsx table, in which each row names the model."""
        name = self.card.name
        write_sheet(path, *self._table([row | {"model": name} for row in self._rows()]))

    def _rows(self) -> list[dict[str, Any]]:
        if not task_named(self.card.task).scored_class:
            return [prediction.as_json() for prediction in self.predictions]
        ranked = sorted(self.predictions, key=lambda p: (p.score is None, -(p.score or 0)))
        return [
            ({} if prediction.score is None else {"rank": rank}) | prediction.as_json()
            for rank, prediction in enumerate(ranked, 1)
        ]

    def _table(self, rows: Sequence[dict[str, Any]]) -> tuple[list[str], list[list[Cell]]]:
        lines = list(map(self._cells, rows))
        header = [key for key in lines[0] if any(line[key] not in (None, "") for line in lines)]
        return header, [[line[key] for key in header] for line in lines]

    def _cells(self, row: dict[str, Any]) -> dict[str, Cell]:
        shares = {} if "score" in row else row.get("probabilities", {})
        low, high = row.get("interval", (None, None))
        return {
            **{key: row.get(key) for key in ("rank", "author", "label", "score", "age")},
            "from (80%)": low,
            "to (80%)": high,
            **{f"p({name})": shares.get(name) for name in self.card.classes},
            **{key: row.get(key) for key in ("words", "text", "model")},
            "notes": "; ".join(row["notes"]),
        }

    def notes(self) -> list[str]:
        notes = []
        if agreement := self.card.scores.get("agreement"):
            notes.append(
                f"These scores are from a fast imitation of {agreement['model']}. On "
                f"{agreement['posts']:,} posts that it had not seen, the rank correlation between "
                f"the two is {agreement['rank_correlation']:.2f}. --full uses the model itself."
            )
        if any(p.score is not None and not p.label for p in self.predictions):
            notes.append(_UNMEASURED)
        return notes
