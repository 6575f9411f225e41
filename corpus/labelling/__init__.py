"""Sheets on which people label posts."""

from .agreement import Agreement
from .applying import Applied, apply_sheets
from .sampling import Sampled, sample_sheet

__all__ = ["Agreement", "Applied", "Sampled", "apply_sheets", "sample_sheet"]
