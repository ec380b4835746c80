"""What a record holds, and that it replays."""

import base64
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from google.protobuf.json_format import ParseDict
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData
from taped import BOOKING, Taped, with_secrets

from bridge import events, shipped
from bridge.agent_folder import configured_agent, load_agent
from bridge.audio.prosody import Prosody
from bridge.config import Config
from bridge.records.calls import bundle, drawing, journal
from bridge.records.calls.steps import decode, decode_step, encode
from bridge.turns.cues import Cues, NextToken

RENT = "When is the rent due?"
FOUND = ["482193", "Yes.", "412 555 0199", "Yes."]


@pytest.mark.parametrize(
    ("name", "turns"),
    [
        ("desk", BOOKING),
        ("desk", ["I want to report a problem.", "A leak.", "7", "Sam Jones", "Yes."]),
        ("desk", ["I want to check a visit that you have booked.", *FOUND]),
        ("desk", ["I want to change a visit.", *FOUND, "Wednesday at two.", "Yes."]),
        ("desk", ["I want to cancel a visit.", *FOUND, "Yes."]),
        ("desk", [RENT, "How are you?", "I smell gas!"]),
        ("after-hours", ["The shelves are the wrong size.", "Sam Jones", "Yes.", "412 555 0199"]),
        ("receptionist", ["Can I speak to Tom Becker about my stairs?"]),
    ],
)
def test_a_call_replays_exactly_and_its_stages_add_up(name, turns, tmp_path):
    call = Taped(with_secrets(load_agent(name, shipped.AGENTS / name)), tmp_path, *turns)
    record = call.record()
    steps = [decode_step(each) for each in record["steps"]]
    assert [(s.at, s.event, list(s.commands)) for s in steps] == call.core.log
    replayed = call.replayed(record)
    assert (replayed.difference, replayed.masked_from) == (None, None)
    assert [turn["words"] for turn in record["turns"]] == turns
    for turn, spoken in zip(record["turns"], call.spoken, strict=True):
        assert sum(turn["stages_ms"].values()) == turn["gap_ms"]
        assert "other" not in turn["stages_ms"]
        first = turn["filler_ms"] or turn["gap_ms"]
        assert first == pytest.approx(1000 * call.first_sound_after(spoken.end), abs=1)


def test_a_caller_who_comes_back_has_one_record(tmp_path):
    agent = load_agent("receptionist", shipped.AGENTS / "receptionist")
    call = Taped(agent, tmp_path, "I'd like to speak to sales.", "A quote.")
    for _ in range(2):  # each of the team is rung
        call.come_back()
        call.let_finish()
    call.ask("No, thanks.")
    record = call.record()
    assert len(record["turns"]) == 3
    assert call.replayed(record).difference is None


def test_a_filler_is_not_the_answer(desk, tmp_path):
    call = Taped(desk, tmp_path)
    call.delays["Search"] = 3
    call.ask(RENT)
    [turn] = call.record()["turns"]
    assert turn["stages_ms"] == {"pause": 100, "recognition": 150, "search": 3000}
    assert turn["filler_ms"] < 1500


def test_an_interruption_shows_where_the_agent_was_cut_off(desk, tmp_path):
    call = Taped(desk, tmp_path)
    call.say(RENT)
    call.wait(1.9)
    call.ask("What day is the rubbish collected?")
    shown = "\n".join(drawing.drawn(call.record()))
    assert 'CUT OFF after "Rent is due on the"' in shown
    assert "- overlap: interruption" in shown
    assert "- finished? 0.99, so wait" in shown
    assert "350 ms = pause 100 + recognition 150 + search 100" in shown


def test_other_timing_first_differs_where_the_turn_ends(desk, tmp_path):
    call = Taped(desk, tmp_path, RENT)
    slower = desk.timing.model_copy(update={"min_wait": 1.0})
    difference = call.replayed(call.record(), timing=slower).difference
    assert difference.at == pytest.approx(call.spoken[0].end + 0.25)
    assert [each["type"] for each in difference.recorded] == ["Decide", "ResumePlayback"]
    assert [each["type"] for each in difference.replayed] == ["Decide"]


def test_spans_are_otlp_without_the_callers_words(desk, tmp_path):
    text = json.dumps(Taped(desk, tmp_path, RENT).record()["spans"])
    # OTLP/JSON has ids in hex, where protobuf's own JSON has base64.
    in_base64 = re.sub(
        r'(?<=Id": ")\w+', lambda m: base64.b64encode(bytes.fromhex(m[0])).decode(), text
    )
    spans = ParseDict(json.loads(in_base64), TracesData()).resource_spans[0].scope_spans[0].spans
    named = {span.name: span for span in spans}
    assert named["search"].parent_span_id == named["turn"].span_id
    assert named["turn"].end_time_unix_nano - named["turn"].start_time_unix_nano == pytest.approx(
        350e6
    )
    assert {(len(span.trace_id), len(span.span_id)) for span in spans} == {(16, 8)}
    assert not re.search(r"\brent\b|Sam", text, re.IGNORECASE)


def test_the_encoders_states_survive():
    states = np.random.default_rng(0).standard_normal(2560).astype(np.float16)
    cues = Cues(NextToken(*[-0.1] * 8), Prosody(*np.ones(10, np.float32)), states)
    written = json.dumps(encode(events.Recognised(1, events.Transcript("Hi", cues=cues))))
    again = decode(json.loads(written)).transcript.cues
    assert (again.encoder == states).all()
    assert (again.next_token.stop, again.prosody.pitch) == (-0.1, 1.0)


def test_version_1_always_opens():
    record = bundle.read(Path(__file__).with_name("version_1.json.gz"))
    assert decode_step(record["steps"][0]).event == events.CallStarted()
    assert len([decode_step(each) for each in record["steps"]]) == len(record["steps"])
    assert bundle.summary(record)["turns"] == 6
    assert '"A dripping tap."' in "\n".join(drawing.drawn(record))


def test_callers_are_told_of_a_recording(desk):
    config = Config.model_validate({"records": {"audio": True}})
    assert configured_agent("desk", config).notice == "This call is recorded."
    assert (
        replace(desk, notice="We tape calls.").telling_of_the_recording().notice == "We tape calls."
    )


def test_a_slightly_shorter_wait_is_a_difference(desk, tmp_path):
    call = Taped(desk, tmp_path, "When is the rent due.")  # it waits 1.07 s
    sooner = desk.timing.model_copy(update={"max_wait": 0.9})
    assert call.replayed(call.record(), timing=sooner).difference


def test_a_journal_with_a_masked_date_replays(desk, tmp_path):
    call = Taped(desk, tmp_path, "I want to check a visit that you have booked.", *FOUND)
    call.written()
    record = journal.read(call.files.journal)
    assert "2027-01-05" not in json.dumps(record)
    assert call.replayed(record).masked_from


def test_a_late_timer_is_no_difference(desk, tmp_path):
    call = Taped(desk, tmp_path)
    call.say("When is the rent due.")
    call.wait(0.5)
    call.now = call.core.deadline + 0.4
    call.send(events.TimePassed())
    call.reply()
    assert call.replayed(call.record()).difference is None
