"""Secret values and card numbers stay off the disk."""

import gzip
import json
import logging
import re

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from taped import BOOKING, RATE, Taped, with_secrets

from bridge import commands, logs
from bridge.audio.reel import Reel
from bridge.audio.tape import Tape
from bridge.records.calls import scribe
from bridge.records.calls.masking.mask import Mask, Secrecy
from bridge.records.calls.masking.numbers import runs

NAMES = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
CHECK = "I want to check a visit that you have booked."
REFERENCE = r"482 ?193|four eight two|one nine three|\[4\] \[8\]|\"key\": ?\"[48]\""
CARD = r"4539|1488|0343|6467|\[4\] \[5\]|\"key\": ?\"[459]\""


def texts(content):
    """Without times, in which any digits may turn up."""
    return re.sub(r'\d+\.\d+|"[0-9a-f]{16,}"', "", content)


def assert_never_written(call, pattern):
    call.written()
    assert not re.findall(pattern, texts(call.files.journal.read_text()), re.IGNORECASE)
    record = call.record()
    written = gzip.decompress(call.files.bundle.read_bytes()).decode()
    assert not re.findall(pattern, texts(written), re.IGNORECASE)
    return record


@st.composite
def dictated(draw, shortest, longest):
    digits = draw(st.text("0123456789", min_size=shortest, max_size=longest))
    said = [draw(st.sampled_from([each, NAMES[int(each)], f"[{each}]"])) for each in digits]
    breaks = st.sampled_from([" ", ", ", "-", ". ", ", um, "])
    return len(digits), "".join(each + draw(breaks) for each in said)


@settings(max_examples=100)
@given(number=dictated(13, 19))
def test_any_card_number_becomes_stand_ins_of_its_length(desk, number):
    length, said = number
    masked = Mask(Secrecy(desk)).text(f"My card is {said} thanks.")
    assert [run.digits for run in runs(masked, desk.language)] == ["7" * length]
    assert masked.startswith("My card is ")


@settings(max_examples=50)
@given(number=dictated(1, 12))
def test_shorter_numbers_are_left(desk, number):
    assert Mask(Secrecy(desk)).text(number[1]) == number[1]


@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("forty-five thirty nine, fourteen eighty eight", "45391488"),
        ("double five oh one triple 9", "5501999"),
        ("eight hundred five five five", "800555"),
        ("four hundred and twelve", "40012"),
    ],
)
def test_numbers_in_words_are_counted(english, words, digits):
    assert [run.digits for run in runs(words, english)] == [digits]


@pytest.mark.parametrize(
    "turns",
    [
        ["My card is 4539 1488 0343 6467, is the rent paid?"],
        ["It's 4539.", "1488.", "Hold on.", "0343.", "6467."],
        ["4539 1488 03", "43 6467"],
        ["The card starts 4539 1488 and after that comes 0343 6468."],
        ["It's 4539.", "1488."],
    ],
)
def test_a_card_number_is_masked_however_it_is_split(desk, tmp_path, turns):
    assert assert_never_written(Taped(desk, tmp_path, *turns), CARD)["masked"]


def test_a_keyed_card_number_is_masked(desk, tmp_path):
    call = Taped(desk, tmp_path)
    call.press("4539148813436467")
    call.reply()
    assert_never_written(call, CARD)


def test_a_phone_number_is_kept(desk, tmp_path):
    record = Taped(with_secrets(desk), tmp_path, *BOOKING).record()
    assert "412 555 0199" in record["turns"][0]["words"]
    assert not record["masked"]


@pytest.mark.parametrize(
    "turns",
    [
        [CHECK, "482 193", "Yes.", "412 555 0100", "Yes."],
        [CHECK, "Four eight two, one nine three.", "Yes.", "412 555 0100", "Yes."],
        [CHECK, "KEYS", "Yes.", "412 555 0100", "Yes."],
        BOOKING,
    ],
)
def test_a_secret_is_masked_and_the_call_still_replays(desk, tmp_path, turns, caplog):
    caplog.set_level(logging.DEBUG, "bridge")
    call = Taped(with_secrets(desk, "reference"), tmp_path)
    for words in turns:
        call.press("482193") if words == "KEYS" else call.say(words)
        call.reply()
    assert "four eight two" in " ".join(call.finished)
    record = assert_never_written(call, REFERENCE)
    assert "412 555 01" in json.dumps(record["turns"])
    assert "Recognised" in caplog.text
    assert not re.search(REFERENCE, texts(caplog.text))
    replayed = call.replayed(record)
    assert replayed.difference is None
    assert replayed.masked_from > 0


@pytest.mark.parametrize(
    ("secret", "turns", "pattern"),
    [
        ("reference", ["Is the rent on 482193?", CHECK, "482193", "Yes."], REFERENCE),
        ("reference", ["My reference is 482 193, when is the rent due?"], REFERENCE),
        ("name", BOOKING, "jones"),
        ("phone", BOOKING, "0199|one nine nine"),
        ("day", BOOKING, "tuesday|january|2027-01-05"),
    ],
)
def test_a_secret_given_in_passing_is_masked(desk, tmp_path, secret, turns, pattern):
    assert_never_written(Taped(with_secrets(desk, secret), tmp_path, *turns), pattern)


