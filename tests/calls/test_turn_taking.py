"""A scenario for each rule of turn-taking, judged on the audio that reaches a synthetic caller.

The calls take real time, so they are all made once, several at a time, before the first test.
"""

import asyncio
import os
import signal
from pathlib import Path

import numpy as np
import pytest
import pytest_asyncio
import soundfile
from peers import dialled_through_agi, until, worker_process

from bridge.audio.pcm import MODEL_RATE
from bridge.harness.phone import Connection
from bridge.records.store import Store

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.timeout(400)]

AT_ONCE = 6
RUBBISH = {"say": "On what day is the rubbish collected?", "expect": ["tuesday"]}
PARCELS = {"say": "How long do you keep parcels for?"}
CALL_ME = {"say": "Please call me back."}
UNKNOWN = {"say": "Is there a swimming pool in the building?"}


def going_on(say, pause):
    return [{"say": say, "listen": False}, {"pause": pause, "listen": False}]


def scenarios(sounds):
    """Each is an agent, its steps and the line's conditions."""
    cough = {"play": sounds / "cough.wav"}
    return {
        "T4 B4 dictation with gaps, and a read-back that is talked over": (
            "desk",
            [
                CALL_ME,
                *going_on("Four one two,", 2.8),
                *going_on("double five, five,", 2.8),
                {"say": "oh one nine nine."},
                {"say": "Yes, that is correct.", "overlap": 0.9, "expect": ["is that right"]},
                {"say": "Yes.", "expect": ["call you back"]},
            ],
            {},
        ),
        "T4 T5 S1 keys and speech, with half a number first": (
            "desk",
            [
                CALL_ME,
                {"say": "No."},
                {"press": "203", "overlap": 0.5, "listen": False},
                {"say": "Seven five seven.", "expect": ["take your time"]},
                {"pause": 0, "expect": ["rest of the number"]},
                {"press": "8899", "expect": ["is that right"]},
                {"press": "1", "expect": ["call you back"]},
            ],
            {},
        ),
        "S2 S3 S5 hello, hold on, and silence": (
            "formal",
            [
                {"say": "Hello? Are you there?", "expect": ["here"], "forbid": ["recorded"]},
                {"say": "Hold on, let me find my card.", "expect": ["take your time"]},
                {"pause": 4.5, "listen": False},
                {"say": "Who am I talking to?"},
                {"pause": 0, "expect": ["still there"]},
            ],
            {},
        ),
        "B2 talk that keeps interrupting": (
            "formal",
            [
                {"say": "Who won the football last night?"},
                {"say": "Did you see the film about whales?", "overlap": 0.5},
                {"say": "Will it snow in the mountains?", "overlap": 0.5},
                {"say": "Who wrote that song about Paris?", "overlap": 0.5, "expect": ["press"]},
            ],
            {},
        ),
        "T6 a short no over the question": (
            "formal",
            [UNKNOWN, {"say": "No.", "overlap": 3, "expect": ["anything else"]}],
            {},
        ),
        "T3 B5 a long story is one turn, with a murmur in it": (
            "formal",
            [
                *going_on(
                    "I moved into the building last spring, and ever since then I have been "
                    "meaning to ask about a few things, because nobody ever told me about the",
                    1.8,
                ),
                {"say": "bins. On what day is the rubbish collected?", "expect": ["tuesday"]},
            ],
            {},
        ),
        "T2 the 14th of": (
            "desk",
            [*going_on("It's the 14th of", 2), {"say": "March, 1990.", "expect": ["know|catch"]}],
            {},
        ),
        "T8 a draft does nothing until the turn is over": (
            "desk",
            [
                *going_on("Can I speak to a person, or", 1.5),
                {**RUBBISH, "forbid": ["put you through to someone now"]},
            ],
            {},
        ),
        "T1 T6 a hum just after no": (
            "desk",
            [UNKNOWN, *going_on("No.", 0.15), {"play": sounds / "hum.wav"}],
            {"gives_up_after": 5},
        ),
        "T6 B2 a cough starts nothing and ends nothing": (
            "desk",
            [
                {**cough, "listen": False},
                {"pause": 1.5, "listen": False},
                PARCELS,
                {**cough, "overlap": 0.8, "expect": ["ten days"]},
            ],
            {},
        ),
        "T7 a radio in the room": (
            "desk",
            [RUBBISH],
            {"noise": {"level": -24, "file": sounds / "radio.wav"}},
        ),
        "B1 B2 after yeah the agent resumes, on an echoing line": (
            "desk",
            [PARCELS, {"say": "Yeah.", "overlap": 0.8, "expect": ["ten days"]}],
            {"echo": {"level": -15, "delay": 0.3}},
        ),
        "B1 after okay but it does not": (
            "desk",
            [
                PARCELS,
                {"say": "Okay, but", "overlap": 0.8, "listen": False},
                {"pause": 1.5, "listen": False},
                {**RUBBISH, "forbid": ["ten days", "lobby"]},
            ],
            {},
        ),
        "B1 a notice plays to its end": (
            "formal",
            [{**RUBBISH, "overlap": 0.2, "expect": ["one month", "tuesday"]}],
            {},
        ),
        "B3 T9 an early reply is taken back, and the next pause is waited through": (
            "desk",
            [
                {"say": "When is the rent due?"},
                {"say": "And what is the fee for late rent?", "overlap": 0.1, "expect": ["25"]},
                *going_on("Where is the laundry room?", 0.4),
                {"say": "Is it in the basement?", "expect": ["basement"]},
            ],
            {"reply_ends_after": 1.5},
        ),
    }


