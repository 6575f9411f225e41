"""Why a request got no answer from the forum, and whose fault that is."""

import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from scrapy import Request, exceptions
from scrapy.http import Response

from corpus.addresses import site_of

_CAUSES = {
    exceptions.CannotResolveHostError: "no such host",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "no answer in time",
    exceptions.ResponseDataLossError: "the page is truncated",
}
_OF_THE_FIRST_HOP = exceptions.CannotResolveHostError | exceptions.DownloadConnectionRefusedError
_PLATFORM = re.compile(rb"ff_(?:cid|layout|lang)\b")
_PROXY_ADVICE = "check HTTP_PROXY, HTTPS_PROXY and NO_PROXY"


def is_loopback(url: str) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.rpartition(".")[2] == "localhost"


def why_dropped(error: Exception) -> str:
    """Scrapy drops a page that is too large once unpacked as any middleware drops a request."""
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in str(error):
        return "the page is over the size limit (DOWNLOAD_MAXSIZE)"
    return f"a downloader middleware dropped the request ({str(error)[:200] or 'no reason given'})"


def why_failed(request: Request, error: Exception) -> str:
    proxy = _proxy_of(request)
    if proxy and "CONNECT" in str(error):
        status = re.search(r"'status': (\d+)", str(error))
        return _refused_by(proxy, status[1] if status else "unknown")
    if re.search("certificate|VerificationError", str(error), re.IGNORECASE):
        return "its certificate could not be verified"
    known = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    cause = next(known, f"the connection failed ({type(error).__name__})")
    if proxy and isinstance(error, _OF_THE_FIRST_HOP):
        return f"the proxy {proxy} is out of reach ({cause}); {_PROXY_ADVICE}"
    return cause


def proxy_refusal(request: Request, response: Response) -> str | None:
    """Why the answer is a proxy's own, if it is.

    Over plain HTTP it comes as the forum's would, so a refusal is the forum's only on its page.
    """
    proxy = _proxy_of(request)
    if response.status == 407:
        return _refused_by(proxy or "on the way", response.status)
    if not proxy or not request.url.startswith("http:") or response.status < 400:
        return None
    admitted = "X-Squid-Error" in response.headers or b"error=" in (
        response.headers.get("Proxy-Status") or b""
    )
    is_unsigned = response.status in (401, 403) and not _PLATFORM.search(response.body)
    return _refused_by(proxy, response.status) if admitted or is_unsigned else None


def _proxy_of(request: Request) -> str:
    return site_of(request.meta.get("proxy") or "")  # without its password


def _refused_by(proxy: str, status: object) -> str:
    return f"the proxy {proxy} refused the request (HTTP {status}); {_PROXY_ADVICE}"
