"""The index that queries read: the masked corpus as arrays, kept in step with the database.

Reading it needs NumPy alone. SQLAlchemy takes longer to import than a query takes to answer, so
only `building` and `cohorts` use it.
"""

from .reading import Index
from .store import Location, clear, open_database, open_index

__all__ = ["Index", "Location", "clear", "open_database", "open_index"]
