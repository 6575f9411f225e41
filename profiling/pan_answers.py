"""Answers as PAN's scorers read them: an XML file for each author."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, ElementTree

from corpus.errors import CorpusError
from corpus.output.staging import refuse_taken, staged

from .model_file import Card
from .prediction import Prediction


def write_pan_answers(card: Card, predictions: Iterable[Prediction], folder: Path) -> None:
    """Write into a new or empty folder. Of PAN's attributes, the model's task fills its own."""
    if card.task == "topic" or card.unit != "author":
        raise CorpusError(
            "PAN's answers are about an author's age, gender or irony. "
            "Train a model on authors with those labels, or leave out --pan."
        )
    refuse_taken(folder, "Give --pan a new or empty folder.")
    with staged(folder) as draft:
        draft.mkdir()
        for prediction in predictions:
            answer = {"id": prediction.author, "lang": card.languages[0]}
            ElementTree(Element("author", answer | _answer(card, prediction))).write(
                draft / f"{quote(prediction.author, safe='')}.xml", encoding="utf-8"
            )


def _answer(card: Card, prediction: Prediction) -> dict[str, str]:
    if prediction.score is not None:
        return {"type": "I" if prediction.score > 0.5 else "NI"}
    label = str(prediction.label)
    if card.task == "age":
        return {"age_group": label.replace("+", "-xx"), "gender": "xx"}
    return {"age_group": "xx", "gender": label}
