"""The shipped model, through the real listener and Whisper, on a voice it was not trained on."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

from bridge.audio import pcm
from bridge.audio.prosody import prosody
from bridge.config import Config
from bridge.errors import ConfigError
from bridge.harness.corpus import RATE, read_pauses
from bridge.harness.replay import Replay
from bridge.harness.turntaking import score
from bridge.turns.endpoint import Endpoint
from bridge.turns.question import Question
from bridge.values.expected import Expected, Kind

OPEN = Question("How can I help?")


@pytest.fixture(scope="module")
def spoken(mouth):
    return lambda text: pcm.resample(mouth.say(text, "en_US-bryce-medium"), 16000, RATE)


@pytest.fixture(scope="module")
def replay(desk):
    return Replay(Config(), desk, threads=2)


@pytest.mark.parametrize(
    ("whole", "part"),
    [
        ("What time does the office close on Friday?", "I was hoping that you could"),
        ("I would like to know the price of a parking permit.", "I would like to book"),
    ],
)
def test_half_a_sentence_gets_a_longer_wait_with_or_without_the_probe(
    desk, replay, spoken, whole, part
):
    moments = [replay.moment(spoken(text), None) for text in (whole, part)]
    unprobed = [replace(each, cues=replace(each.cues, encoder=None)) for each in moments]
    for pair in (moments, unprobed):
        done, thinking = (Endpoint(desk).judge(each, OPEN) for each in pair)
        assert done.wait == desk.timing.min_wait
        assert thinking.wait >= 1


def test_the_same_words_are_read_against_the_question(desk, replay, spoken):
    moment = replay.moment(spoken("Four people."), None)
    fitting, odd = (
        Endpoint(desk).probability(moment, Question(text))
        for text in ("How many people will there be?", OPEN.text)
    )
    assert fitting > odd


def test_a_day_and_month_are_whole_unless_a_date_of_birth_was_asked_for(desk, replay, spoken):
    day, birth = (Expected(Kind.DATE, with_year=with_year) for with_year in (False, True))
    moment = replay.moment(spoken("The fourteenth of March."), birth)
    waits = [Endpoint(desk).judge(moment, Question("When?", each)).wait for each in (day, birth)]
    assert waits == [desk.timing.min_wait, desk.timing.max_wait]


@pytest.mark.parametrize(("word", "value"), [("Yes.", "yes"), ("Yeah.", "yes"), ("No.", "no")])
def test_one_word_answers(desk, replay, spoken, word, value):
    question = Question("Is that right?", Expected(Kind.YES_NO))
    moment = replay.moment(spoken(word), question.expected)
    assert question.value_in(moment.words, desk.language).value == value


def test_prosody_tells_a_fall_from_a_rise_and_a_held_sound_from_a_short_one():
    def voice(last_hertz, seconds=1.0):
        pitch = np.r_[np.full(4000, 150), np.linspace(150, last_hertz, round(seconds * RATE / 4))]
        phase = 2 * np.pi * np.cumsum(pitch) / RATE
        return sum(np.sin(k * phase) / k for k in range(1, 6)).astype(np.float32) / 10

    falling, level, rising = (prosody(voice(hertz), RATE) for hertz in (100, 150, 220))
    assert falling.pitch_slope < -2 < level.pitch_slope < 2 < rising.pitch_slope
    assert level.drawn_out_seconds > 0.5


def test_the_score_is_as_defined():
    result = score([0.1, 0.55, 0.99, 1.0, 2.0], [True, True, False, False, False])
    assert result == (3, 2, 0.3333, 0.6667, 400, 400)


@pytest.fixture
def corpus(tmp_path, spoken):
    first, second = spoken("Nine four one,"), spoken("oh seven.")
    clip = np.concatenate([first, pcm.silence(0.4, RATE), second])
    soundfile.write(tmp_path / "a.wav", clip, RATE, subtype="ULAW")
    (tmp_path / "speech.tsv").write_text("file\tkind\tprompt\na.wav\tzip\tWhat is your zip code?\n")
    rows = f"a.wav\t{len(first) / RATE}\thold\na.wav\t{len(clip) / RATE}\tend\n"
    (tmp_path / "pauses.tsv").write_text(f"file\tspeech_ends_s\tlabel\n{rows}")
    return tmp_path


def test_the_benchmark_command(corpus):
    command = [Path(sys.executable).with_name("turnbridge"), "bench", "turns", "--corpus", corpus]
    result = json.loads(subprocess.check_output([*command, "--json"]))
    for figures in (result, result["by_kind"]["zip"]):
        keys = ("cutoff_rate", "cutoff_rate_2s", "mean_wait_ms")
        assert [figures[key] for key in keys] == [0, 0, 250]
    assert result["curves"]["fixed_timer"][0]["cutoff_rate"] == 1


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("b.wav\t1\tend", "line 4: b.wav is not in speech.tsv"),
        ("a.wav\tsoon\tend", "line 4: expected seconds"),
        ("a.wav\t1\tmaybe", "line 4: expected the label hold or end"),
    ],
)
def test_a_mistake_in_a_corpus_names_its_line(corpus, row, complaint):
    with (corpus / "pauses.tsv").open("a") as file:
        file.write(row)
    with pytest.raises(ConfigError, match=complaint):
        read_pauses(corpus)
