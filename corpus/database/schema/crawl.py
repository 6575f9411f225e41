"""The state of a crawl: enough to resume it, and to fetch nothing twice."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    SmallInteger,
    Table,
    Text,
    false,
    text,
)

from .content import metadata, owner, posts

# One reading of some forums, however many runs it takes.
crawls = Table(
    "crawls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("options", JSON, nullable=False),
    Column("started_at", DateTime, nullable=False),
    Column("finished_at", DateTime),
)

crawl_forums = Table(
    "crawl_forums",
    metadata,
    Column("forum_id", Integer, ForeignKey("forums.id", ondelete="CASCADE"), primary_key=True),
    owner("crawl_id", "crawls"),  # the latest that asked for it
    Column("network", Text),  # a custom domain's is read from its first list
    Column("route", Text, nullable=False),
    Column("ended", Text),  # why the crawl left it unfinished
    Column("board_id", BigInteger),  # the platform's `ff_cid`, which outlasts a change of address
    Column("former_addresses", JSON(none_as_null=True)),
    Column("stated_posts", BigInteger),  # the total on its index
    Column("why_threads", Text),  # why the member route was given up
    Column("distrusted", Boolean, nullable=False, server_default=false()),  # the member route
    Column("compared_words", Integer),  # the longest listed post found the same in its thread
    Column("checked_at", DateTime),  # when the index and that comparison were last made due
    Column("was_closed", Boolean, nullable=False, server_default=false()),  # to the last run
    Column("gave_text", Boolean, nullable=False, server_default=false()),  # even if since erased
)

# A row is one page of a listing: a member list, a section, a thread or a member's posts.
frontier = Table(
    "frontier",
    metadata,
    Column("listing", BigInteger, primary_key=True, autoincrement=False),  # a keyed hash
    Column("start", Integer, primary_key=True, autoincrement=False),  # the platform's `st`
    Column("kind", Text, nullable=False),
    owner("forum_id", "forums", nullable=True),
    Column("crawl_id", Integer, nullable=False),
    Column("item", BigInteger),  # the section, thread or user id; erased once done
    Column("pseudonym", Text, index=True),
    Column("size", Integer),  # the posts that the listing is said to hold
    Column("step", Integer),  # rows to a page
    Column("promised", Boolean, nullable=False),  # if not, the page may lie past the end
    Column("state", Text, nullable=False),  # "waiting", "parked", "failed" or "done"
    Column("stage", SmallInteger, nullable=False),
    Column("depth", Integer, nullable=False),
    Column("lot", Integer),  # a seeded hash of the item, so erased with it
    Column("attempts", SmallInteger, nullable=False),
    Column("tries_left", SmallInteger),
    Column("error", Text),
    Column("fingerprint", BigInteger),
    Column("extent", Integer),  # the offset at which the pager said that the listing ends
    Column("marks", JSON(none_as_null=True)),  # keyed hashes of the rows met here in this pass
    Column("met", Integer),  # their sum over a listing is the number of its posts met
    # The first page speaks for its listing. A pass is one reading of it from start to end.
    Column("listed_in", Integer),  # the latest crawl in which a list led to it
    Column("began_at", DateTime),  # of the latest pass; null if one is due
    Column("gap", Integer),  # posts stated less posts met, once that pass has ended
    Column("settled", Boolean, nullable=False, server_default=false()),  # the count was checked
    Index("ix_frontier_order", "state", "stage", "depth", "lot"),
    Index("ix_frontier_forum", "forum_id", "state"),
    Index("ix_frontier_fingerprint", "listing", "fingerprint"),
)

# Stored posts that the pass now under way over a listing has not met yet.
unconfirmed_posts = Table(
    "unconfirmed_posts",
    metadata,
    Column("post_id", Integer, ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("listing", BigInteger, primary_key=True, autoincrement=False, index=True),
)

Index(
    "ix_posts_thread",
    posts.c.forum_id,
    posts.c.thread_id,
    sqlite_where=text("thread_id IS NOT NULL"),
    postgresql_where=text("thread_id IS NOT NULL"),
)

# Who started or wrote in which thread, so that forgetting them can erase its title.
thread_authors = Table(
    "thread_authors",
    metadata,
    Column("pseudonym", Text, primary_key=True),
    Column("thread", BigInteger, primary_key=True, autoincrement=False),  # a keyed hash
    sqlite_with_rowid=False,
)

# Only a section's page tells this. A title with no row here may be anyone's.
thread_starters = Table(
    "thread_starters",
    metadata,
    Column("thread", BigInteger, primary_key=True, autoincrement=False),  # a keyed hash
    Column("pseudonym", Text, nullable=False),
    sqlite_with_rowid=False,
)

erased_titles = Table(
    "erased_titles",
    metadata,
    Column("thread", BigInteger, primary_key=True, autoincrement=False),  # a keyed hash
)

# Everyone whose profile was read. Only those who are kept have a row of `authors` too.
profiles = Table(
    "profiles",
    metadata,
    Column("pseudonym", Text, primary_key=True),
    Column("read_at", DateTime, nullable=False),
    Column("refusal", Text),  # why their posts are not kept
)

# Keyed hashes of the posts met, so that one met again is not counted again.
seen_posts = Table(
    "seen_posts",
    metadata,
    Column("digest", BigInteger, primary_key=True, autoincrement=False),
    owner("author_id", "authors", nullable=True, index=True),
    sqlite_with_rowid=False,
)
