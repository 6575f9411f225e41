"""Giving each forum a topic."""

from .review import apply_review, write_review
from .tagging import ForumTopic, forum_topics, tag_topics
from .taxonomy import Topic, load_taxonomy, write_taxonomy

__all__ = [
    "ForumTopic",
    "Topic",
    "apply_review",
    "forum_topics",
    "load_taxonomy",
    "tag_topics",
    "write_review",
    "write_taxonomy",
]
