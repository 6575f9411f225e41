"""Serving a practice network on loopback: a port for the directory and one for each forum."""

import errno
import selectors
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from time import monotonic
from typing import Any

from corpus.errors import CorpusError

from .model import Forum, Network
from .site import Ask, Reply, Site, directory_page

Answer = Callable[[Ask], Reply]
# Stands between a request and its right answer; see `faults`.
Fault = Callable[[Ask, Answer], Reply]


@dataclass
class Served:
    """A running network. Set `fault` to make it misbehave; `log` has every request."""

    network: Network
    directory: str = ""
    addresses: dict[Forum, str] = field(default_factory=dict)
    fault: Fault | None = None
    log: list[Ask] = field(default_factory=list)


@contextmanager
def serve(network: Network, *, port: int = 0) -> Iterator[Served]:
    """Serve the directory on `port` and the forums on the ports after it; 0 takes any free ones."""
    served = Served(network)
    with ExitStack() as stack:
        waiting = stack.enter_context(selectors.DefaultSelector())
        for offset, forum in enumerate([None, *network.forums]):
            answer = Site(forum).reply if forum else partial(directory_page, served.addresses)
            server = stack.enter_context(_listen(port and port + offset, served, forum, answer))
            waiting.register(server, selectors.EVENT_READ, server.handle_request)
            address = f"http://127.0.0.1:{server.server_address[1]}/"
            if forum:
                served.addresses[forum] = address
            else:
                served.directory = f"{address}?act=topforum"
        stopping = threading.Event()
        accepting = threading.Thread(target=_accept, args=(waiting, stopping), daemon=True)
        accepting.start()
        try:
            yield served
        finally:
            stopping.set()
            accepting.join()


class _Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64
    timeout = 0


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, served: Served, forum: Forum | None, answer: Answer, *args: Any) -> None:
        self._served, self._forum, self._answer = served, forum, answer
        with suppress(ConnectionError):  # A crawl may be stopped at any moment.
            super().__init__(*args)

    def do_GET(self) -> None:
        ask = Ask.of(self._forum, self.path, dict(self.headers), monotonic())
        self._served.log.append(ask)
        fault = self._served.fault
        reply = fault(ask, self._answer) if fault else self._answer(ask)
        headers = {"Content-Length": str(len(reply.body))} | reply.headers
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)
        self.close_connection |= headers["Content-Length"] != str(len(reply.body))

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _listen(port: int, served: Served, forum: Forum | None, answer: Answer) -> _Server:
    try:
        return _Server(("127.0.0.1", port), partial(_Handler, served, forum, answer))
    except (OSError, OverflowError) as error:
        taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        raise CorpusError(
            f"Cannot listen on port {port}: {'it is in use' if taken else error}. Choose another "
            "--port, or 0 for any free one."
        ) from None


def _accept(waiting: selectors.BaseSelector, stopping: threading.Event) -> None:
    while not stopping.is_set():
        for ready, _ in waiting.select(0.05):
            ready.data()
