"""A synthetic caller asks a second question while the first is looked up. Each search takes 8 s.

.venv/bin/python benchmarks/hold.py
"""

import asyncio
from itertools import pairwise

from bridge.commands import Search
from bridge.config import Config, Listen
from bridge.harness.caller import SyntheticCaller
from bridge.harness.mouth import Mouth
from bridge.harness.phone import Connection
from bridge.harness.scenario import Scenario
from bridge.harness.score import Ear
from bridge.server import serving

SEARCH_SECONDS = 8
INTO_THE_HOLD_SECONDS = (0.3, 2, 5)  # the first is over the filler


def slowed(think):
    async def slowly(agent, work, tell):
        if isinstance(work, Search) and not work.deep:
            await asyncio.sleep(SEARCH_SECONDS)
        await think(agent, work, tell)

    return slowly


def longest_silence(recording):
    """With neither side making a sound, from the end of the first question."""
    _, first, held = recording.turns
    agent = recording.phone.earpiece.bursts(first.ended, held.listened_until, 0.05)
    sounds = sorted([(first.ended, first.ended), (held.began, held.ended), *agent])
    ends = [max(end for _, end in sounds[: at + 1]) for at in range(len(sounds))]
    return max(after[0] - end for end, (_, after) in zip(ends, pairwise(sounds), strict=False))


async def main():
    config = Config(listen=Listen(audiosocket_port=0, agi_port=0, esl_port=0))
    mouth, ear = Mouth(config.models), Ear(config.models)
    async with serving(config) as server:
        engines = server.switchboard.services.engines
        engines.think = slowed(engines.think)
        for seconds in INTO_THE_HOLD_SECONDS:
            steps = [
                {"say": "How much is the pet deposit?"},
                {"say": "And on what day is the rubbish collected?", "overlap": seconds},
            ]
            caller = SyntheticCaller(Scenario(step=steps, reply_ends_after=3), mouth)
            recording = await caller.call(Connection(server.asterisk.audiosocket.address))
            turns = await asyncio.to_thread(ear.score, recording, first_turn=1)
            heard = " ".join(turn.heard for turn in turns)
            print(f"{seconds} s in: longest silence {longest_silence(recording):.2f} s: {heard}")


if __name__ == "__main__":
    asyncio.run(main())
