"""Working through one destination's backlog, a record at a time."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from bridge.records.calls.shipping import announcement, otlp
from bridge.records.calls.shipping.backlog import OTLP, S3, WEBHOOK, Backlog, Receipt, Shipment
from bridge.records.calls.shipping.settings import ShippingSettings
from bridge.records.clerk import Clerk
from bridge.records.delivery.attempts import attempt_apart, back_off, outlast_storage_errors
from bridge.records.delivery.parcel import DeliveryError, RefusedError

log = logging.getLogger(__name__)
T = TypeVar("T")

FIRST_RETRY_SECONDS: float = 5
LONGEST_RETRY_SECONDS: float = 900
ATTEMPT_SECONDS: float = 1800  # enough for a long recording on a slow line


def _retry_delay(failures: int) -> float:
    return back_off(failures, FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS)


class Lane:
    def __init__(
        self,
        destination: str,
        settings: ShippingSettings,
        clerk: Clerk[Backlog],
        on_upload: Callable[[], None],
    ) -> None:
        self._destination = destination
        self._settings = settings
        self._clerk = clerk
        self._on_upload = on_upload
        self._uploader: Callable[[Shipment], Receipt] | None = None
        self._news = asyncio.Event()
        self._stopping = False

    def wake(self) -> None:
        self._news.set()

    def stop(self) -> None:
        """`run` returns after the attempt that is under way."""
        self._stopping = True
        self.wake()

    async def run(self) -> None:
        after_upload = self._destination == WEBHOOK and self._settings.s3 is not None
        failures_in_a_row = 0
        while not self._stopping:
            self._news.clear()
            shipment = await self._do(
                lambda backlog: backlog.first(self._destination, after_upload=after_upload)
            )
            if not shipment:
                await self._news.wait()
            # A longer wait than we ever ask for means that the clock was set back.
            elif 0 < (wait := shipment.due - time.time()) <= LONGEST_RETRY_SECONDS:
                await self._nap(wait)
            elif await self._attempt(shipment):
                failures_in_a_row = 0
            else:
                # A dead destination is not tried with the whole backlog, one after the other.
                await self._nap(_retry_delay(failures_in_a_row))
                failures_in_a_row += 1

    async def _nap(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()

    async def _attempt(self, shipment: Shipment) -> bool:
        """False if it must be tried again."""
        name = f"call {shipment.call}: records.{self._destination}"
        try:
            receipt = await attempt_apart(lambda: self._send(shipment), name, ATTEMPT_SECONDS)
        except RefusedError as error:
            log.error("%s: given up: %s", name, error)
            await self._do(lambda backlog: backlog.drop(shipment))
        except DeliveryError as error:
            cause, delay = str(error), _retry_delay(shipment.failures)
            if cause != shipment.error:
                log.warning("%s: %s. It is tried again until it arrives", name, cause)
            await self._do(lambda backlog: backlog.failed(shipment, cause, delay))
            return False
        else:
            log.info("%s: sent", name)
            await self._do(lambda backlog: backlog.sent(shipment, receipt))
            if self._destination == S3:
                self._on_upload()
        return True

    def _send(self, shipment: Shipment) -> Receipt:
        settings = self._settings
        if self._destination == S3 and settings.s3:
            # Here, off the event loop and only if it is used, as boto3 is slow and large.
            from bridge.records.calls.shipping.s3 import Uploader

            self._uploader = self._uploader or Uploader(settings.s3)
            return self._uploader(shipment)
        if self._destination == WEBHOOK and settings.webhook:
            announcement.announce(shipment, settings.webhook)
        elif self._destination == OTLP and settings.otlp:
            otlp.export(shipment, settings.otlp)
        return None

    async def _do(self, work: Callable[[Backlog], T]) -> T:
        return await outlast_storage_errors(lambda: self._clerk.do(work), _retry_delay, "shipping")
