"""The language of a text: CLD2 settles clear cases, seeded langdetect has the last word."""

from functools import cache

import pycld2
from langdetect import DetectorFactory, LangDetectException
from langdetect.detector_factory import PROFILES_DIRECTORY

UNDETERMINED = "und"
# langdetect misreads a third of Italian posts shorter than this.
MIN_WORDS = 20
# The share of a text that CLD2 must give a language to settle it. It reads jargon as English,
# but hardly ever anything else as Italian. Other languages it often confuses with their kin.
_CLEAR_PERCENT = {"it": 20, "en": 90, "es": 90, "fr": 90, "de": 90}
_SAMPLE_CHARACTERS = 2000


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or `und` for text without features."""
    sample = text[:_SAMPLE_CHARACTERS]
    try:
        _, _, ((_, code, percent, _), *_) = pycld2.detect(sample, isPlainText=True)
        if code in _CLEAR_PERCENT and percent >= _CLEAR_PERCENT[code]:
            return str(code)
    except pycld2.error:
        pass  # It refuses some valid code points.
    detector = _factory().create()
    detector.append(sample)
    try:
        code = detector.detect()
    except LangDetectException:
        return UNDETERMINED
    return UNDETERMINED if code == detector.UNKNOWN_LANG else str(code)


@cache
def _factory() -> DetectorFactory:
    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory
