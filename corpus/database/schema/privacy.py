"""What masking and forgetting need. People appear here only as keyed hashes."""

from sqlalchemy import BigInteger, Column, DateTime, ForeignKey, Integer, Table, Text

from .content import metadata, owner

nicknames = Table(
    "nicknames",
    metadata,
    Column("digest", BigInteger, primary_key=True, autoincrement=False),
    # A nickname may be several words. Its longest, and that word's place, say where to look.
    Column("anchor_digest", BigInteger, nullable=False),
    Column("anchor_index", Integer, nullable=False),
    Column("length", Integer, nullable=False),
)

forgotten = Table("forgotten", metadata, Column("pseudonym", Text, primary_key=True))

releases = Table(
    "releases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
)

release_authors = Table(
    "release_authors",
    metadata,
    owner("release_id", "releases"),
    owner("author_id", "authors", index=True),
)

# The releases that hold a forgotten person, so that `corpus forget` can name them again.
forgotten_releases = Table(
    "forgotten_releases",
    metadata,
    Column("pseudonym", Text, primary_key=True),
    Column("release_id", Integer, ForeignKey("releases.id", ondelete="CASCADE"), primary_key=True),
)

# Where a release was begun. A killed command leaves its draft beside that path.
release_paths = Table("release_paths", metadata, Column("path", Text, primary_key=True))
