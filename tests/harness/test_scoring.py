import numpy as np
import pytest

from bridge.audio import pcm
from bridge.harness.caller import CallerTurn
from bridge.harness.earpiece import Earpiece
from bridge.harness.scenario import Step
from bridge.harness.score import mentions

VOICE = "en_US-ljspeech-medium"


def deliver(earpiece, samples, at):
    for start in range(0, len(samples), 320):
        earpiece.receive(samples[start : start + 320], at + start / 16000)
    return at + len(samples) / 16000


def test_only_a_late_frame_in_mid_speech_is_a_dropout():
    earpiece, sound = Earpiece(16000), np.full(3200, 0.1, np.float32)
    ended = deliver(earpiece, sound, 0)
    ended = deliver(earpiece, sound, ended + 0.03)
    ended = deliver(earpiece, pcm.silence(0.2, 16000), ended)
    ended = deliver(earpiece, sound, ended + 0.3)
    assert earpiece.dropouts == 0
    deliver(earpiece, sound, ended + 0.1)
    assert earpiece.dropouts == 1


def test_audio_sent_in_one_burst_is_heard_in_real_time():
    earpiece = Earpiece(16000)
    for _ in range(50):
        earpiece.receive(np.full(320, 0.1, np.float32), 2.0)
    assert earpiece.bursts(0, 9, 0.1) == [(2.0, pytest.approx(3.0))]


@pytest.mark.parametrize("first", ["One moment.", "The office has a blue door."])
def test_the_gap_runs_to_the_clause_that_answers(mouth, ear, first):
    earpiece = Earpiece(16000)
    ended = deliver(earpiece, mouth.say(first, VOICE), 2.5)
    deliver(earpiece, mouth.say("The pet deposit is 200 dollars.", VOICE), ended + 0.5)
    turn = CallerTurn([Step(say="How much?", expect=("200",), forbid=("300",))], 1.0, 2.0)
    scored = ear.score_turn(turn, earpiece)
    assert scored.right
    assert scored.first_sound == pytest.approx(0.5, abs=0.05)
    assert scored.gap == pytest.approx(ended + 0.5 - 2.0, abs=0.08)


def test_a_filler_that_runs_into_the_answer_is_still_told_from_it(mouth, ear):
    run_together = mouth.say("One moment the pet deposit is 200 dollars", VOICE)
    filler, answer = ear.sentences(np.pad(run_together, 4000), 16000)
    assert "moment" in filler.text
    assert mentions(answer.text, "200", ear.language)


def test_no_reply_is_not_right_and_has_no_gap(ear):
    scored = ear.score_turn(CallerTurn([Step(say="Hi", expect=("x",))]), Earpiece(8000))
    assert (scored.right, scored.gap) == (False, None)


@pytest.mark.parametrize(
    ("heard", "fact", "found"),
    [
        ("It is $25.", "twenty-five dollars", True),
        ("For four hours.", "4", True),
        ("On the 1st of the month.", "first", True),
        ("It is 125 dollars.", "25", False),
        ("It is 45 dollars.", "40", False),
        ("On Tuesdays.", "monday|tuesday", True),
        ("Concatenate.", "cat", False),
    ],
)
def test_a_fact_is_found_however_it_is_written(english, heard, fact, found):
    assert mentions(heard, fact, english) is found
