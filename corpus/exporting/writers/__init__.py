"""The export formats."""

from .base import Content, Format
from .conllu import CONLLU
from .rows import CSV, HUGGING_FACE, JSONL
from .shared_tasks import PAN, TAG_IT
from .vertical import VERTICAL

__all__ = ["FORMATS", "Content", "Format"]

FORMATS = {
    "jsonl": JSONL,
    "csv": CSV,
    "huggingface": HUGGING_FACE,
    "pan": PAN,
    "tag-it": TAG_IT,
    "conllu": CONLLU,
    "vertical": VERTICAL,
}
