"""A robots.txt, as RFC 9309 reads it."""

import re

from protego import Protego

_AGENT_LINE = re.compile(r"\s*user[- ]?agent[\s:]+(\*(?![^\s#])|[\w-]*)", re.IGNORECASE)
_ANOTHER_AGENT = "~"


class Robots:
    """The rules in `body` for the robot named `agent`."""

    def __init__(self, body: bytes, agent: str) -> None:
        self._agent = agent.lower()
        lines = body.decode("utf-8-sig", "replace").splitlines()
        self._rules = Protego.parse("\n".join(map(self._by_whole_name, lines)))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._agent)

    @property
    def crawl_delay(self) -> float:
        return self._rules.crawl_delay(self._agent) or 0

    def _by_whole_name(self, line: str) -> str:
        """Protego would apply a group for `forum` to `forumcorpus`, in place of the one for `*`."""
        named = _AGENT_LINE.match(line)
        if not named:
            return line
        name = named[1].lower()
        return f"User-agent: {name if name in ('*', self._agent) else _ANOTHER_AGENT}"
