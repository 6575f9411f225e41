"""`scrapy extract`."""

import argparse
import json
import sys
from pathlib import Path

from scrapy.commands import ScrapyCommand

from corpus.errors import CorpusError

from ..shell import complain, refuse_extra, run_plainly


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "FILE... [--selectors FILE]"

    def short_desc(self) -> str:
        return "Show every post that the parser sees in saved pages, as JSON lines"

    def long_desc(self) -> str:
        return f"{self.short_desc()}. Example: scrapy extract saved/*.html > posts.jsonl"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a saved page")
        parser.add_argument("--selectors", type=Path, metavar="FILE", help="your own selectors")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        refuse_extra(args)
        self.exitcode = run_plainly(lambda: _extract_all(opts.files, opts.selectors))


def _extract_all(paths: list[Path], selectors: Path | None) -> int:
    from corpus.commands.shell import explain

    from ..extracting import extract
    from ..pages.layouts import Layouts

    layouts = Layouts(selectors)
    status = 0
    for path in paths:  # One bad file fails the command, but does not hide the others.
        try:
            lines = [json.dumps(post, ensure_ascii=False) for post in extract(path, layouts)]
            sys.stdout.buffer.write("\n".join([*lines, ""]).encode())
        except (CorpusError, FileNotFoundError, IsADirectoryError, PermissionError) as error:
            status = complain(str(explain(error)))
    sys.stdout.flush()
    return status
