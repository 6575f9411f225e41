"""Posts from saved thread pages, with BeautifulSoup on the whole page, or with trafilatura.

python -m benchmarks.baselines.extract soup|trafilatura FILE...
"""

import json
import re
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

_NOT_OWN_WORDS = {"quote_top", "quote", "code_top", "signature", "edit"}


def soup_posts(soup: BeautifulSoup) -> Iterator[dict[str, Any]]:
    """The posts of a Quirks page. `find` is used throughout, being faster than `select`."""
    for post in soup.find_all("td", class_="post"):
        body = post.find("div", class_="color")
        link = post.find("a", href=re.compile("#entry"), title=True)
        assert body and link
        for element in body.find_all(class_=True):
            if not element.decomposed and _NOT_OWN_WORDS.intersection(element["class"]):
                element.decompose()
        for smiley in body.find_all("img", alt=re.compile("^[:;]")):
            smiley.replace_with(f" {smiley['alt']} ")
        author = re.search(r"box_m(\d+)", " ".join(post["class"]))
        yield {
            "post_id": int(str(link["href"]).partition("#entry")[2]),
            "author_id": int(author[1]) if author else None,
            "posted_at": datetime.strptime(str(link["title"]), "%d/%m/%Y, %H:%M:%S"),
            "text": " ".join(body.get_text(" ").split()),
        }


def main(tool: str, *files: str) -> None:
    for path in map(Path, files):
        html = path.read_text("utf-8")
        if tool == "soup":
            for post in soup_posts(BeautifulSoup(html, "lxml")):
                print(json.dumps({"file": path.name, **post}, default=str))
        else:
            import trafilatura

            print(json.dumps({"file": path.name, "text": trafilatura.extract(html)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
