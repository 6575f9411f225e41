"""Text without the marks left by masking, whose rates alone can give a label away."""

import re
from dataclasses import replace

from corpus.masking import PLACEHOLDERS
from corpus.selection import Document

# Ours, PAN's and IronITA's.
_PLACEHOLDER = re.compile(
    "(?:{}|#(?:USER|URL|HASHTAG)#|<URL>|<MENTION_\\d+>) *".format(
        "|".join(map(re.escape, PLACEHOLDERS))
    )
)


def without_placeholders(document: Document) -> Document:
    return replace(document, posts=tuple(_PLACEHOLDER.sub("", p).strip() for p in document.posts))
