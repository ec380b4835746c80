"""Dictating a value: the call-back request."""

from dataclasses import replace

import pytest
from world import World

from bridge.commands import Outcome
from bridge.events import KeyPressed
from bridge.turns.settings import Switches

ASK = "What number should we call you on?"
READ_BACK = "I have four one two, five five five, zero one nine nine. Is that right?"
THANKS = "Thank you. Someone will call you back. Is there anything else?"
NUMBER = "4125550199"


@pytest.fixture
def asked(call):
    assert call.ask("Could someone call me back?") == ASK
    return call


@pytest.fixture
def read_back(asked):
    assert asked.ask("412-555-0199.") == READ_BACK
    return asked


def test_gaps_of_three_seconds_are_waited_through_and_the_last_digit_is_answered_at_once(asked):
    began = asked.now
    for group in ("412!", "double five five!"):
        asked.say(group)
        asked.wait(3)
    assert not asked.said_after(began)
    ended = asked.say("oh one ninety-nine,")
    assert asked.reply() == READ_BACK
    assert asked.first_sound_after(ended) == pytest.approx(0.25)
    assert not asked.stored
    assert asked.ask("Yes.") == THANKS
    assert asked.stored == [NUMBER]


def test_with_dictation_off_the_model_alone_decides(desk):
    call = World(replace(desk, switches=Switches(dictation=False)))
    call.let_finish()
    call.ask("Call me back.")
    ended = call.say("412!")
    call.wait(1)
    assert call.first_sound_after(ended) == pytest.approx(0.25)


def test_where_several_lengths_are_possible_the_model_decides(asked):
    began = asked.now
    asked.say("412 555 0,")
    asked.wait(3)
    assert not asked.said_after(began)
    assert asked.ask("199.") == READ_BACK


def test_digits_that_come_after_an_early_read_back_are_joined_on(asked):
    for delay in (0.5, 2.5):
        asked.say("412 555 0!")
        asked.wait(delay)
        assert asked.ask("199.") == READ_BACK
        asked.ask("No.")


def test_yes_to_the_read_back_is_not_slowed_by_the_number_in_it(read_back):
    ended = read_back.say("That's right,")
    assert read_back.reply() == THANKS
    assert read_back.first_sound_after(ended) < 0.3


def test_keys_and_speech_make_one_value_and_the_key_that_stops_the_prompt_counts_once(call):
    call.say("Please call me back!")
    call.wait(0.5)
    call.press("412")
    call.say("five five five")
    call.press("0199")
    assert call.reply() == READ_BACK
    assert ASK not in call.finished
    call.press("1")
    assert call.reply() == THANKS
    assert call.stored == [NUMBER]


def test_seven_keys_wait_for_more_unless_pound_ends_them(asked):
    asked.press("5550199")
    pressed = asked.now
    asked.wait(3)
    assert not asked.said_after(pressed)
    asked.press("#")
    asked.wait(0.3)
    assert asked.said_after(pressed) == ["I have five five five, zero one nine nine."]


def test_half_a_number_gets_reassurance_and_then_a_question_for_the_rest(asked):
    assert asked.ask("412 555.") == "Take your time."
    assert "rest of the number" in asked.reply()
    assert asked.ask("0199.") == READ_BACK


def test_hold_on_in_mid_number_keeps_the_digits(asked):
    assert asked.ask("It's 412, hold on.") == "Sure, take your time."
    asked.wait(30)
    assert asked.ask("555 0199.") == READ_BACK


@pytest.mark.parametrize("words", ["Yes.", "That's right.", "Yes, that's the one."])
def test_an_interrupted_read_back_is_not_consent(asked, words):
    asked.say("412-555-0199.")
    asked.wait(2.2)
    asked.ask(words)
    assert not asked.stored
    assert asked.finished[-1] == "Is that right?"


def test_a_key_over_the_read_back_is_not_consent(asked):
    asked.say("412-555-0199.")
    asked.wait(1)
    asked.press("1")
    asked.reply()
    assert not asked.stored


def test_yes_to_a_check_in_is_not_consent_but_brings_the_read_back_again(read_back):
    read_back.wait(10)
    assert read_back.finished[-1] == "Are you still there?"
    assert read_back.ask("Yes.") == READ_BACK
    assert not read_back.stored


def test_yes_after_hold_on_is_not_consent(read_back):
    read_back.ask("Hold on.")
    assert read_back.ask("Yes.") == READ_BACK
    assert not read_back.stored


def test_a_correction_is_read_back_in_its_turn(read_back):
    assert "zero one nine eight" in read_back.ask("No, it's 412 555 0198.")
    read_back.ask("Yes.")
    assert read_back.stored == ["4125550198"]


def test_a_yes_in_two_breaths_stores_once(read_back):
    read_back.say("Yes.")
    read_back.wait(0.4)
    read_back.ask("That's right.")
    assert read_back.stored == [NUMBER]
    assert read_back.finished[-1] == "Is there anything else?"


