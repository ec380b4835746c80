"""Running actions to their end or their time limit, whatever becomes of the call."""

import asyncio
import logging
import time
from pathlib import Path
from typing import Self

from bridge.actions import in_child, over_http
from bridge.actions.definition import Request, Result
from bridge.errors import ActionError

log = logging.getLogger(__name__)

MAX_CHILDREN = 8


class Actions:
    def __init__(self, data_folder: Path) -> None:
        self._data_folder = data_folder
        self._children = asyncio.Semaphore(MAX_CHILDREN)
        self._running: set[asyncio.Task[Result | ActionError]] = set()

    async def __aenter__(self) -> Self:
        self._transport = await asyncio.to_thread(over_http.new_transport)
        return self

    async def __aexit__(self, *_: object) -> None:
        while self._running:
            await asyncio.wait(self._running)
        await self._transport.aclose()

    async def run(self, request: Request) -> Result:
        """Raises ActionError, which is logged already. If cancelled, the action still goes on."""
        task = asyncio.create_task(self._logged(request))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        ending = await asyncio.shield(task)
        if isinstance(ending, ActionError):
            raise ending
        return ending

    async def _logged(self, request: Request) -> Result | ActionError:
        """Returns its error, as there may be nobody left to catch it."""
        started = time.monotonic()
        try:
            async with asyncio.timeout(request.action.seconds):
                result = await self._run(request)
        except ActionError as error:
            cause = str(error)
        except TimeoutError:
            cause = f"no reply within {request.action.seconds:g} s; it may still have been done"
        except OSError as error:
            cause = error.strerror or type(error).__name__
        except Exception as error:  # noqa: BLE001 - its text could hold a caller's words
            cause = f"unexpected {type(error).__name__}"
        else:
            took = (time.monotonic() - started) * 1000
            outcome = result.outcome
            log.info("action %s: %s in %.0f ms (key %s)", request.name, outcome, took, request.key)
            return result
        log.error("action %s failed: %s (key %s)", request.name, cause, request.key)
        return ActionError(cause)

    async def _run(self, request: Request) -> Result:
        if request.action.url:
            return await over_http.run(request, self._transport)
        async with self._children:
            return await in_child.run(request, self._data_folder)
