"""Deciding that the caller has finished. Here a turn's last mark stands for the model's answer."""

from dataclasses import replace

import pytest
from world import RENT, RUBBISH, World

from bridge.commands import Note, Recognise, Search
from bridge.turns.settings import Switches

MIN, MAX = 0.25, 4.0


def wait_after(call, words, **how):
    ended = call.say(words, **how)
    call.wait(5)
    return call.first_sound_after(ended)


def test_recognition_and_search_run_during_the_wait_and_nothing_is_said_before_its_end(call):
    ended = call.say("I need to know about the rent.")
    assert call.of_kind(Recognise)
    call.wait(0.6)
    assert call.of_kind(Search)
    assert not call.said_after(ended)
    assert call.reply() == RENT


def test_with_drafts_off_the_search_waits_for_the_turn_to_end(desk):
    call = World(replace(desk, switches=Switches(drafts=False)))
    call.let_finish()
    call.say("I need to know about the rent.")
    call.wait(0.6)
    assert not call.of_kind(Search)
    assert call.reply() == RENT


def test_the_less_likely_the_end_the_longer_the_wait(desk):
    waits = []
    for mark in "?.,-":
        call = World(desk)
        call.delays["Search"] = 0
        call.let_finish()
        waits.append(wait_after(call, f"It is about the rent{mark}"))
    assert waits == sorted(set(waits))
    assert (waits[0], waits[-1]) == pytest.approx((MIN, MAX))


@pytest.mark.parametrize("words", ["No.", "Yes.", "Yes, please-", "No, thanks.", "No. Hmm."])
def test_a_plain_yes_or_no_gets_the_minimum(call, words):
    assert wait_after(call, words) == pytest.approx(MIN)


@pytest.mark.parametrize(
    "words",
    ["It's the 14th of!", "About the rent and?", "No, um!", "Let me see!", "I was wondering!"],
)
def test_dangling_words_fillers_and_thinking_overrule_a_confident_model(call, words):
    assert wait_after(call, words) == pytest.approx(MAX)


def test_speech_during_the_wait_joins_the_turn_and_drops_the_draft(call):
    call.say("About the rent and")
    call.wait(2)
    assert call.ask("no, sorry, what about the parcels?").count("Parcels are kept") == 1
    assert call.of_kind(Search)[-1].wordings[0].startswith("About the rent and no, sorry")


def test_a_two_minute_monologue_is_one_turn_even_where_its_sentences_sound_final(call):
    began = call.now
    call.say("Let me explain,", seconds=4.5)
    for number in range(24):
        call.wait(0.9)
        call.say(f"This is part {number}!", seconds=4)
    assert not call.said_after(began)
    assert call.ask("So when is the rubbish collected?") == RUBBISH
    assert max(sum(span.seconds for span in job.spans) for job in call.of_kind(Recognise)) <= 7


def test_a_cough_during_the_wait_does_not_move_the_clock(desk, call):
    undisturbed = World(desk)
    undisturbed.let_finish()
    ended = call.say("I need to know about the rent.")
    call.wait(0.2)
    call.say("", seconds=0.2)
    call.wait(2)
    expected = wait_after(undisturbed, "I need to know about the rent.")
    assert call.first_sound_after(ended) == pytest.approx(expected)


@pytest.mark.parametrize("after", [0, 0.3])
def test_a_long_hum_after_no_holds_nothing_up(call, after):
    call.ask("Is there a gym?")
    ended = call.say("No.", seconds=0.15)
    call.wait(after)
    call.hum(2.5)
    assert call.first_sound_after(ended) <= 0.26 + 1e-6
    assert call.finished[-1] == "Is there anything else?"


def test_a_sound_without_words_starts_no_turn_and_does_not_put_off_the_check_in(call):
    quiet_since = call.now
    call.say("")
    call.say("Uh.")
    call.wait(8)
    assert call.finished == ["Are you still there?"]
    assert call.first_sound_after(quiet_since) == pytest.approx(8, abs=0.06)


def test_noise_that_never_stops_cannot_hold_a_turn_open_or_keep_the_call_for_ever(call):
    call.say("When is the rent due?")
    for _ in range(10):
        call.say("", seconds=12)
    assert RENT in call.finished
    assert call.ending.cause == "the caller stayed silent"


def test_talk_that_never_stops_gets_a_whole_reply_in_the_end(call):
    began = call.now
    for number in range(15):
        call.say(f"rent number {number} and", seconds=12)
    assert call.first_sound_after(began) < 170
    assert RENT in call.finished


def test_noise_that_has_stopped_does_not_cost_the_caller_the_floor(call):
    call.say("", seconds=7)
    call.wait(17)
    began = call.now
    ended = call.say("When is the rent due?", seconds=11)
    call.wait(5)
    assert [text for at, text in call.started if began < at < ended] == []
    assert call.finished[-1] == RENT


def test_after_a_cut_in_this_callers_waits_are_longer(call):
    before = wait_after(call, "When is the rubbish collected?")
    call.say("When is the rent due?")
    call.wait(0.6)
    call.ask("For my second flat, I mean.")
    assert wait_after(call, "When is the rubbish collected?") >= before + 0.25
    assert wait_after(call, "No.") == pytest.approx(MIN)


@pytest.mark.parametrize(
    ("mode", "said", "logged"), [("off", 0, 0), ("shadow", 0, 1), ("on", 1, 0)]
)
def test_the_murmur_comes_only_inside_a_long_turn(desk, mode, said, logged):
    call = World(replace(desk, switches=Switches(murmur=mode)))
    call.let_finish()
    for words, seconds in (
        ("Well,", 1),
        ("it all began last week,", 6),
        ("and then it went on,", 1),
    ):
        call.say(words, seconds)
        call.wait(1.5)
    call.say("so when is the rent due?", seconds=7)
    assert call.reply() == RENT
    assert (call.finished.count("Uh-huh."), len(call.of_kind(Note))) == (said, logged)
