"""The ways of asking a forum for one page: desktop or mobile, in its language or in English."""

from dataclasses import dataclass, replace

from ..kinds import Kind, page_url
from ..pages.page import Page

_MOBILE = "m/"


@dataclass(frozen=True)
class Form:
    base: str  # the forum's address, or that of its mobile pages
    desk: bool = False  # without `&desk`, a mobile page sends a desktop agent back
    english: bool = False

    def url(self, kind: Kind, item: int | None, start: int) -> str:
        url = page_url(self.base, kind, item, start)
        return f"{url}{'&' if '?' in url else '?'}desk" if self.desk else url

    def others(self) -> list["Form"]:
        """What to try when this one cannot be read.

        Desktop markup varies by forum and mobile markup does not, and the only labels ever seen
        on a profile are English ones.
        """
        desktop = self.base.removesuffix(_MOBILE) if self.base.endswith("/m/") else self.base
        forms = Form(desktop + _MOBILE, desk=True, english=True), Form(desktop, english=True)
        if self.base != desktop:
            forms = forms[::-1]
        return [form for form in forms if (form.base, form.english) != (self.base, self.english)]

    def as_served(self, page: Page) -> "Form":
        """This form, at the address where its redirects ended."""
        return replace(self, base=page.url.partition("?")[0].rpartition("/")[0] + "/")

    def as_linked(self, page: Page) -> "Form":
        """The form that `page`, served in this one, links to."""
        if page.layout_name == "mobile" and f"/{_MOBILE}?" in page.markup:
            return replace(self, base=self.base.removesuffix(_MOBILE) + _MOBILE)
        return self