def test_a_yes_that_goes_on_to_a_but_is_never_stored(read_back):
    read_back.say("Yes.")
    assert "Thank you" not in read_back.ask("But the last digit is wrong.")
    assert not read_back.stored


def test_the_request_may_hold_the_number(call):
    assert call.ask("Call me back on 412 555 0199, please.") == READ_BACK


def test_hello_and_a_side_question_come_back_to_the_step(asked):
    assert asked.ask("Hello?") == f"I'm here. {ASK}"
    assert asked.ask("When is the rent due?").endswith(f"month. {ASK}")
    assert asked.ask("Is there a gym?") == f"Sorry, I don't know that. {ASK}"
    assert asked.ask("412 555 0199.") == READ_BACK


def test_repeated_failure_offers_the_keypad_and_then_a_person(asked):
    replies = [asked.ask("Purple monkey dishwasher.") for _ in range(4)]
    assert ["keypad" in reply for reply in replies] == [False, True, True, False]
    assert "put you through" in replies[-1]
    asked.press("1")
    asked.reply()
    assert asked.ending.outcome is Outcome.TRANSFER


@pytest.mark.parametrize("words", ["Never mind.", "No, forget it."])
def test_the_caller_can_back_out(read_back, words):
    assert read_back.ask(words) == "Is there anything else?"
    assert not read_back.stored


def test_zero_alone_still_reaches_a_person(asked):
    asked.press("0")
    asked.wait(15)
    assert asked.ending.outcome is Outcome.TRANSFER


def test_if_it_cannot_be_stored_nothing_is_promised_and_a_person_takes_over(read_back):
    read_back.failing.add("Store")
    assert read_back.ask("Yes.").startswith("Sorry, I'm having a technical problem.")
    assert read_back.ending.outcome is Outcome.FAILED


def test_an_agent_that_takes_no_call_backs_promises_none(desk):
    call = World(replace(desk, call_back=False, messages=False), can_transfer=False)
    call.let_finish()
    assert call.ask("Can you call me back?") == "Sorry, I don't know that. Is there anything else?"


@pytest.mark.parametrize(
    "words", ["Yes, thanks, bye.", "Yes, that's all.", "That's right. Goodbye."]
)
def test_a_yes_with_a_goodbye_is_stored_before_the_call_ends(read_back, words):
    assert read_back.ask(words).startswith("Thank you. Someone will call you back. Thank you for")
    assert (read_back.stored, read_back.ending.outcome) == ([NUMBER], Outcome.DONE)


def test_a_number_with_a_goodbye_is_still_read_back(asked):
    assert asked.ask("412-555-0199. Thanks, bye.") == READ_BACK


@pytest.mark.parametrize(
    "words", ["Uh-huh.", "Mm-hm.", "That's fine.", "Yes, please call me back."]
)
def test_other_ways_to_say_yes(read_back, words):
    assert read_back.ask(words) == THANKS


def test_pound_after_a_full_number_changes_nothing(asked):
    asked.press(f"{NUMBER}#")
    assert asked.reply() == READ_BACK


@pytest.mark.parametrize("number", ["17245550198", "2125550198"])
def test_typing_another_number_at_the_read_back_is_no_yes_or_no(read_back, number):
    read_back.press(number)
    read_back.reply()
    assert not read_back.stored
    read_back.ask("Yes.")
    assert read_back.stored == [number]


def test_a_spoken_one_is_not_the_key_for_yes_but_the_key_may_come_with_a_yes(read_back):
    read_back.say("Yes.")
    read_back.send(KeyPressed("1"))
    assert read_back.reply() == THANKS
    read_back.ask("Call me back on 555 0100.")
    read_back.ask("1")
    read_back.reply()
    assert read_back.stored == [NUMBER]


@pytest.mark.parametrize(
    ("seconds", "words"), [(0.6, "Actually, never mind."), (9, "Please cancel that call back.")]
)
def test_a_request_can_be_taken_back(read_back, seconds, words):
    read_back.say("Yes.")
    read_back.wait(seconds)
    assert read_back.stored
    read_back.ask(words)
    assert not read_back.stored


def test_a_correction_in_a_second_breath_and_in_groups(read_back):
    read_back.say("No.")
    for group in ("No, it's 724.", "555."):
        read_back.wait(0.4)
        read_back.say(group)
    read_back.wait(2.5)
    assert read_back.ask("0198.").startswith("I have seven two four, five five five, zero one")


def test_the_step_outlasts_the_check_ins_and_holds(asked):
    asked.ask("412, hold on.")
    asked.ask("555, hang on a second.")
    asked.wait(20)
    assert "rest of the number" in asked.ask("Okay, got it.")
    asked.wait(23)
    assert asked.ask("0199.") == READ_BACK


def test_a_wish_about_the_time_cancels_nothing(asked):
    assert asked.ask("Don't call too early, it's 412 555 0199.") == READ_BACK
