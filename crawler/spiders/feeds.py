"""Where items go: the files of `-o` and `-O`, and a project's own pipelines."""

import os
from pathlib import Path
from typing import Any

from itemadapter import ItemAdapter
from pydispatch.dispatcher import getAllReceivers, liveReceivers  # type: ignore[import-untyped]
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage

from corpus.errors import CorpusError
from corpus.output.spreadsheets import defuse
from corpus.output.staging import refuse_loss


class TextCsvItemExporter(CsvItemExporter):
    """A CSV feed in which a spreadsheet runs no post as a formula."""

    def export_item(self, item: Any) -> None:
        fields = ItemAdapter(item).items()
        super().export_item({n: defuse(v) if isinstance(v, str) else v for n, v in fields})


class Feeds:
    """A crawler's feeds, held back until `open`: a run that fails to start overwrites nothing."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._exporter = crawler.get_extension(FeedExporter)
        self._slots: list[FeedSlot] = []
        if self._exporter:
            self._slots, self._exporter.slots = self._exporter.slots, []

    @property
    def are_wanted(self) -> bool:
        """Whether anything would receive items. If not, masking them is time lost."""
        listeners = liveReceivers(getAllReceivers(self._crawler, signals.item_scraped))
        settings = self._crawler.settings
        return bool(
            self._slots
            or settings.getdict("ITEM_PIPELINES")
            or settings.getdict("SPIDER_MIDDLEWARES")
            or any(not listener.__module__.startswith("scrapy.") for listener in listeners)
        )

    @property
    def files(self) -> list[Path]:
        """A feed in batches is named by its pattern."""
        return [
            Path(slot.uri_template if slot.feed_options["batch_item_count"] else slot.storage.path)
            for slot in self._slots
            if isinstance(slot.storage, FileFeedStorage)
        ]

    @property
    def use_stdout(self) -> bool:
        return any(slot.uri.startswith("stdout:") for slot in self._slots)

    def check(self) -> None:
        """Refuse now what would fail, or cost something else, only when the crawl is over."""
        if len(self._slots) < len(self._crawler.settings.getdict("FEEDS")):
            raise CorpusError("A feed cannot be written (see above). Try -O posts.jsonl.")
        if len(self.files) + self.use_stdout < len(self._slots):
            raise CorpusError(
                "A feed must be a file on this machine, so that `corpus forget` can name it. "
                "Try -O posts.jsonl."
            )
        for path in self.files:
            nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
            if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
                raise CorpusError(f"The feed {path} cannot be written. Name another file.")
            refuse_loss(path, overwrite=True)

    def open(self) -> None:
        if self._exporter:
            self._exporter.slots = self._slots
