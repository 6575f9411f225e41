from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from author_profiling.pan_answers import write_pan_answers
from author_profiling.prediction import Prediction
from corpus.errors import CorpusError


def card(task):
    return SimpleNamespace(task=task, unit="author", languages=["it"])


def test_answers_are_in_the_folder_of_their_texts_language(tmp_path):
    predictions = [
        Prediction(author="a", score=0.9, words=50, lang="en"),
        Prediction(author="b", score=0.1, words=3, lang="und"),
        Prediction(author="wordless", words=0, lang="und"),
    ]
    assert write_pan_answers(card("irony"), predictions, tmp_path / "out") == 2
    written = {
        path.relative_to(tmp_path / "out").as_posix(): ElementTree.parse(path).getroot().attrib
        for path in tmp_path.rglob("*.xml")
    }
    assert written == {
        "en/a.xml": {"id": "a", "lang": "en", "type": "I"},
        "it/b.xml": {"id": "b", "lang": "it", "type": "NI"},
    }


def test_a_users_label_has_an_answer_and_a_number_has_none(tmp_path):
    predictions = [Prediction(author="a", label="canada", words=50, lang="en")]
    write_pan_answers(card("variety"), predictions, tmp_path / "out")
    assert ElementTree.parse(tmp_path / "out/en/a.xml").getroot().get("variety") == "canada"
    with pytest.raises(CorpusError, match="leave out --pan"):
        write_pan_answers(card("exact-age"), predictions, tmp_path / "other")
