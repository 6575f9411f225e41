"""What the `scrapy` commands share: messages in place of tracebacks, and a prompt Ctrl-C."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any

from scrapy import Spider
from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from corpus.commands.shell import INTERRUPTED, collect_garbage_rarely, explain

_SECONDS_TO_STOP = 4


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
    command: ScrapyCommand, spider: str | type[Spider], arguments: Mapping[str, Any]
) -> int:
    """Run one of our spiders, print its result and return the exit status."""
    process = command.crawler_process
    assert process is not None
    for name in ("DOWNLOAD_DELAY", "CONCURRENT_REQUESTS"):
        if not str(process.settings[name]).replace(".", "", 1).isdecimal():
            return complain(f"-s {name}={process.settings[name]} must be a number, such as 2.")
    crawler = process.create_crawler(spider)
    loop = asyncio.get_event_loop()
    interrupted = threading.Event()

    def stop(*_: object) -> None:
        interrupted.set()
        asyncio.run_coroutine_threadsafe(crawler.stop_async(mode="fast"), loop)
        # Another program may be holding the database. Leaving at once is as safe as a kill.
        deadline = threading.Timer(_SECONDS_TO_STOP, os._exit, [INTERRUPTED])
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    collect_garbage_rarely()
    process.crawl(crawler, **arguments)
    process.start(install_signal_handlers=False)
    if result := getattr(crawler.spider, "result", None):
        print(result)
    if complaint := getattr(crawler.spider, "complaint", None):
        return complain(complaint)
    if interrupted.is_set():
        return INTERRUPTED
    return int(process.bootstrap_failed or bool(crawler.stats.get_value("finish_reason_error")))


def complain(message: str) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return 1


def refuse_extra(args: list[str]) -> None:
    """Scrapy passes on what it does not recognise, a misspelt option included."""
    if args:
        raise UsageError(f"unrecognised arguments: {' '.join(args)}")
