"""Spiders for ForumFree forums."""
