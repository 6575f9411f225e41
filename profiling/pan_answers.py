"""Answers as PAN's scorers read them: an XML file for each author."""

import logging
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, ElementTree

from corpus.errors import CorpusError
from corpus.output.staging import refuse_taken, staged
from corpus.tasks import AGE, EXACT_AGE, GENDER, TOPIC
from corpus.text.language import UNDETERMINED

from .model_file import Card
from .prediction import Prediction

logger = logging.getLogger(__name__)


def write_pan_answers(card: Card, predictions: Iterable[Prediction], folder: Path) -> int:
    """Write `LANG/AUTHOR.xml` into a new or empty folder, and say how many were written.

    A label of the user's own fills `type`, and the attribute of its name, such as `variety`.
    """
    if card.task in (TOPIC.name, EXACT_AGE.name) or card.unit != "author":
        raise CorpusError(
            "PAN's answers are about an author's age class, gender, irony or a label of yours. "
            "Train a model on authors with those labels, or leave out --pan."
        )
    refuse_taken(folder, "Give --pan a new or empty folder.")
    written = 0
    with staged(folder) as draft:
        draft.mkdir()
        for said in predictions:
            if said.label is None and said.score is None:
                logger.warning("%s has no words, and gets no answer.", said.author)
                continue
            lang = card.languages[0] if said.lang == UNDETERMINED else said.lang
            path = draft / quote(lang, safe="") / f"{quote(said.author, safe='')}.xml"
            path.parent.mkdir(exist_ok=True)
            answer = Element("author", {"id": said.author, "lang": lang} | _answer(card.task, said))
            ElementTree(answer).write(path, encoding="utf-8")
            written += 1
    return written


def _answer(task: str, said: Prediction) -> dict[str, str]:
    """PAN has attributes of its own for age and gender, and wants both."""
    if said.score is not None:
        return {"type": "I" if said.score > 0.5 else "NI"}
    label = str(said.label)
    own = {
        AGE.name: {"age_group": label.replace("+", "-xx"), "gender": "xx"},
        GENDER.name: {"age_group": "xx", "gender": label},
    }
    return own.get(task, {"type": label, task: label})
