"""What the `scrapy` commands share: messages in place of tracebacks, and a prompt Ctrl-C."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, cast

from scrapy.commands import ScrapyCommand
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError

from corpus.commands.shell import INTERRUPTED, collect_garbage_rarely, explain

if TYPE_CHECKING:
    from .spiders.base import PoliteSpider

_SECONDS_TO_STOP = 4
_FEED_FAULTS = "feedexport/failed_count", "feedexport/conflicts"


def run_plainly(work: Callable[[], int]) -> int:
    """The exit status of `work`, with a fault outside the code told as a message."""

    try:
        return work()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # as `| head` expects
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if message := explain(error):
            return complain(message)
        raise


def run_spider(
    command: ScrapyCommand, spider_class: "type[PoliteSpider]", arguments: Mapping[str, Any]
) -> int:
    """Run one of our spiders, print its result and return the exit status."""
    process = command.crawler_process
    assert process is not None
    for name in ("DOWNLOAD_DELAY", "CONCURRENT_REQUESTS"):
        if not str(process.settings[name]).replace(".", "", 1).isdecimal():
            return complain(f"-s {name}={process.settings[name]} must be a number, such as 2.")
    crawler = process.create_crawler(spider_class)
    interrupted = _stop_on_signals(crawler)
    collect_garbage_rarely()
    process.crawl(crawler, **arguments)
    process.start(install_signal_handlers=False)
    spider = _spider_of(crawler)
    if spider and spider.result:
        print(spider.result, file=sys.stderr if spider.stdout_is_taken else sys.stdout)
    if spider and spider.complaint:
        return complain(spider.complaint)
    if interrupted.is_set():
        return INTERRUPTED
    if process.bootstrap_failed:
        return 1
    stats = crawler.stats.get_stats()
    if any(name.startswith(_FEED_FAULTS) for name in stats):
        return complain("A feed could not be written. The posts are stored: use `corpus export`.")
    return int(bool(stats.get("finish_reason_error")))


def _stop_on_signals(crawler: Crawler) -> threading.Event:
    """Ctrl-C stops the work and lets a feed be written. A second one does not wait for that."""
    loop, interrupted = asyncio.get_event_loop(), threading.Event()

    def is_yielding() -> bool:
        spider = _spider_of(crawler)
        return bool(spider and spider.is_yielding)

    def stop_spider() -> None:
        if spider := _spider_of(crawler):
            spider.stop("shutdown")

    def leave_if_stuck() -> None:
        """Another program may be holding the database. Leaving at once is as safe as a kill."""
        if not is_yielding():
            os._exit(INTERRUPTED)

    def stop(*_: object) -> None:
        if interrupted.is_set() and is_yielding():
            os._exit(INTERRUPTED)
        interrupted.set()
        loop.call_soon_threadsafe(stop_spider)
        deadline = threading.Timer(_SECONDS_TO_STOP, leave_if_stuck)
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return interrupted


def _spider_of(crawler: Crawler) -> "PoliteSpider | None":
    return cast("PoliteSpider | None", crawler.spider)


def complain(message: str) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return 1


def refuse_extra(args: list[str]) -> None:
    """Scrapy passes on what it does not recognise, a misspelt option included."""
    if args:
        raise UsageError(f"unrecognised arguments: {' '.join(args)}")
