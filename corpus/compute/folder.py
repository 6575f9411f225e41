"""Where cached work is kept. Finding it must not load the database's libraries."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """`CORPUS_CACHE`, else the user's cache folder."""
    return Path(os.environ.get("CORPUS_CACHE") or user_cache_path("forumcorpus")).expanduser()
