"""Posts, and what is known about them."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
    select,
    text,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def owner(name: str, table: str, *, nullable: bool = False, index: bool = False) -> Column[int]:
    """A reference to the row whose deletion takes this one along."""
    return Column(
        name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, index=index
    )


settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
)

forums = Table(
    "forums",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("source_id", "sources"),
    Column("address", Text, nullable=False),  # a crawled forum's URL; an import's own name for it
    Column("name", Text),
    Column("description", Text),
    Column("topic", Text),
    Column("decided_by", Text),  # "model", "user" or "import"
    Column("confidence", Float),
    Column("runner_up", Text),
    Column("evidence", JSON),
    UniqueConstraint("source_id", "address"),
)

# Titles are evidence for a forum's topic and never leave the database.
threads = Table(
    "threads",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("forum_id", "forums"),
    Column("platform_id", BigInteger, nullable=False),
    Column("title", Text),
    Column("section", Text),
    UniqueConstraint("forum_id", "platform_id"),
)

authors = Table(
    "authors",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("source_id", "sources", index=True),
    Column("network", Text, nullable=False),  # empty for an import
    Column("user_id", Text, nullable=False),
    Column("pseudonym", Text, nullable=False, unique=True),
    Column("birth_date", Date),
    Column("gender", Text),  # "female", "male" or "other"
    Column("lang", Text),  # set once the author has a short post
    Column("withdrawn", Boolean, nullable=False, server_default=false()),
)

# Withdrawn only because a wall hides their forum's profiles. Reading theirs would settle it.
IS_SUSPENDED = authors.c.withdrawn & authors.c.birth_date.is_not(None)

posts = Table(
    "posts",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("author_id", "authors"),
    owner("forum_id", "forums", nullable=True),
    Column("platform_id", BigInteger),
    Column("thread_id", BigInteger),  # the platform's own, as in threads.platform_id
    Column("position", Integer),  # among the author's posts in an imported file
    Column("posted_at", DateTime),
    Column("age_min", SmallInteger),
    Column("age_max", SmallInteger),
    Column("lang", Text),  # null for a short post, which takes its author's
    Column("words", Integer, nullable=False),
    Column("text_hash", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Index(
        "ix_posts_platform_id",
        "forum_id",
        "platform_id",
        unique=True,
        sqlite_where=text("platform_id IS NOT NULL"),
        postgresql_where=text("platform_id IS NOT NULL"),
    ),
    Index("ix_posts_identity", "author_id", "position", "text_hash"),
    # Counting and sampling read this index alone, never the text.
    Index(
        "ix_posts_cell", "author_id", "forum_id", "age_min", "age_max", "lang", "words", "text_hash"
    ),
)

# Posts that the site no longer shows. A later crawl erases them, unless it finds them again.
missing_posts = Table(
    "missing_posts",
    metadata,
    Column("post_id", Integer, ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("missed_at", DateTime, nullable=False),
    Column("confirmed", Boolean, nullable=False, server_default=false()),  # by a later run
)

# Whatever leaves the database or is counted must pass this, and be by an author not `withdrawn`.
POST_IS_SHOWN = posts.c.id.not_in(select(missing_posts.c.post_id))

drops = Table(
    "drops",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("source_id", "sources"),
    Column("reason", Text, nullable=False),
    Column("age_min", SmallInteger),
    Column("age_max", SmallInteger),
    Column("gender", Text),
    Column("posts", BigInteger, nullable=False),
)

# What people said. A row without a post is about its author.
labels = Table(
    "labels",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("author_id", "authors", index=True),
    owner("post_id", "posts", nullable=True, index=True),
    Column("task", Text, nullable=False),
    Column("value", Text, nullable=False),
    Column("given_by", Text, nullable=False),  # "import", or the labeller's name
    Column("purpose", Text),  # "measure" or "train", for a post from a label sheet
)

# What models said. A row without a post is the aggregate for its author.
predictions = Table(
    "predictions",
    metadata,
    Column("id", Integer, primary_key=True),
    owner("author_id", "authors", index=True),
    owner("post_id", "posts", nullable=True, index=True),
    Column("task", Text, nullable=False),
    Column("score", Float, nullable=False),
    Column("model", Text, nullable=False),
)
