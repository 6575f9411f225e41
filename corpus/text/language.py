"""The language of a text: CLD2 settles clear cases, seeded langdetect has the last word."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import pycld2
from langdetect import DetectorFactory, LangDetectException
from langdetect.detector import Detector
from langdetect.detector_factory import PROFILES_DIRECTORY
from numpy.typing import NDArray

Vector = NDArray[np.float64]

UNDETERMINED = "und"
# langdetect misreads a third of Italian posts shorter than this.
MIN_WORDS = 20
# The share of the text, and the score, with which CLD2 settles a language. It reads jargon as
# English, but hardly anything else as Italian. Other languages it confuses with their kin.
_CLEAR = {"it": (20, 0), "en": (90, 600), "es": (90, 500), "fr": (90, 500), "de": (90, 500)}
_SAMPLE_CHARACTERS = 2000


def main_language(amounts: Mapping[str, int]) -> str:
    """The language with most words or posts. `und` only if no other is known."""
    known = sorted(lang for lang in amounts if lang != UNDETERMINED)
    return max(known, key=amounts.__getitem__, default=UNDETERMINED)


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or `und` for text without features."""
    sample = text[:_SAMPLE_CHARACTERS]
    try:
        _, _, ((_, code, percent, score), *_) = pycld2.detect(sample, isPlainText=True)
        if code in _CLEAR and percent >= _CLEAR[code][0] and score >= _CLEAR[code][1]:
            return str(code)
    except pycld2.error:
        pass  # It refuses some valid code points.
    detector = _Detector(_factory())
    detector.append(sample)
    try:
        code = detector.detect()
    except LangDetectException:
        return UNDETERMINED
    return UNDETERMINED if code == detector.UNKNOWN_LANG else str(code)


class _Detector(Detector):  # type: ignore[misc]
    """langdetect's own arithmetic, on arrays: the same answers, sooner."""

    def _init_probability(self) -> Vector:
        return np.array(super()._init_probability())

    def _update_lang_prob(self, prob: Vector, word: str, alpha: float) -> None:
        prob *= _likelihoods(word) + alpha / self.BASE_FREQ

    def _normalize_prob(self, prob: Vector) -> float:
        prob /= prob.sum()
        return float(prob[prob.argmax()])


@cache
def _likelihoods(ngram: str) -> Vector:
    return np.array(_factory().word_lang_prob_map[ngram])


@cache
def _factory() -> DetectorFactory:
    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory
