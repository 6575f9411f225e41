"""Which redirects are followed."""

import asyncio
import re
import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

from corpus.addresses import network_of, site_of

from ..failures import Closed, Refusal, Wall
from ..targets import is_local

_LOGIN = re.compile(r"[?&]act=(?:login|reg)\b|//accounts\.|/login\b", re.IGNORECASE)
_PRIVATE_NAME = re.compile(r"[^.]*|.*\.(?:internal|local|localdomain|lan|home\.arpa)")


def page_redirect(url: str, location: str) -> str:
    """Where a page has moved to, provided that is on the same host or network."""
    target = _target(url, location)
    network = network_of(target)
    on_platform = network and network_of(url) in (network, None) and not is_local(url)
    if on_platform or site_of(target) == site_of(url):
        return target
    raise Refusal(
        f"it redirects to {site_of(target)}, which is not followed. If the forum has moved there, "
        "crawl that address"
    )


async def robots_redirect(url: str, location: str) -> str:
    """A robots.txt may lie on any host, but never across the line between public and private."""
    target = _target(url, location)
    if site_of(target) == site_of(url):
        return target
    if is_local(url) and not is_local(target):
        raise Refusal(f"it redirects to {site_of(target)}, outside this private network")
    if not is_local(url) and await _is_private(target):
        raise Refusal(f"it redirects to {site_of(target)}, a private address")
    return target


def _target(url: str, location: str) -> str:
    if _LOGIN.search(location):
        raise Closed(Wall.LOGIN)
    with suppress(ValueError):
        target = urljoin(url, location)
        if target.startswith(("http://", "https://")) and site_of(target):
            return target
    raise Refusal("it redirects to something other than a web page")


async def _is_private(url: str) -> bool:
    """A name can stand for a private address too, and so can `0x7f.1`."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    if is_local(url) or (":" not in host and _PRIVATE_NAME.fullmatch(host)):
        return True
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None)
    except (socket.gaierror, UnicodeError):  # Behind a proxy, only the proxy resolves names.
        return False
    return not all(ip_address(address[0]).is_global for *_, address in found)
