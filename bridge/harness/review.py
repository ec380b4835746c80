"""Going over a call that has been made: its transcript, its counts and its failures."""

from collections.abc import Iterator

from bridge.commands import Outcome
from bridge.harness.caller import CallerTurn
from bridge.harness.counts import Exchange
from bridge.harness.heard import HeardCall, Utterance
from bridge.harness.recorded import RecordedCaller
from bridge.harness.targets import Made
from bridge.harness.transcript import MUSIC, Transcriber
from bridge.pbx import variables


def review(made: Made, transcriber: Transcriber) -> HeardCall:
    recording, caller = made.recording, made.case.caller
    phone = recording.phone
    length = sum(map(len, phone.sent)) / phone.rate
    length = max([length, *(end for _, end in phone.earpiece.sounds[-1:])])
    ended = length if phone.hung_up_at is None else phone.hung_up_at
    agent = transcriber.track(phone.earpiece.between(0, length), phone.rate, "agent")
    turns = [turn for turn in recording.turns if turn.began <= ended]
    exchange = Exchange(turns, agent, ended, transcriber.language)
    counts = exchange.counts()
    utterances = [*(each for turn in turns for each in turn.said), *agent.sentences]
    utterances += [Utterance("agent", start, end, MUSIC) for start, end in agent.music]
    if phone.hung_up_on:
        utterances.append(Utterance("agent", ended, ended, "[ends the call]"))
    if isinstance(caller, RecordedCaller):
        out_of_step_at = caller.out_of_step_at(agent.speech, ended)
        failures = [] if agent.sentences else ["the agent said nothing"]
    else:
        out_of_step_at, failures = None, list(_failures(made, exchange, counts))
    return HeardCall(
        tuple(sorted(utterances, key=lambda each: each.start)),
        counts,
        tuple(exchange.gaps()),
        tuple(failures),
        recording.wav(),
        out_of_step_at,
    )


def _failures(made: Made, exchange: Exchange, counts: dict[str, float]) -> Iterator[str]:
    turns = made.recording.turns
    for turn in exchange.turns[1:]:
        if turn.is_owed_a_reply and not (exchange.reply_to(turn) or _is_talked_over(turn, turns)):
            yield f"after {_named(turn)}: no reply"
        else:
            yield from (f"after {_named(turn)}: {each}" for each in exchange.unmet(turn))
    if missed := turns[len(exchange.turns) :]:
        yield f"the agent ended the call before {_named(missed[0])}"
    elif ending := _wrong_ending(made):
        yield f"after {_named(turns[-1])}: {ending}"
    for name, most in made.case.scenario.at_most.items():
        if counts[name] > most:
            yield f"{name}: expected at most {most}, got {counts[name]:g}"


def _is_talked_over(turn: CallerTurn, turns: list[CallerTurn]) -> bool:
    """The next turn began on the reply's first sound, which may have made no word."""
    return any(later.overlaps and later.began == turn.listened_until for later in turns)


def _wrong_ending(made: Made) -> str:
    """Without a dialplan, a transfer sounds like any other end."""
    step, passed = made.recording.turns[-1].last_step, made.variables
    wanted = f"a transfer to {step.transfers_to}" if step.transfers_to else "a hang-up"
    if step.ends_the_call and not made.recording.phone.hung_up_on:
        return f"expected {wanted}"
    if passed is None:
        return ""
    result, target = passed.get(variables.RESULT), passed.get(variables.TARGET)
    if result in (Outcome.FAILED, Outcome.REFUSED):
        return f"the call ended as {result}"
    got = f"a transfer to {target or 'the fallback'}" if result == Outcome.TRANSFER else "a hang-up"
    return f"expected {wanted}, got {got}" if step.ends_the_call and got != wanted else ""


def _named(turn: CallerTurn) -> str:
    return f'"{turn.last_step.description}"'