def test_both_channels_are_silent_for_a_secret_and_only_then(desk, tmp_path):
    turns = [CHECK, "482 193", "Yes.", "412 555 0100", "Yes.", *["When is the rent due?"] * 8]
    call = Taped(with_secrets(desk, "reference"), tmp_path, *turns, audio=True)
    call.written()
    while_live, _ = soundfile.read(call.files.recording)
    call.hang_up()
    request, secret, yes, phone, *_ = call.spoken
    for samples in (while_live, soundfile.read(call.files.recording)[0]):
        between = lambda start, end: samples[round(start * RATE) : round(end * RATE)]  # noqa: B023, E731
        assert not between(secret.start, yes.start).any()
        for span in (request, phone):
            assert (between(span.start + 0.1, span.end - 0.1) == [0.5, 0]).all()
        assert (between(0.2, 1) == [0, 0.25]).all()


def test_a_message_loses_a_card_number_but_not_its_phone_number(desk, tmp_path):
    turns = ["I want to report a problem.", "You charged 4539 1488 0343 6467 twice."]
    call = Taped(desk, tmp_path, *turns, "7", "Sam Jones", "Yes.", "412 555 0199", "Yes.")
    call.hang_up()
    memo = call.recorder.masked_memo(call.of_kind(commands.Store)[-1].memo)
    assert memo.values["problem"] == "You charged 7777 7777 7777 7777 twice."
    assert "412 555 0199" in memo.words
    assert not re.search(CARD, memo.words)
    hidden = [call.recorder.hides_sound(span.end) for span in call.spoken]
    assert hidden == [False, True, False, False, False, False, False]


def test_a_hidden_sound_is_silence_in_a_messages_audio():
    reel = Reel(tape := Tape(RATE))
    tape.append(np.full(6 * RATE, 0.5, np.float32))
    reel.add(commands.Span(1, 2))
    reel.add(commands.Span(4, 5))
    first, second = np.split(reel.since(0, lambda end: end == 2), 2)
    assert (set(first), set(second)) == ({0}, {0.5})


def test_log_lines_and_tracebacks_are_masked(desk, tmp_path, monkeypatch, capsys):
    call = Taped(with_secrets(desk, "reference"), tmp_path, CHECK, "482 193")
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.getLogger("bridge"), "level", logging.INFO)
    logs.configure(verbose=False)
    token = logs.witness.set(call.recorder)
    logging.getLogger("bridge").error("no %s", 482193, exc_info=ValueError("4539148803436467"))
    logs.witness.reset(token)
    assert capsys.readouterr().err.endswith("ERROR no 777777\nValueError: 7777777777777777\n")


def spoken_or_keyed(call, turns):
    for words in turns:
        call.press(words[1:]) if words.startswith("#") else call.say(words)
        call.reply()
    return [each["text"] for each in call.record()["timeline"] if each["who"] == "caller"]


@pytest.mark.parametrize(
    "turns",
    [
        ["My reference is 48.", "21 93."],
        ["I have my reference here.", "Hold on.", "482.", "193."],
        ["#482193", CHECK, "482193", "Yes."],
        [*BOOKING, "#482193"],
        [*BOOKING, "48.", "21.", "93."],
    ],
)
def test_a_secret_that_comes_unasked_and_in_pieces_is_masked(desk, tmp_path, turns):
    heard = spoken_or_keyed(Taped(desk, tmp_path), turns)
    assert not re.search("[1-689]", " ".join(each for each in heard if each not in BOOKING))


def test_a_secrets_name_alone_hides_nothing(desk, tmp_path):
    words = "Nobody came for my booking at three."
    call = Taped(desk, tmp_path, "I want to report a problem.", words, "12")
    assert not call.record()["masked"]
    assert not any(call.recorder.hides_sound(span.end) for span in call.spoken)


@pytest.mark.parametrize(
    ("turns", "phone"),
    [
        (["A leak.", "7", "Sam Jones", "Yes.", "Plus 49 151 2345 6789.", "Yes."], "+4915123456789"),
        (["A leak in apartment 214, 412 555 0199."], "4125550199"),
        (["A leak.", "7", "Sam Jones", "Yes.", "4539 1488 03", "43 6467"], "7777777777"),
    ],
)
def test_a_message_keeps_a_phone_number_that_is_no_card(desk, tmp_path, turns, phone):
    call = Taped(desk, tmp_path, "I want to report a problem.", *turns)
    assert call.record()["masked"] != phone.startswith("+")
    memo = call.recorder.masked_memo(call.of_kind(commands.Store)[-1].memo)
    assert memo.values["phone"] == phone


def test_speech_that_a_stop_left_unrecognised_is_silent(desk, tmp_path):
    call = Taped(desk, tmp_path, "When is the rent due?", audio=True)
    call.say("4539 1488 0343 6467", 4)
    call.recorder.finish()
    call.written()
    samples, _ = soundfile.read(call.files.recording)
    assert samples.any()
    assert not samples[round(call.spoken[-1].start * RATE) :].any()


@pytest.mark.parametrize("limit", [("LEAST_FREE_BYTES", 10**18), ("MOST_WAITING", -1)])
def test_hindsight_silences_a_recording_on_a_bad_disk(desk, tmp_path, monkeypatch, limit):
    turns = ["Is the rent on 482193?", *["When is the rent due?"] * 12, CHECK, "482193", "Yes."]
    call = Taped(desk, tmp_path, *turns[:-2], audio=True)
    call.written()
    middle = round((call.spoken[0].start + 0.5) * RATE)
    assert soundfile.read(call.files.recording)[0][middle].any()
    monkeypatch.setattr(scribe, *limit)
    for words in turns[-2:]:
        call.ask(words)
    call.hang_up()
    assert not soundfile.read(call.files.recording)[0][middle].any()
