"""`corpus export`: documents, split, written, checked and described."""

from .manifest import Manifest
from .run import export
from .shape import Shape

__all__ = ["Manifest", "Shape", "export"]
