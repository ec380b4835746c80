import asyncio

import numpy as np

from bridge.records.memo import Memo, MemoKind
from bridge.records.post import Origin
from bridge.records.store import Store

ORIGIN = Origin("call-1", "desk", "5550199", "LEE A")
VALUES = {"message": "The tap leaks.", "phone": "555 0142", "name": "Ann Lee"}
MEMO = Memo(1, MemoKind.MESSAGE, values=VALUES, words="the tap leaks")
AUDIO = (np.sin(np.arange(8000) / 3) / 2).astype(np.float32)


def stored(config):
    with Store(config.data_folder) as store:
        return list(store.records())


def deliveries(config):
    return [each for record in stored(config) for each in record.deliveries]


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110 - the store is another thread's, and has no event
            await asyncio.sleep(0.005)


async def settled(config):
    await until(lambda: all(each.state != "waiting" for each in deliveries(config)))


async def failed(config, times=1):
    await until(lambda: any(each.failures >= times for each in deliveries(config)))
