"""Real Whisper, on a synthetic voice."""

from dataclasses import replace

import numpy as np
import pytest

from bridge.config import Config
from bridge.engines import whisper
from bridge.engines.mending import terms_of
from bridge.engines.models.store import locate_weights
from bridge.engines.recogniser import Recogniser
from bridge.engines.soundalike import SoundAlikes
from bridge.values.expected import Expected, Kind


@pytest.fixture(scope="module")
def model():
    return locate_weights(Config().models, "whisper")


@pytest.fixture(scope="module")
def speech(mouth):
    return np.pad(mouth.say("Where can my visitors park their car?", "en_US-kristin-medium"), 4000)


def test_plain_speech_takes_the_short_window(model, speech):
    decode = whisper.Whisper(model, 2, 10).transcribe(speech, 16000, "en", "Hello.")
    assert decode.window == 10
    assert "visitors" in decode.text
    assert decode.fit(decode.text) > decode.fit("Where can my sisters bake their cake?") + 10


def test_a_model_that_has_not_been_measured_gets_the_full_window(model, speech):
    assert whisper.Whisper(model, 2, None).transcribe(speech, 16000, "en", "Hello.").window == 30


def test_past_the_cliff_the_guard_decodes_again_with_the_full_window(model, mouth, monkeypatch):
    monkeypatch.setattr(whisper, "_SILENCE_AFTER_SECONDS", 0)
    cramped = whisper.Whisper(model, 2, 0.1)
    sounds = (mouth.say(f"Is room {number} open?", "en_US-ljspeech-medium") for number in range(50))
    decodes = (cramped.transcribe(sound, 16000, "en", "Hello.") for sound in sounds)
    for decode in decodes:
        assert not decode.looped
        if decode.window == 30:
            break
    assert decode.window == 30
    assert "open" in decode.text.lower()


def test_hiss_hum_and_clicks_have_no_words(desk):
    recogniser, time = Recogniser(Config().models, 2, [desk]), np.arange(16000) / 16000
    hiss = np.random.default_rng(0).normal(0, 0.05, len(time))
    for sound in (hiss, 0.2 * np.sin(2 * np.pi * 100 * time), 0.5 * (time % 0.25 < 0.001)):
        assert recogniser.recognise("desk", sound.astype(np.float32), 16000).text == ""


def test_like_sounding_words_are_offered_but_never_for_a_day_or_a_number(english):
    alikes = SoundAlikes({"laundry", "key", "due", "sundry"}, {"sunday", "two"}, english.sounds)

    def offers(text):
        return [swap.applied_to(text) for swap in alikes.swaps(text)]

    assert offers("Where's the lawn tree?")[0] == "Where's the laundry?"
    assert offers("Keep cost?") == ["Key cost?"]
    assert offers("Sunday at two, or 2") == []
    assert offers("My keys") == []


VOCABULARY = {"Siobhan Keane": "Shivawn Keen", "AquaTherm": "", "Mill Road": "", "IT": ""}


@pytest.mark.parametrize(
    ("heard", "mended"),
    [
        ("Shivon, please.", "Siobhan, please."),
        ("Is it chivon keen's desk?", "Is it Siobhan Keane's desk?"),
        ("aqua therm broke", "AquaTherm broke"),
        ("at 4 mill road", "at 4 Mill Road"),
        ("Is it down the road?", None),
        ("S-H-I-V-O-N, shivon@keen.com", None),
    ],
)
def test_a_term_is_offered_by_its_sound_and_with_its_capitals(english, heard, mended):
    swaps = terms_of(VOCABULARY, english).swaps(heard)
    assert (swaps[0].applied_to(heard) if swaps else None) == mended


def test_a_term_is_heard_in_a_short_turn_and_in_an_answer(desk, mouth):
    # So many come first that Whisper's context has no room for it.
    others = {f"Zone {number}": "zone" for number in range(50)}
    recogniser = Recogniser(
        Config().models, 2, [replace(desk, vocabulary=others | VOCABULARY | {"Kevin Welsh": ""})]
    )
    for said, expected, wanted in (
        ("Shivawn, please.", None, "Siobhan"),
        ("It's Shivawn Keen.", Expected(Kind.NAME), "Siobhan Keane"),
        ("My name is Kevin Walsh.", None, "Kevin Walsh"),
    ):
        sound = np.pad(mouth.say(said, "en_US-ljspeech-medium"), 4000)
        assert wanted in recogniser.recognise("desk", sound, 16000, expected).text
