"""`scrapy practice`."""

import argparse
import signal
import threading
from contextlib import suppress
from pathlib import Path

from scrapy.commands import ScrapyCommand

from ..shell import refuse_extra, run_plainly


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[--from FILE] [--port PORT]"

    def short_desc(self) -> str:
        return "Serve look-alike forums on this machine, to practise on"

    def long_desc(self) -> str:
        return f"{self.short_desc()}. Example: scrapy practice --port 8400"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--from", dest="file", type=Path, help="serve the authors of an importable file")
        add("--column", action="append", default=[], metavar="FIELD=HEADER", help="as for import")
        add(
            "--port",
            type=int,
            default=0,
            help="the directory's; forums take the next (0: any free)",
        )
        add("--seed", type=int, default=0, help="for everything that is invented")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        refuse_extra(args)
        self.exitcode = run_plainly(lambda: _serve(opts))


def _serve(opts: argparse.Namespace) -> int:
    from corpus.commands.options import parse_pairs
    from corpus.readers import read_records

    from ..practice import invent_network, network_from_records, serve

    if opts.file:
        records = read_records(opts.file, parse_pairs(opts.column))
        network = network_from_records(records, seed=opts.seed)
    else:
        network = invent_network(seed=opts.seed)
    expected = network.expected()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serve(network, port=opts.port) as served, suppress(KeyboardInterrupt):
        print(f"Directory: {served.directory}")
        for forum, address in served.addresses.items():
            print(f"  {address}  {forum.name} ({forum.layout}, {forum.encoding})")
        print(
            f"A right crawl keeps {len(expected):,} posts by "
            f"{len({post.user_id for post in expected}):,} authors. In another terminal, run:\n"
            f"  scrapy crawl forumfree -a 'directory={served.directory}' -s DOWNLOAD_DELAY=0\n"
            "Ctrl-C stops the network.",
            flush=True,
        )
        threading.Event().wait()
    return 0
