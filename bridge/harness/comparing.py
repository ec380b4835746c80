"""Giving two agents the same callers."""

import asyncio
import contextlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bridge.config import Config
from bridge.harness.cases import Case
from bridge.harness.differences import MEASURES, SIGNIFICANCE, differences
from bridge.harness.heard import Comparison, Pair, Side
from bridge.harness.recorded import RecordedCaller
from bridge.harness.review import review
from bridge.harness.targets import Address, Made, Target, call_all, own_agents
from bridge.harness.transcript import Transcriber

_CORES_PER_CALL = 4


@dataclass(frozen=True)
class Contestant:
    name: str  # its address, or its configuration's file
    config: Config | None = None


def has_cores_for_both(at_once: int) -> bool:
    return len(os.sched_getaffinity(0)) >= 2 * at_once * _CORES_PER_CALL


@dataclass(frozen=True)
class Contest:
    a: Contestant
    b: Contestant
    cases: Sequence[Case]
    at_once: int
    together: bool  # or they take turns

    def run(self, transcriber: Transcriber, progress: Callable[[str], None]) -> Comparison:
        with contextlib.ExitStack() as stack:
            targets = [self._start(each, stack, progress) for each in (self.a, self.b)]
            made = asyncio.run(self._call(targets, progress))
        progress("transcribing")
        pairs = tuple(
            Pair(a.case.name, a.case.repeat, review(a, transcriber), review(b, transcriber))
            for a, b in zip(*made, strict=True)
        )
        a, b = (Side(c.name, c.config.models.llm if c.config else "") for c in (self.a, self.b))
        return Comparison(a, b, pairs, differences(pairs), self._method())

    @property
    def _repeats(self) -> int:
        return max(case.repeat for case in self.cases)

    def _start(
        self, who: Contestant, stack: contextlib.ExitStack, progress: Callable[[str], None]
    ) -> Target:
        if who.config:
            progress(f"starting {who.name}")
            name = who.config.default_agent
            return stack.enter_context(own_agents(who.config, {name: self.cases}, self.at_once))[
                name
            ]
        progress(f"warming up {who.name}")  # our own servers do that before they open their ports
        address = Address(who.name)
        asyncio.run(address.call(min(self.cases, key=lambda case: len(case.scenario.step))))
        return address

    async def _call(
        self, targets: Sequence[Target], progress: Callable[[str], None]
    ) -> list[list[Made]]:
        made: list[list[Made]] = [[], []]

        async def call(side: int, repeat: int) -> None:
            progress(f"round {repeat} of {self._repeats}: calling {'AB'[side]}, in real time")
            calls = [(targets[side], case) for case in self.cases if case.repeat == repeat]
            made[side] += await call_all(calls, self.at_once)

        for repeat in range(1, self._repeats + 1):
            if self.together:
                await asyncio.gather(call(0, repeat), call(1, repeat))
                continue
            for side in (0, 1) if repeat % 2 else (1, 0):  # so that a drifting load hits both
                await call(side, repeat)
        return made

    def _method(self) -> str:
        recorded = {case.name for case in self.cases if isinstance(case.caller, RecordedCaller)}
        but = (
            f", except in {', '.join(sorted(recorded))}, where it is a recording"
            if recorded
            else ""
        )
        order = "at the same moment" if self.together else "in turn"
        return (
            f"The caller is synthetic{but}. Each scenario was played {self._repeats} times, with "
            f"the same sounds to both agents, {order}, and up to {self.at_once} at once to each. "
            "The counts are from the audio that reached the caller, and from Whisper's transcript "
            "of it, which can be wrong. A difference is within the noise unless a paired "
            f"permutation test finds it at {SIGNIFICANCE:.0%}, corrected for {len(MEASURES)} "
            "measures, and it is large enough to matter. That takes about ten pairs that differ."
        )
