"""Speaking while listening."""

from dataclasses import replace

import pytest
from world import RENT, RUBBISH, World

from bridge.commands import Outcome, Search

OFFER = "Would you like me to put you through to someone?"


def reply_under_way(call, seconds):
    """That long into the reply."""
    call.say("When is the rent due?")
    call.wait(0.25 + seconds)


@pytest.mark.parametrize(
    "sound", ["", "Mm-hm.", "Yeah.", "Okay, thank you.", "Gotcha.", "Okay, cool."]
)
def test_the_agent_pauses_at_any_sound_and_resumes_after_a_backchannel(call, sound):
    reply_under_way(call, 0.5)
    call.say(sound, seconds=0.4)
    assert call.paused
    call.wait(0.3)
    assert not call.paused
    call.let_finish()
    assert call.finished == [RENT]


@pytest.mark.parametrize("seconds", [0.3, 1.6])
def test_okay_but_drops_the_rest_even_with_a_breath_after_the_okay(call, seconds):
    reply_under_way(call, seconds)
    call.say("Okay.", seconds=0.3)
    call.wait(0.1)
    call.say("But", seconds=0.3)
    call.wait(2)
    assert call.ask("when is the rubbish collected?") == RUBBISH
    assert RENT not in call.finished


def test_an_interruption_drops_the_rest_and_history_holds_only_what_was_played(call):
    reply_under_way(call, 1.35)
    assert call.ask("Okay but when is the rubbish collected?") == RUBBISH
    assert [message.content for message in call.core.conversation.history] == [
        "When is the rent due?",
        "Rent is due on",
        "Okay but when is the rubbish collected?",
        RUBBISH,
    ]


@pytest.mark.parametrize(
    ("seconds", "words"), [(0.1, "For my second flat, I mean."), (2.2, "Actually, the late fee.")]
)
def test_words_that_go_on_with_the_turn_or_correct_it_are_joined_to_it(call, seconds, words):
    reply_under_way(call, seconds)
    call.ask(words)
    assert call.of_kind(Search)[-1].wordings[0] == f"When is the rent due? {words}"


def test_a_second_question_replaces_the_first_only_if_its_reply_had_begun(call):
    reply_under_way(call, 0.1)
    assert call.ask("When is the rubbish collected?") == RUBBISH
    reply_under_way(call, -0.05)
    assert call.ask("When is the rubbish collected?") == f"{RENT} {RUBBISH}"


def test_the_second_half_of_a_double_question_does_not_replace_the_first(call):
    reply_under_way(call, 0.1)
    assert call.ask("And when is the rubbish collected?") == f"{RENT} {RUBBISH}"


def test_no_reply_starts_while_the_caller_is_speaking(call):
    call.delays["Search"] = 0.9
    call.say("When is the rent due?")
    call.wait(0.5)
    began = call.now
    ended = call.say("Mm-hm.", seconds=2)
    call.let_finish()
    assert [text for at, text in call.started if began <= at <= ended] == []
    assert call.finished == [RENT]


@pytest.mark.parametrize(("before_its_end", "outcome"), [(0.9, None), (0.6, Outcome.TRANSFER)])
def test_yes_answers_a_question_only_over_its_very_end(call, before_its_end, outcome):
    call.say("Is there a gym?")
    while call.started[-1][1] != OFFER:
        call.wait(0.01)
    call.wait(3.0 - before_its_end)
    call.say("Yeah.", seconds=0.15)
    call.reply()
    assert (call.ending and call.ending.outcome) == outcome


def test_stop_stops(call):
    reply_under_way(call, 0.6)
    assert call.ask("Stop.") == "What would you like to know?"


def test_a_required_notice_plays_to_its_end_and_what_is_said_over_it_is_kept(desk):
    call = World(replace(desk, notice="This call is recorded. We keep the recording for a month."))
    call.wait(0.3)
    call.say("When is the rent due?")
    assert not call.paused
    call.reply()
    assert call.finished == ["This call is recorded.", "We keep the recording for a month.", RENT]


def test_when_background_talk_keeps_interrupting_the_agent_finishes_and_offers_the_keypad(call):
    for number in range(12):
        call.say(f"Would the weather on day {number} be fine?")
        call.wait(0.8)
    call.let_finish()
    assert set(call.finished) & set(call.agent.language.variants["offer_person"])
    assert any("press zero" in text for text in call.finished)


def test_a_brisk_caller_who_interrupts_every_answer_is_always_heard(call):
    for _ in range(6):
        reply_under_way(call, 0.5)
    assert call.ask("When is the rubbish collected?") == RUBBISH


def test_no_wait_over_the_goodbye_keeps_the_call(call):
    call.ask("Thank you.")
    call.say("No.")
    call.wait(0.5)
    assert call.ask("No, wait, when is the rent due?") == RENT


def test_what_is_said_while_the_agent_finishes_its_sentences_is_answered_afterwards(call):
    for number in range(4):
        call.say(f"Would the weather on day {number} be fine?")
        call.wait(0.8)
    call.ask("When is the rent due?")
    call.reply()
    assert call.finished[-1] == RENT
