"""A first look at a forum, in a few requests and without a database."""

from .redaction import save_pages
from .survey import probe

__all__ = ["probe", "save_pages"]
