"""Giving each forum a topic."""

from .decisions import TopicDecisions, topic_decisions
from .review import apply_review, write_review
from .tagging import ForumTopic, forum_topics, tag_topics
from .taxonomy import Topic, load_taxonomy, write_taxonomy

__all__ = [
    "ForumTopic",
    "Topic",
    "TopicDecisions",
    "apply_review",
    "forum_topics",
    "load_taxonomy",
    "tag_topics",
    "topic_decisions",
    "write_review",
    "write_taxonomy",
]