@pytest.fixture(scope="module")
def sounds(tmp_path_factory, mouth):
    folder, time = tmp_path_factory.mktemp("sounds"), np.arange(4 * MODEL_RATE) / MODEL_RATE
    pitch = 2 * np.pi * np.cumsum(130 - 3 * time + 2 * np.sin(30 * time)) / MODEL_RATE
    burst = np.random.default_rng(0).normal(0, 0.2, 5000) * np.exp(-time[:5000] * 10)
    news = "The council met again today to discuss the new bridge, and the weather stays fine"
    made = {
        "hum": 0.08 * sum(np.sin(k * pitch) / k**2 for k in range(1, 10)),
        "cough": burst,
        "radio": mouth.say(news, "en_US-john-medium"),
    }
    for name, samples in made.items():
        soundfile.write(folder / f"{name}.wav", samples, MODEL_RATE)
    return folder


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def recordings(server, caller, sounds):
    lines = asyncio.Semaphore(AT_ONCE)

    async def call(agent, synthetic):
        async with lines, dialled_through_agi(server, agent) as (call_id, result):
            to = Connection(server.asterisk.audiosocket.address, call_id=call_id)
            recording = await synthetic.call(to)
            await result()
            return recording

    planned = scenarios(sounds)
    callers = [(agent, caller(*steps, **line)) for agent, steps, line in planned.values()]
    made = await asyncio.gather(*(call(*each) for each in callers))
    return dict(zip(planned, made, strict=True))


def spoke_over(recording, turn):
    return recording.phone.earpiece.bursts(turn.began, turn.ended, 0.3)


@pytest.mark.parametrize("name", list(scenarios(Path())))
async def test_scenario(name, recordings, ear):
    recording = recordings[name]
    for turn in recording.turns[1:]:
        assert_as_expected(turn, recording, ear, may_overlap="hum" in name or "murmur" in name)


def assert_as_expected(turn, recording, ear, may_overlap):
    if turn.steps[0].overlap is None and not may_overlap:
        assert not spoke_over(recording, turn), turn
    if turn.steps[-1].expect:
        scored = ear.score_turn(turn, recording.phone.earpiece)
        assert scored.right, scored


async def test_the_reply_to_no_is_heard_while_the_hum_goes_on(recordings, ear):
    recording = recordings["T1 T6 a hum just after no"]
    turn, earpiece = recording.turns[-1], recording.phone.earpiece
    heard = ear.sentences(earpiece.between(turn.began, turn.ended), earpiece.rate)
    assert "anything else" in str(heard).lower()


async def test_the_murmur_is_all_that_is_said_inside_the_story(recordings):
    recording = recordings["T3 B5 a long story is one turn, with a murmur in it"]
    ((began, ended),) = spoke_over(recording, recording.turns[-1])
    assert ended - began < 1  # its length, which no load changes


async def test_only_the_confirmed_numbers_are_stored(recordings, data_folder):
    with Store(data_folder) as store:
        records = list(store.records())
    assert sorted(each.memo.values["phone"] for each in records) == ["2037578899", "4125550199"]
    assert {(each.origin.caller_number, each.memo.state) for each in records} == {
        ("5550123", "complete")
    }


async def test_s4_a_stalled_engine_is_covered_and_the_answer_still_comes(converse, caplog):
    caplog.set_level("DEBUG", "bridge")
    searcher = worker_process("search")
    os.kill(searcher, signal.SIGSTOP)
    try:
        call = asyncio.create_task(converse({**RUBBISH, "expect": ["one moment", "tuesday"]}))
        await until(lambda: "One moment" in caplog.text)
    finally:
        os.kill(searcher, signal.SIGCONT)
    (turn,) = await call
    assert turn.right, turn
