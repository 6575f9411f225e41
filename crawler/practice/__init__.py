"""A ForumFree look-alike on loopback, for the demo, the tests and the benchmarks.

network = invent_network()
with serve(network) as served:
    ...  # scrapy crawl forumfree -a directory={served.directory} -s DOWNLOAD_DELAY=0
network.expected()  # what a right crawl keeps
"""

from .from_file import network_from_records
from .invent import invent_network
from .model import Network
from .server import Served, serve

__all__ = ["Network", "Served", "invent_network", "network_from_records", "serve"]
