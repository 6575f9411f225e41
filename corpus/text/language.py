"""The language of a text: function words and CLD2 settle clear cases, langdetect the rest."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

UNDETERMINED = "und"
# langdetect misreads a third of Italian posts shorter than this.
MIN_WORDS = 20
# The share of the text, and the score, with which CLD2 settles a language. It reads jargon as
# English, but hardly anything else as Italian. Other languages it confuses with their kin.
_CLEAR = {"it": (20, 0), "en": (90, 600), "es": (90, 500), "fr": (90, 500), "de": (90, 500)}
_SAMPLE_CHARACTERS = 2000
# Words that no other language uses much, and the share of them that settles the matter. English
# needs more, since other languages borrow its phrases.
_FUNCTION_WORDS = {
    "it": (
        0.08,
        """che non è della sono più dei nel anche gli delle questo ad dal essere io nella cui stato
        tutti ed questa tutto hanno fatto suo loro perché anni sia fare così dalla degli dopo poi
        quello ancora molto senza ogni altri mio può mia sulla dove quella quindi secondo proprio
        altro bene grazie dai nelle questi stata siamo stesso cose tutte abbiamo oggi detto qualche
        quale suoi aveva dalle sarà avere fino dello erano meglio queste ciò sarebbe sotto aver
        forse invece agli qualcosa sembra oltre perchè comunque cmq adesso sicuramente credo""",
    ),
    "en": (
        0.12,
        """the and that you it with this not but from or your all his they if one can about up out
        what has when more were who their there which time get been would she people how some them
        now other its our than good only after first him into know see two make think then could
        back these because""",
    ),
}
_MARKERS = [
    (lang, share, frozenset(f"{words} {words.title()} {words.upper()}".split()))
    for lang, (share, words) in _FUNCTION_WORDS.items()
]
_FEWEST_MARKERS = 3
_TOKENS_SAMPLED = 48
# Of langdetect's usual seven. It takes half the time, and 0.2% of real posts change language.
_TRIALS = 3


def main_language(amounts: Mapping[str, int]) -> str:
    """The language with most words or posts. `und` only if no other is known."""
    known = sorted(lang for lang in amounts if lang != UNDETERMINED)
    return max(known, key=amounts.__getitem__, default=UNDETERMINED)


def detect_language(text: str, tokens: Sequence[str] = ()) -> str:
    """An ISO 639-1 code, or `und` for text without features. `tokens` is `text.split()`."""
    sample = text[:_SAMPLE_CHARACTERS]
    tokens = tokens or text.split()
    spread = tokens[:: len(tokens) // _TOKENS_SAMPLED + 1]
    for lang, share, markers in _MARKERS:
        if len(markers.intersection(spread)) >= max(_FEWEST_MARKERS, share * len(spread)):
            return lang
    return _clear_language(sample) or _likeliest_language(sample)


def _clear_language(sample: str) -> str | None:
    if not (cld2 := _cld2()):
        return None
    try:
        _, code, percent, score = cld2.detect(sample, isPlainText=True)[2][0]
    except cld2.error:
        return None  # It refuses some valid code points.
    least = _CLEAR.get(code)
    return code if least and percent >= least[0] and score >= least[1] else None


def _likeliest_language(sample: str) -> str:
    from langdetect import LangDetectException

    detector = _langdetect().create()
    detector.n_trial = _TRIALS
    # langdetect skips words in capitals, taking them for acronyms.
    detector.append(" ".join(word.lower() if word.isupper() else word for word in sample.split()))
    try:
        code = detector.detect()
    except LangDetectException:
        return UNDETERMINED
    return UNDETERMINED if code == detector.UNKNOWN_LANG else str(code)


@cache
def _cld2() -> Any:
    """It is not installed where it would need a compiler."""
    try:
        import pycld2
    except ImportError:
        return None
    return pycld2


@cache
def _langdetect() -> Any:
    from langdetect.detector_factory import PROFILES_DIRECTORY, DetectorFactory

    factory = DetectorFactory()
    factory.load_profile(PROFILES_DIRECTORY)
    factory.set_seed(0)
    return factory
