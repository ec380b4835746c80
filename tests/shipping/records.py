"""Records to ship, and waiting until they have gone."""

import asyncio
import gzip
import json
import random

from bridge.records.calls.shipping import Shipper, pending
from bridge.records.calls.shipping.settings import ShippingSettings
from tests.lab.processes import wait_until

SPAN = {
    "traceId": "5b8efff798038103d269b633813fc60c",
    "spanId": "eee19b7ec3c1b174",
    "name": "turn",
    "startTimeUnixNano": "1544712660000000000",
    "endTimeUnixNano": "1544712661000000000",
}
SPANS = {"resourceSpans": [{"scopeSpans": [{"spans": [SPAN]}]}]}


def write_record(folder, call):
    """The arguments of `enqueue`."""
    folder.mkdir(exist_ok=True)
    bundle, recording = folder / f"{call}.json.gz", folder / f"{call}.wav"
    bundle.write_bytes(gzip.compress(json.dumps({"call": call, "spans": SPANS}).encode()))
    recording.write_bytes(random.Random(call).randbytes(200_000))
    return call, bundle, recording, {"agent": "desk"}


def shipper(folder, **tables):
    return Shipper(ShippingSettings(**tables), folder)


async def until(condition):
    await asyncio.to_thread(wait_until, condition, lambda: "it never happened")


async def drained(folder):
    await until(lambda: not pending(folder))


async def ship(folder, *records, **tables):
    async with shipper(folder, **tables) as running:
        for record in records:
            await running.enqueue(*record)
        await drained(folder)
