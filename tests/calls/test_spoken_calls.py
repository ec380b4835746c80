"""A synthetic caller, judged on the audio that reaches it."""

import asyncio
import os
import signal
from contextlib import aclosing

import pytest
import soundfile
from peers import dialled_through_agi, until, worker_process

from bridge.commands import Message, Search, Write
from bridge.config import Config, Listen
from bridge.events import Wrote
from bridge.harness.phone import Connection
from bridge.pbx.asterisk.adapter import Asterisk

pytestmark = pytest.mark.asyncio(loop_scope="session")

RUBBISH = {"say": "On what day is the rubbish collected?", "expect": ["tuesday"]}


def assert_right(turns):
    assert [turn for turn in turns if not turn.right or turn.cut_in] == []


async def test_a_whole_call_with_quoted_written_and_declined_replies(converse, caplog):
    turns = await converse(
        {"say": "How much is the pet deposit?", "expect": ["200"]},
        {
            "say": "Can I collect a key on Saturday?",
            "expect": ["closed", "identification"],
        },
        {"say": "Is there a swimming pool in the building?", "expect": ["don't know"]},
        {"say": "That is all, thank you, goodbye.", "expect": ["goodbye|bye"]},
        reply_ends_after=2.5,
    )
    assert [turn.right for turn in turns] == [True] * 4, turns
    assert "ended, done: the caller said goodbye" in caplog.text
    assert "deposit" not in caplog.text


async def test_four_calls_at_once_on_wideband_noisy_quiet_and_echoing_lines(server, converse):
    wideband = Connection(server.asterisk.audiosocket.address, "slin16")
    calls = await asyncio.gather(
        converse(RUBBISH, to=wideband),
        converse(RUBBISH, noise={"level": -20}),
        converse(RUBBISH, level=-20),
        converse(RUBBISH, echo={"level": -15, "delay": 0.3}),
    )
    for turns in calls:
        assert_right(turns)


async def test_a_listener_set_to_ulaw_hears_a_recording_and_refuses_linear(
    server, converse, mouth, tmp_path, caplog
):
    soundfile.write(tmp_path / "q.wav", mouth.say(RUBBISH["say"], "en_US-ljspeech-medium"), 16000)
    listener = Asterisk(Config(listen=Listen(audiosocket_port=0, codec="ulaw")), server.switchboard)
    async with aclosing(listener.audiosocket) as port, aclosing(listener.agi):
        port.claim()
        await port.open()
        heard, _ = await asyncio.gather(
            converse(
                {"play": tmp_path / "q.wav", "expect": ["tuesday"]},
                to=Connection(port.address, "ulaw"),
            ),
            converse(RUBBISH, to=Connection(port.address, "slin")),
        )
    assert_right(heard)
    assert (
        caplog.text.count("16000 bytes a second, which is 8 kHz slin, but listen.codec is ulaw")
        == 1
    )


async def test_ulaw_on_a_linear_listener_is_refused_with_the_fix(server, converse, caplog):
    to = Connection(server.asterisk.audiosocket.address, "ulaw")
    (turn,) = await converse({"pause": 0, "overlap": 0, "expect": ["technical problem"]}, to=to)
    assert turn.right, turn
    assert caplog.text.count("write Dial(AudioSocket/HOST:PORT/UUID/c(slin),,g)") == 1


async def test_asking_for_a_person_is_announced_and_handed_to_the_dialplan(server, converse):
    async with dialled_through_agi(server, "desk") as (call_id, result):
        turns = await converse(
            {"say": "Can I speak to a real person?", "expect": ["put you through"]},
            to=Connection(server.asterisk.audiosocket.address, call_id=call_id),
        )
        assert await result() == "transfer"
    assert_right(turns)


async def test_the_llm_writes_from_the_facts_and_switches_between_agents(server):
    turn = """Caller: When does the gate close and how much is a locker?
Facts: The gate closes at 11 pm. A locker costs 3 dollars."""
    for name in ("desk", "impatient", "desk"):
        told = []
        await server.switchboard.services.engines.think(
            server.switchboard.agents[name], Write(1, (Message("user", turn),)), told.append
        )
        pieces = [event.text for event in told if isinstance(event, Wrote)]
        assert len(pieces) > 5
        assert "11 pm" in "".join(pieces)
        assert "3 dollars" in "".join(pieces)


async def test_a_question_asked_during_the_music_is_answered_after_the_first(
    server, caller, ear, monkeypatch
):
    engines = server.switchboard.services.engines
    think, both_begun = engines.think, asyncio.Barrier(2)

    async def only_once_both_are_asked(agent, work, tell):
        if isinstance(work, Search) and not work.deep:
            await both_begun.wait()
            await asyncio.sleep(1)
        await think(agent, work, tell)

    monkeypatch.setattr(engines, "think", only_once_both_are_asked)
    steps = {"say": "How much is the pet deposit?"}, RUBBISH | {"overlap": 3}
    synthetic = await asyncio.to_thread(caller, *steps)
    recording = await synthetic.call(Connection(server.asterisk.audiosocket.address))
    held = recording.turns[-1]
    assert recording.phone.earpiece.bursts(held.began, held.ended, 0), "no music"
    (turn,) = await asyncio.to_thread(ear.score, recording, first_turn=2)
    assert 0 <= turn.heard.find("200") < turn.heard.find("Tuesday"), turn


async def test_slower_please_makes_the_same_reply_longer(server, caller):
    synthetic = await asyncio.to_thread(caller, RUBBISH, {"say": "Could you speak more slowly?"})
    recording = await synthetic.call(Connection(server.asterisk.audiosocket.address))
    usual, slower = (
        recording.phone.earpiece.bursts(turn.ended, turn.listened_until, 0.3)[-1]
        for turn in recording.turns[1:]
    )
    assert 1.05 < (slower[1] - slower[0]) / (usual[1] - usual[0]) < 1.5


async def test_a_worker_killed_in_mid_call_is_replaced_and_the_caller_is_answered(converse, caplog):
    call = asyncio.create_task(converse(RUBBISH))
    await until(lambda: "answered by" in caplog.text)
    os.kill(worker_process("whisper"), signal.SIGKILL)
    assert_right(await call)
    assert "restarting the whisper engine" in caplog.text
