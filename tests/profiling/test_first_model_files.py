"""Models that release 1 trained on `aged_rows`, and the answers that it got from them."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from author_profiling.model_file import load_model, save_model
from corpus.errors import CorpusError

FOLDER = Path(__file__).with_name("format1")
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))
TEXTS = [*ANSWERS["texts"][:-1], ANSWERS["texts"][-1] * 600]


@pytest.mark.parametrize(("name", "expected"), ANSWERS["models"].items())
def test_it_keeps_its_name_scores_and_labels_also_when_saved_again(name, expected, tmp_path):
    first = load_model(FOLDER / f"{name}.model")
    save_model(first, tmp_path / "again")
    for model in (first, load_model(tmp_path / "again")):
        assert model.card.name == expected["name"]
        scores, decisions = model.estimator.scores(TEXTS), model.answer(TEXTS)
        assert scores == pytest.approx(np.array(expected["scores"]), abs=1e-4)
        chances = np.array(expected["probabilities"])
        assert decisions.probabilities == pytest.approx(chances, abs=1e-4)
        assert decisions.labels.tolist() == [model.card.classes[n] for n in chances.argmax(axis=1)]


def test_one_that_names_other_code_is_refused(tmp_path):
    with (
        zipfile.ZipFile(FOLDER / "stack.model") as old,
        zipfile.ZipFile(tmp_path / "m", "w") as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                name, content.replace(b'"Stack"', b'"Other"') if "schema" in name else content
            )
    with pytest.raises(CorpusError, match="Do not trust it"):
        load_model(tmp_path / "m")
