"""Long silences, the caller's and the agent's own."""

from dataclasses import replace

import pytest
from world import RENT, RUBBISH, World

from bridge.commands import Outcome, Search
from bridge.turns.settings import Switches


def test_an_unfinished_sentence_gets_reassurance_and_is_kept(call):
    assert call.ask("I want to know about the rent and") == "Take your time."
    assert call.ask("when it is due?") == RENT
    assert call.of_kind(Search)[-1].wordings[0].endswith("the rent and when it is due?")


def test_four_seconds_after_the_reassurance_what_was_heard_is_answered(call):
    call.ask("It is about the rent-")
    reassured = call.now
    assert call.reply() == RENT
    assert call.first_sound_after(reassured) == pytest.approx(4, abs=0.06)


def test_the_reassurance_is_dropped_when_the_caller_goes_on_over_it(call):
    call.say("It is about the")
    call.wait(4.1)
    call.ask("rent, when is it due?")
    assert call.finished == [RENT]


@pytest.mark.parametrize("call_back", [True, False])
def test_a_silent_caller_is_checked_on_twice_and_let_go_within_45_seconds(desk, call_back):
    call = World(replace(desk, call_back=call_back))
    call.wait(45)
    assert call.finished[2:4] == ["Are you still there?", "I can't hear you."]
    assert ("Would you like someone to call you back?" in call.finished) == call_back
    assert call.finished[-1] == "Goodbye."
    assert call.ending.outcome is Outcome.DONE


def test_a_caller_whom_we_cannot_hear_can_ask_for_a_call_back_by_key(call):
    while "Say yes, or press one." not in call.finished:
        call.wait(0.1)
    call.press("1")
    assert call.reply() == "What number should we call you on?"


@pytest.mark.parametrize("words", ["Hello? Hello?", "Can you hear me?", "Yes.", "Is rent due?"])
def test_any_sign_of_life_over_the_silent_goodbye_keeps_the_call(call, words):
    while "I'll hang up now." not in call.finished:
        call.wait(0.1)
    assert call.ask(words)
    assert not call.ending


def test_hold_on_buys_a_minute_without_check_ins(call):
    assert call.ask("Hold on, let me find my card.") == "Sure, take your time."
    call.say("Thanks.")
    call.wait(55)
    assert call.finished == ["Sure, take your time."]
    call.wait(10)
    assert call.finished[-1] == "Are you still there?"


def test_hello_gets_im_here_once_and_the_pending_question(call):
    assert call.ask("Hello.") == "How can I help?"
    call.ask("Is there a gym?")
    assert call.ask("Hello?") == "I'm here. Would you like me to put you through to someone?"
    assert call.ask("Hello?") == "Would you like me to put you through to someone?"
    call.ask("Yes.")
    assert call.ending.outcome is Outcome.TRANSFER


@pytest.mark.parametrize(("slow", "seconds"), [("Recognise", 3.2), ("Search", 2), ("Say", 2)])
def test_a_slow_reply_gets_one_filler_and_a_fast_one_none(call, slow, seconds):
    assert call.ask("When is the rubbish collected?") == RUBBISH
    call.delays[slow] = seconds
    assert call.ask("When is the rent due?") == f"One moment. {RENT}"


def test_with_the_watchdog_off_there_is_no_filler(desk):
    call = World(replace(desk, switches=Switches(watchdog=False)))
    call.let_finish()
    call.delays["Search"] = 3
    assert call.ask("When is the rent due?") == RENT


def test_what_the_voice_rendered_as_silence_is_rendered_again_in_its_place(call):
    call.silent_renderings = 1
    assert call.ask("Is there a gym?").startswith("Sorry, I don't know that. Would you like")
    assert not call.ending


def test_a_draft_that_stalls_in_mid_reply_gives_way_to_its_sources_with_no_filler(call):
    call.applied = True
    call.draft, call.seconds_a_token = f"{RENT} Rubbish {'and more ' * 100}", 0.04
    reply = call.ask("When is the rent due and when is the rubbish collected?")
    assert reply == f"{RENT} {RUBBISH}"
    assert call.started[-1][0] - call.started[-2][0] == pytest.approx(2.7 + 1)
