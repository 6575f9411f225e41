"""Which network an address belongs to, and whom a profile link names."""

from urllib.parse import parse_qsl, urlsplit

from sqlalchemy import Connection, select

from .database.schema import crawl_forums, forums
from .errors import CorpusError

NETWORKS = {
    "forumfree.it": "forumfree",
    "forumfree.org": "forumfree",
    "forumfree.net": "forumfree",
    "forumcommunity.net": "forumcommunity",
    "blogfree.net": "blogfree",
}


def site_of(url: str) -> str:
    """The host and port of `url`, however it is spelled; empty if it has none."""
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return ""
    host = (parts.hostname or "").rstrip(".").removeprefix("www.")
    return (f"[{host}]" if ":" in host else host) + port


def network_of(url: str) -> str | None:
    """The network that owns the host of `url`, or None for a custom domain."""
    host = site_of(url).partition(":")[0]
    return NETWORKS.get(".".join(host.split(".")[-2:]))


def profile_identity(connection: Connection, url: str) -> tuple[str, str]:
    """The network and user id of the person whose profile is at `url`."""
    address, _, query = url.strip().partition("#")[0].partition("?")
    fields = dict(parse_qsl(query.lower().replace("&amp;", "&")))
    user_id = fields.get("mid", "")
    if fields.get("act") != "profile" or not user_id.isdecimal():
        raise CorpusError(
            f"{url} is not a profile link. One looks like "
            "https://NAME.forumfree.it/?act=Profile&MID=123."
        )
    crawled = select(forums.c.address, *crawl_forums.c["former_addresses", "network"])
    known = {
        site_of(place): forum.network
        for forum in connection.execute(crawled.join(crawl_forums))
        for place in (*(forum.former_addresses or ()), forum.address)
    }
    # A forum that has moved keeps the network under which its authors were first stored.
    network = known.get(site_of(address)) or network_of(address)
    if not network:
        raise CorpusError(
            f"{site_of(address)} was never crawled into this database, so its network is unknown. "
            "Give the profile's link on a crawled forum, or on the network's own site."
        )
    return network, str(int(user_id))
