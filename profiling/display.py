"""Models and predictions, as the commands print them."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from corpus.output.tables import Cell, Table

from .model_file import Card

if TYPE_CHECKING:
    from .prediction import Prediction

_UNMEASURED = (
    "Scores rank, and say neither yes nor no: the model has not been measured on this source, "
    "or not on this unit. To measure it, label posts with `corpus label sample` and train again."
)


def describe(card: Card) -> str:
    """What the model learned from, and its held-out scores."""
    data, scores = card.data, card.scores
    figures = ", ".join(
        f"{name} {scores[name]:.3f} [{low:.3f}, {high:.3f}]"
        for name, (low, high) in scores["intervals"].items()
    )
    authors = f" by {data['authors']:,} authors" if data["authors"] != data["documents"] else ""
    budget = f", up to {words:,} words of each" if (words := data.get("train_words")) else ""
    lines = [
        heading(card),
        f"Trained on {data['documents']:,} documents{authors} from {', '.join(data['sources'])}"
        f"{budget}{', with stated ages kept' if card.keep_stated_ages else ''}.",
        f"On {scores['n_test']:,} held-out documents from {', '.join(data['tested_on'])}: "
        f"{figures}.",
    ]
    if card.recalibrated:
        lines.append("Its labels were set by those answers, as with `profile eval --recalibrate`.")
    return "\n".join(lines)


def heading(card: Card) -> str:
    classes = f" ({', '.join(card.classes)})" if card.classes else ""
    return f"Model {card.name}: {card.task} of {card.unit}s{classes}."


def markers_tables(card: Card, top: int) -> list[Table]:
    """The features that mark each class. Quotation marks show where spaces are."""
    return [
        Table(
            f"Marks of {name}",
            ["feature", "view", "weight"],
            [[repr(m["feature"]), m["view"], m["weight"]] for m in markers[:top]],
        )
        for name, markers in card.markers.items()
    ]


@dataclass(frozen=True)
class Listing:
    """Predictions for people or for JSON. Irony comes ranked, highest score first."""

    card: Card
    predictions: Sequence["Prediction"]

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.card.name,
            "task": self.card.task,
            "classes": self.card.classes,
            "predictions": self._rows(),
            "notes": self._notes(),
        }

    def __str__(self) -> str:
        lines = list(map(self._cells, self._rows()))
        header = [key for key in lines[0] if any(line[key] not in (None, "") for line in lines)]
        table = Table(heading(self.card), header, [[x[k] for k in header] for x in lines])
        return "\n".join([table.text(), *(f"Note: {note}" for note in self._notes())])

    def _rows(self) -> list[dict[str, Any]]:
        if self.card.task != "irony":
            return [prediction.as_json() for prediction in self.predictions]
        ranked = sorted(self.predictions, key=lambda prediction: -(prediction.score or 0))
        return [{"rank": rank} | prediction.as_json() for rank, prediction in enumerate(ranked, 1)]

    def _cells(self, row: dict[str, Any]) -> dict[str, Cell]:
        shown = {key: row.get(key) for key in ("rank", "author", "label", "score")}
        if self.card.task != "irony":
            shown |= {f"p({name})": share for name, share in row["probabilities"].items()}
        text = shorten(row["text"], 80, placeholder="…") if "text" in row else None
        return shown | {"words": row["words"], "text": text, "notes": "; ".join(row["notes"])}

    def _notes(self) -> list[str]:
        return [] if all(prediction.label for prediction in self.predictions) else [_UNMEASURED]
