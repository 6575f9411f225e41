"""Keyed hashes: stable within one database, meaningless without it."""

import hashlib
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Key:
    """A database's secret."""

    secret: bytes = field(repr=False)

    def pseudonym(self, source: str, network: str, user_id: str) -> str:
        """The name under which a person leaves the database."""
        # The letter keeps spreadsheets from reading it as a number.
        return "a" + self._hash(f"person\0{source}\0{network}\0{user_id}").hex()

    def digest(self, text: str) -> int:
        """A hash that fits a signed 64-bit column."""
        return int.from_bytes(self._hash(text), signed=True)

    def _hash(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(), key=self.secret, digest_size=8).digest()
