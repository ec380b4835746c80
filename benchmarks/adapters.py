"""Each adapter's reply gap, at a synthetic caller's SIP phone, through a real PBX.

PYTHONPATH=tests .venv/bin/python benchmarks/adapters.py
"""

import asyncio
import statistics
import tempfile
from pathlib import Path

from lab.hearing import RATE, find
from lab.party import speech
from lab.site import INSTALLED, Site, on_each

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.cli.tables import print_table
from bridge.harness.scenario import load_scenario
from bridge.harness.score import mentions

DESK = load_agent("desk", shipped.AGENTS / "desk")
STEPS = load_scenario(shipped.SCENARIOS / "handbook.toml").step
ROUNDS = 2
_QUIET_SECONDS = 1.0


async def ask(caller, question):
    """The times of the question's last sound and the reply's first."""
    sounds = caller.dialog.earpiece.sounds
    while caller.dialog.now() - sounds[-1][1] < _QUIET_SECONDS:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    asked = caller.listened_to = await caller.say(question)
    await caller.hears_a_sound()
    return asked, next(began for began, _ in sounds if began > asked)


def begins_with_the_answer(caller, step, replied):
    sentences = (sentence for passage in DESK.passages for sentence in passage.sentences)
    answers = (each for each in sentences if mentions(each, step.expect[0], DESK.language))
    sound = caller.sound(replied - 0.2)[: 12 * RATE]
    return any((found := find(answer, sound)) and found[0] < 0.4 for answer in answers)


async def measure(site):
    """The calls are all open, but only one asks at a time, and each goes first in turn."""
    for step in STEPS:
        speech(step.say)
    callers, times = await on_each(INSTALLED, site.greeted), {}
    await on_each(INSTALLED, lambda adapter: callers[adapter].dialog.hold(2))
    for number, step in enumerate(STEPS):
        first = number % len(INSTALLED)
        for adapter in INSTALLED[first:] + INSTALLED[:first]:
            times[adapter, step] = await ask(callers[adapter], step.say)
    await asyncio.sleep(8)
    for caller in callers.values():
        caller.hang_up()
    return {
        (adapter, step): 1000 * (replied - asked)
        for (adapter, step), (asked, replied) in times.items()
        if begins_with_the_answer(callers[adapter], step, replied)
    }


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with Site(Path(folder)).running(INSTALLED) as site:
            rounds = [await measure(site) for _ in range(ROUNDS)]
    turns = [
        {adapter: gaps[adapter, step] for adapter in INSTALLED if (adapter, step) in gaps}
        for gaps in rounds
        for step in STEPS
    ]
    shared = [turn for turn in turns if len(turn) == len(INSTALLED)]
    print(f"{len(shared)} of {len(turns)} replies began with the answer on every adapter")
    rows = [["adapter", "began with the answer", "median ms", "median ms more than AudioSocket"]]
    for adapter in INSTALLED:
        own = [turn[adapter] for turn in shared]
        more = [turn[adapter] - turn["audiosocket"] for turn in shared]
        right = sum(adapter in turn for turn in turns)
        rows.append([adapter, right, *(round(statistics.median(each)) for each in (own, more))])
    print_table(rows)


if __name__ == "__main__":
    asyncio.run(main())
