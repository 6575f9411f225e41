"""One budget of requests for the whole platform."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from time import monotonic

_ANSWERS_PER_STEP = 16
_PAUSE_WORTH_A_LINE = 10

logger = logging.getLogger(__name__)


class Pace:
    """Requests go one at a time, `delay` seconds after the last answer, whatever their host.

    With no delay, up to `most_at_once` go together, once the server has answered many in a row.
    """

    def __init__(self, delay: float, most_at_once: int = 1) -> None:
        self.delay = delay
        self.failures = 0  # in a row
        self._most_at_once = most_at_once
        self._answers = 0  # in a row
        self._turns = asyncio.Lock()
        self._last_end = self._not_before = float("-inf")
        self._last_answer = monotonic()

    @property
    def at_once(self) -> int:
        return 1 if self.delay else min(self._most_at_once, 1 + self._answers // _ANSWERS_PER_STEP)

    @property
    def out_of_patience(self) -> bool:
        """Whether nothing has come for too long: a day, at one request a second."""
        silence = monotonic() - self._last_answer
        return self.failures >= 30 and silence > max(45, self.delay * 86_400)

    @asynccontextmanager
    async def turn(self, crawl_delay: float = 0) -> AsyncIterator[None]:
        """Wait until a request may go to a host that asks for `crawl_delay`."""
        gap = max(self.delay, crawl_delay)
        async with self._turns if gap or self.failures else nullcontext():
            while (wait := max(self._last_end + gap, self._not_before) - monotonic()) > 0:
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                self._last_end = monotonic()
                self._not_before = max(self._not_before, self._last_end + gap)

    def answered(self) -> None:
        self.failures = 0
        self._answers += 1
        self._last_answer = monotonic()

    def back_off(self, retry_after: float = 0) -> None:
        """Pause as asked, or twice as long with each failure in a row, up to sixty delays."""
        self.failures += 1
        self._answers = 0
        doubled = max(self.delay, 0.05) * 2 ** min(self.failures, 10)
        pause = max(retry_after, min(doubled, max(60 * self.delay, 1.5)))
        self._not_before = max(self._not_before, monotonic() + pause)
        if pause >= _PAUSE_WORTH_A_LINE:
            logger.warning("The server is busy or out of reach: waiting %.0f s.", pause)
