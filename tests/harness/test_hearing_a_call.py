"""From constructed audio to a transcript, and from a recorded call to its turns."""

import numpy as np
import pytest
import soundfile

from bridge import shipped
from bridge.audio import pcm
from bridge.audio.music import read_music
from bridge.errors import ConfigError
from bridge.harness.heard import Utterance
from bridge.harness.recorded import RecordedCaller, out_of_step_at, turns_of
from bridge.harness.transcript import Transcriber

RATE, VOICE = 8000, "en_US-ljspeech-medium"


@pytest.fixture(scope="module")
def transcriber(ear):
    return Transcriber(ear)


def laid_out(seconds, sounds):
    track = pcm.silence(seconds, RATE)
    for at, sound in sounds.items():
        sound = pcm.resample(sound, pcm.MODEL_RATE, RATE)
        track[round(at * RATE) :][: len(sound)] += sound
    return track


def test_music_is_not_speech_and_a_sentence_said_twice_is_heard_twice(transcriber, mouth):
    answer = mouth.say("The pet deposit is 200 dollars.", VOICE)
    music = read_music(shipped.HOLD_MUSIC)[: 3 * pcm.MODEL_RATE]
    audio = laid_out(14, {0.5: mouth.say("One moment.", VOICE), 2: music, 5: answer, 9: answer})
    track = transcriber.track(audio, RATE, "agent")
    assert [each.start for each in track.sentences] == pytest.approx([0.5, 5, 9], abs=0.15)
    assert ["200" in each.text for each in track.sentences] == [False, True, True]
    assert track.sentences[-1].end == pytest.approx(9 + len(answer) / pcm.MODEL_RATE, abs=0.2)
    assert list(track.music) == [pytest.approx((2, 5), abs=0.15)]


SAID = [
    Utterance("caller", *each)
    for each in [(4, 5, "My name is"), (6, 7, "Sam."), (9, 9.4, "Yeah."), (13, 15, "Goodbye.")]
]
ORIGINAL = [(0.5, 3), (8, 12), (16, 17)]


def test_the_original_agent_divides_a_recording_into_turns(english):
    turns = turns_of(SAID, ORIGINAL, english)[1:]
    assert [(turn.began, turn.ended) for turn in turns] == [(4, 7), (9, 9.4), (13, 15)]
    assert [turn.last_step.aside for turn in turns] == [False, True, False]
    alone = turns_of(SAID, None, english)[1:]
    assert [(turn.began, turn.ended) for turn in alone] == [(4, 9.4), (13, 15)]


@pytest.mark.parametrize(
    ("speech", "ended", "at"),
    [
        (ORIGINAL, 20, None),
        ([(0.2, 2), (7.5, 11), (15.5, 16)], 20, None),
        ([(0.5, 5.5), (8, 12)], 20, 4),  # its greeting is longer
        ([(0.5, 3), (5.4, 7), (8, 12)], 20, 5.4),  # it cuts in
        ([(0.5, 3), (9.6, 12)], 20, 9),  # it has not begun when the caller says "yeah"
        ([(0.5, 3), (8, 11)], 11, 11),  # it hangs up
    ],
)
def test_the_point_where_a_recorded_caller_is_out_of_step(english, speech, ended, at):
    assert out_of_step_at(turns_of(SAID, ORIGINAL, english), ORIGINAL, speech, ended) == at


def test_a_stereo_file_has_the_caller_on_the_left(transcriber, mouth, tmp_path):
    caller = laid_out(6, {3: mouth.say("Where is the laundry room?", VOICE)})
    agent = laid_out(6, {0.5: mouth.say("How can I help?", VOICE)})
    soundfile.write(tmp_path / "call.wav", np.column_stack([caller, agent]), RATE)
    recorded = RecordedCaller(tmp_path / "call.wav", transcriber)
    assert recorded.out_of_step_at([(0.5, 2)], 9) is None
    assert recorded.out_of_step_at([], 9) == pytest.approx(3, abs=0.1)
    soundfile.write(tmp_path / "call.wav", np.column_stack([0 * caller, agent]), RATE)
    with pytest.raises(ConfigError, match="on the left"):
        RecordedCaller(tmp_path / "call.wav", transcriber)
