"""The spider behind `scrapy probe`."""

from collections.abc import AsyncIterator

from ..pages.layouts import Layouts
from ..probing import probe, save_pages
from ..targets import forum_address
from .base import PoliteSpider


class ProbeSpider(PoliteSpider):
    """Takes `url`, `save` and `selectors`."""

    def __init__(self, **arguments: object) -> None:
        self.name = "probe"  # Named in the class, it would be offered to `scrapy crawl`.
        super().__init__(**arguments)

    async def work(self) -> AsyncIterator[None]:
        await self.until_stopped(self._probe())
        if self.stop_reason not in (None, "shutdown"):
            self.complaint = f"The probe was cut short ({self.stop_reason}). Lift that limit."
        return
        yield  # It has no items.

    async def _probe(self) -> None:
        address = forum_address(self.arguments["url"])
        findings = await probe(address, self.fetcher, Layouts(self.arguments["selectors"]))
        self.result, self.complaint = findings, findings.complaint
        if folder := self.arguments["save"]:
            save_pages(findings.pages, folder)
            self.result = f"{findings}\n{len(findings.pages)} pages are saved in {folder}."
