"""The reply gap of any AudioSocket agent, measured from outside at several calls at once."""

import asyncio
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bridge.errors import ConfigError
from bridge.harness.caller import Recording, SyntheticCaller
from bridge.harness.measures import percentile_ms
from bridge.harness.mouth import Mouth
from bridge.harness.phone import Connection
from bridge.harness.scenario import Scenario, Step
from bridge.harness.score import Ear, ScoredTurn

_TURNS_PER_CALL = 5
_ARRIVALS_SECONDS = 6.0  # about one question and answer, so that calls are not in step
_SETTLE_SECONDS = 1.0


@dataclass(frozen=True)
class Result:
    address: str
    calls: int
    turns: int
    answered: int
    right: int
    cut_in: int
    dropouts: int
    longest_silence_ms: int
    median_ms: int | None
    p95_ms: int | None
    first_sound_median_ms: int | None
    gave_way_p95_ms: int | None
    details: list[ScoredTurn]


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    voices: Sequence[str]
    agents: Sequence[Connection]
    loads: Sequence[int]  # calls at once
    turns: int  # at least this many for each agent at each load


def measure(
    plan: Plan, mouth: Mouth, ear: Ear, progress: Callable[[str], None]
) -> Iterator[Result]:
    """The agents take turns, round by round, so each has all the cores and the same callers."""
    progress("warming up")
    for agent in plan.agents:
        asyncio.run(_at_once([next(_callers(plan, mouth, 1))], agent))
    for load in plan.loads:
        turns_per_call = min(_TURNS_PER_CALL, math.ceil(plan.turns / load))
        callers = _callers(plan, mouth, turns_per_call)
        rounds = math.ceil(plan.turns / load / turns_per_call)
        recordings: list[list[Recording]] = [[] for _ in plan.agents]
        for number in range(1, rounds + 1):
            progress(f"{load} at once, round {number} of {rounds}")
            round_callers = list(itertools.islice(callers, load))
            for agent, its_own in zip(plan.agents, recordings, strict=True):
                its_own += asyncio.run(_at_once(round_callers, agent))
        progress(f"{load} at once, transcribing the replies")
        for agent, its_own in zip(plan.agents, recordings, strict=True):
            yield _summarise(agent.address, load, its_own, ear)


def _callers(plan: Plan, mouth: Mouth, turns_per_call: int) -> Iterator[SyntheticCaller]:
    turns: list[list[Step]] = [[]]
    for step in plan.scenario.step:
        turns[-1].append(step)
        turns += [[]] if step.listen else []
    if turns.pop():
        raise ConfigError("expected the scenario's last step to listen for a reply")
    endless = itertools.cycle(turns)
    for voice in itertools.cycle(plan.voices):
        steps = tuple(itertools.chain(*itertools.islice(endless, turns_per_call)))
        yield SyntheticCaller(
            plan.scenario.model_copy(update={"step": steps, "voice": voice}), mouth
        )


async def _at_once(callers: Sequence[SyntheticCaller], agent: Connection) -> list[Recording]:
    async def call(index: int) -> Recording:
        await asyncio.sleep(_SETTLE_SECONDS + index * _ARRIVALS_SECONDS / len(callers))
        return await callers[index].call(agent)

    return await asyncio.gather(*map(call, range(len(callers))))


def _summarise(address: str, load: int, recordings: Sequence[Recording], ear: Ear) -> Result:
    turns = [turn for recording in recordings for turn in ear.score(recording, first_turn=1)]
    # A quick wrong reply, or one over the caller, must not make an agent look fast.
    gaps = [turn.gap for turn in turns if turn.gap is not None and turn.right and not turn.cut_in]
    first_sounds = [turn.first_sound for turn in turns if turn.first_sound is not None]
    return Result(
        address,
        load,
        turns=len(turns),
        answered=sum(turn.gap is not None for turn in turns),
        right=sum(turn.right and turn.gap is not None for turn in turns),
        cut_in=sum(turn.cut_in for turn in turns),
        dropouts=sum(recording.phone.earpiece.dropouts for recording in recordings),
        longest_silence_ms=round(1000 * max(turn.longest_silence for turn in turns)),
        median_ms=percentile_ms(gaps, 50),
        p95_ms=percentile_ms(gaps, 95),
        first_sound_median_ms=percentile_ms(first_sounds, 50),
        gave_way_p95_ms=percentile_ms([turn.gave_way for turn in turns if turn.gave_way], 95),
        details=turns,
    )
