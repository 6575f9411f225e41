"""What is left to do once the markup is gone."""

import re
from html import unescape

# Cloudflare hides an address behind these words. It is left hidden, under masking's placeholder.
_PROTECTED_EMAIL = re.compile(r"\[email\sprotected\]")
_BLANK_LINES = re.compile(r"\n{3,}")
# Only whole entities: `html.unescape` alone would turn a link's `&copy=1` into a sign.
_ENTITY = re.compile(r"&#?\w{1,31};")
_SIGNATURE = re.compile(r"^-- \r?$", re.MULTILINE)


def tidy(text: str) -> str:
    """Even the spacing, and keep the lines."""
    lines = (" ".join(line.split()) for line in text.replace("\u200b", "").splitlines())
    return _BLANK_LINES.sub("\n\n", mark_protected_emails("\n".join(lines))).strip()


def mark_protected_emails(text: str) -> str:
    return _PROTECTED_EMAIL.sub("[EMAIL]", text)


def decode_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def without_signature(text: str) -> str:
    """Cut at the line that mail and newsgroups put before a signature."""
    return _SIGNATURE.split(text, maxsplit=1)[0] if "-- " in text else text


def mention(name: str) -> str:
    """One token, so that masking takes the whole of a nickname that it has never met."""
    return "@" + "_".join(re.findall(r"[\w-]+", name))
