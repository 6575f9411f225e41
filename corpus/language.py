"""The language of a text: CLD2 settles clear cases, seeded langdetect has the last word."""

from functools import cache

import pycld2
from langdetect import DetectorFactory, LangDetectException
from langdetect.detector_factory import PROFILES_DIRECTORY

UNDETERMINED = "und"
# langdetect misreads a third of Italian posts shorter than this.
MIN_WORDS = 20
# Where the two detectors were compared. Elsewhere their codes and habits differ.
_CLEAR_LANGUAGES = frozenset({"it", "en", "es", "fr", "de", "pt"})
_CLEAR_PERCENT = 90
_SAMPLE_CHARACTERS = 4000


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or `und` for text without features."""
    sample = text[:_SAMPLE_CHARACTERS]
    try:
        reliable, _, ((_, code, percent, _), *_) = pycld2.detect(sample, isPlainText=True)
        if reliable and code in _CLEAR_LANGUAGES and percent >= _CLEAR_PERCENT:
            return str(code)
    except pycld2.error:
        pass  # It refuses some valid code points.
    detector = _factory().create()
    detector.append(text)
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
