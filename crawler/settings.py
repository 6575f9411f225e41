"""Scrapy's settings. Pace, robots.txt, retries and redirects are in `crawler.fetching`."""

import os
from importlib.metadata import version

BOT_NAME = "forumcorpus"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"

_CONTACT = " ".join(os.environ.get("CORPUS_CONTACT", "").split())
USER_AGENT = (
    f"{BOT_NAME}/{version(BOT_NAME)} (research crawler{f'; {_CONTACT}' if _CONTACT else ''})"
)
# The platform seems to choose its labels, and the order of day and month, by this language.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,*/*;q=0.8", "Accept-Language": "it"}

ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = BOT_NAME  # also in a project that gives itself another name
DOWNLOAD_DELAY = 1
DOWNLOAD_DELAY_JITTER = 0
CONCURRENT_REQUESTS = 8  # reached only with no delay; otherwise one request at a time
DOWNLOAD_TIMEOUT = 60
DOWNLOAD_MAXSIZE = 10 * 1024 * 1024  # a hundred times a real thread page
DOWNLOAD_VERIFY_CERTIFICATES = True
COOKIES_ENABLED = False
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "INFO"
LOG_LEVELS = {"scrapy": "WARNING", "alembic": "WARNING"}
LOG_FORMAT = "%(asctime)s %(message)s"
