"""A page's bytes as text. Boards declare their charset wrongly, or not at all."""

import codecs
import re

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

_AS_WINDOWS_1252 = "as-windows-1252"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_CUT_CHARACTER = re.compile(rb"[\xc2\xc3]|[\xe2\xf0][\x80-\xbf]+")


def decode(body: bytes, content_type: str = "") -> str:
    """The page's text, even under a wrong declaration.

    Other encodings are almost never valid UTF-8, so what mostly decodes as that is that. Failing
    it the header decides, then the meta tag; bytes that do not fit are the platform's windows-1252.
    """
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        characters = _NOT_ASCII.findall(body.decode("utf-8", "replace"))
    if 2 * characters.count("\ufffd") <= len(characters):
        return body.decode("utf-8-sig", _AS_WINDOWS_1252)
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(body)
    return body.decode(declared or "cp1252", _AS_WINDOWS_1252)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    return "" if _CUT_CHARACTER.fullmatch(stray) else stray.decode("cp1252", "ignore"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)
