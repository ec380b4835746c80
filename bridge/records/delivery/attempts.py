"""Making one attempt at sending something, and how long to wait before the next."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

from bridge.errors import StorageError
from bridge.records.delivery.parcel import DeliveryError

log = logging.getLogger(__name__)
T = TypeVar("T")


def back_off(failures: int, first: float, longest: float) -> float:
    return min(first * 2.0 ** min(failures, 20), longest)


async def attempt_apart(send: Callable[[], T], thread_name: str, seconds: float) -> T:
    """Runs it off the event loop. It raises only DeliveryError."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def attempt() -> None:
        try:
            outcome.set_result(send())
        except DeliveryError as error:
            outcome.set_exception(error)
        except Exception as error:  # noqa: BLE001 - one failure must not end the others' delivery
            cause = f"unexpected {type(error).__name__}"
            outcome.set_exception(DeliveryError(cause, in_doubt=True))

    # Not a pool's thread: a server that hangs would use up the pool, and delay the exit.
    threading.Thread(target=attempt, name=thread_name, daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(outcome), seconds)
    except TimeoutError:
        raise DeliveryError(f"not done after {seconds} s", in_doubt=True) from None


async def outlast_storage_errors(
    work: Callable[[], Awaitable[T]], delay: Callable[[int], float], activity: str
) -> T:
    """Waits out a full disk, as something whose outcome is not recorded would be sent again."""
    failures = 0
    while True:
        try:
            return await work()
        except StorageError as error:
            log.error("%s is held up: %s", activity, error)
        await asyncio.sleep(delay(failures))
        failures += 1
