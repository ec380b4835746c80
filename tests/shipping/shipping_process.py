"""Usage: FOLDER SETTINGS CALL...  Queues those calls, and ships until it is killed."""

import asyncio
import json
import logging
import sys
from pathlib import Path

from bridge.records.calls.shipping import lane
from tests.shipping.records import shipper, write_record


async def main(folder, tables, calls):
    async with shipper(folder, **tables) as running:
        for call in calls:
            await running.enqueue(*write_record(folder, call))
        print("queued", flush=True)
        await asyncio.Event().wait()


logging.basicConfig()
lane.FIRST_RETRY_SECONDS, lane.LONGEST_RETRY_SECONDS = 0.05, 0.5
asyncio.run(main(Path(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3:]))
