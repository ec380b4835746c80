"""Leaving a message, and reaching people from a directory."""

from dataclasses import replace
from datetime import datetime

import pytest
from world import World

from bridge import commands, events, shipped
from bridge.agent_folder import load_agent
from bridge.commands import Outcome
from bridge.decisions.result import Decisions

NIGHT = datetime(2027, 1, 4, 22)
TEXT = "The shelves arrived, but one is the wrong size."
OFFER = "Would you like to leave a message?"


@pytest.fixture(scope="module")
def receptionist():
    return load_agent("receptionist", shipped.AGENTS / "receptionist")


@pytest.fixture(scope="module")
def after_hours():
    return load_agent("after-hours", shipped.AGENTS / "after-hours")


def answered(agent, *turns, **circumstances):
    call = World(agent, **circumstances)
    call.let_finish()
    call.replies = [call.ask(words) for words in turns]
    return call


def hang_up(call):
    call.send(events.LineClosed("the caller hung up"))
    call.wait(6)
    assert call.ending.outcome is Outcome.CLOSED


def rung(call):
    return call.ending.transfer.target.extension


@pytest.mark.parametrize(
    ("turns", "extension"),
    [
        (["Can I speak to Tom Becker about my stairs?"], "205"),
        (["Extension two oh four, please.", "An invoice."], "204"),
        (["Is Maria there?", "Chen.", "An invoice."], "203"),
        (["I'd like to speak to sales.", "A quote."], "201"),
    ],
)
def test_people_are_reached_by_name_team_or_extension(receptionist, turns, extension):
    assert rung(answered(receptionist, *turns)) == extension


def test_two_of_one_name_are_asked_about(receptionist):
    call = answered(receptionist, "Can I speak to Maria?")
    assert call.replies == ["Do you mean Maria Lopez or Maria Chen?"]


def test_a_topic_leads_to_its_team(receptionist):
    call = answered(receptionist)
    call.decisions["I was charged twice."] = Decisions({"accounts": 0.99})
    call.ask("I was charged twice.")
    assert (rung(call), call.ending.transfer.reason) == ("203", "I was charged twice.")


@pytest.mark.parametrize(("keys", "extension"), [("205", "205"), ("100", "100"), ("299", None)])
def test_only_a_listed_extension_can_be_keyed(receptionist, keys, extension):
    call = answered(receptionist)
    call.press(keys)
    call.reply()
    assert (call.ending and rung(call)) == extension


def test_a_team_is_rung_in_turn_and_then_gets_the_message(receptionist):
    call = answered(receptionist, "Can I speak to the workshop about my stairs?")
    assert rung(call) == "205"
    call.come_back()
    call.reply()
    assert rung(call) == "206"
    call.come_back()
    assert call.reply().endswith(OFFER)
    for words in ("Yes.", TEXT, "Sam Jones.", "Yes.", "412 555 0199."):
        call.ask(words)
    assert not call.memos
    assert call.ask("Yes.").startswith("Thank you. I'll pass your message on.")
    (memo,) = call.memos.values()
    assert (memo.to, memo.emails) == ("Workshop", ("tom@example.com", "priya@example.com"))
    assert memo.values == {"message": TEXT, "name": "Sam Jones", "phone": "4125550199"}
    assert (memo.state, memo.unconfirmed) == ("complete", ())


def test_out_of_hours_nobody_is_rung_but_zero_still_is(receptionist):
    call = answered(receptionist, "Can I speak to Tom Becker?", at=NIGHT)
    assert call.replies == [
        f"Sorry, Tom Becker can't be reached until tomorrow at 8:30 am. {OFFER}"
    ]
    call.press("0")
    call.reply()
    assert rung(call) == "100"


def test_are_you_open_today_is_answered_from_the_calendar(receptionist):
    call = answered(receptionist, "Are you open today?", at=datetime(2026, 12, 25, 11))
    assert call.replies[0].startswith("No, we're closed today for Christmas Day.")


@pytest.mark.parametrize(
    ("turns", "to"),
    [
        (["Can I leave a message for Priya?"], "Priya Nair"),
        (["Can I leave a message?", "Tom Becker."], "Tom Becker"),
        (["Can I leave a message?", "I don't know."], ""),
    ],
)
def test_a_message_is_for_whoever_is_named(receptionist, turns, to):
    call = answered(receptionist, *turns, TEXT, "No.", "No.")
    assert [(memo.to, memo.values) for memo in call.memos.values()] == [(to, {"message": TEXT})]


@pytest.mark.parametrize(
    "text",
    [
        "Please call me back.",
        "I need to speak to Tom Becker about the stairs.",
        "It's the stairs again, thanks, bye.",
        "Could you cancel it?",
    ],
)
def test_a_message_may_sound_like_a_request(after_hours, text):
    call = answered(after_hours, text, "No.", "No.")
    assert [memo.values["message"] for memo in call.memos.values()] == [text]


def test_the_message_line_says_when_it_opens_and_waits_through_a_pause(after_hours):
    call = answered(after_hours, at=NIGHT)
    assert call.finished[1:] == [
        "We're closed now, and open again tomorrow at 8:30 am.",
        "What's your message?",
    ]
    began = call.say("It's about the stairs.")
    call.wait(1.5)
    assert not call.said_after(began)


def test_caller_id_is_offered_and_can_be_turned_down(after_hours):
    call = answered(after_hours, TEXT, "No.", caller_id="4125550123")
    assert call.replies[-1].endswith("zero one two three. Shall I use that number?")
    assert call.ask("No.") == "What number should we call you on?"


@pytest.mark.parametrize(
    ("turns", "number"),
    [(["Yes."], "4125550123"), (["No, use 724 555 0100.", "Yes."], "7245550100")],
)
def test_a_call_back_goes_to_the_caller_id_or_to_another_number(desk, turns, number):
    assert answered(desk, "Call me back.", *turns, caller_id="4125550123").stored == [number]


@pytest.mark.parametrize("seconds", [0, 0.5, 3, 10])
def test_a_caller_who_hangs_up_halfway_leaves_what_they_said(after_hours, seconds):
    call = answered(after_hours)
    call.say(TEXT)
    call.wait(seconds)
    hang_up(call)
    (memo,) = call.memos.values()
    assert (memo.state, memo.values, memo.words) == ("unfinished", {"message": TEXT}, TEXT)


def test_a_number_that_was_not_confirmed_is_marked_so(after_hours):
    call = answered(after_hours, TEXT, "No.", "412 555 0199.")
    hang_up(call)
    assert [memo.unconfirmed for memo in call.memos.values()] == [("phone",)]


@pytest.mark.parametrize("turns", [[], ["Never mind."], [TEXT, "Never mind."]])
def test_silence_or_a_change_of_mind_leaves_nothing_and_rings_nobody(after_hours, turns):
    call = answered(after_hours, *turns)
    call.wait(60)
    assert (call.memos, call.ending.outcome) == ({}, Outcome.DONE)


def test_the_audio_of_an_earlier_flow_stays_out_of_a_message(desk):
    call = answered(desk, "I want to check a visit that you have booked.", "482193.", "Never mind.")
    secret_until = call.spoken[-2].end
    for words in ("I want to leave a message.", TEXT, "No.", "No."):
        call.ask(words)
    (store,) = call.of_kind(commands.Store)
    assert secret_until <= store.since < call.spoken[-4].end


def test_a_request_that_says_what_is_wrong_is_the_report(call):
    vague, plain = "I have a problem in apartment 4.", "My kitchen tap is leaking."
    call.decisions = dict.fromkeys((vague, plain), Decisions({"report": 0.99}))
    assert call.ask(vague) == "What's the problem?"
    call.ask("Never mind.")
    assert call.ask(plain) == "Which apartment is it?"


def test_an_agent_that_takes_no_messages_rings_at_any_hour(receptionist):
    agent = replace(receptionist, messages=False, call_back=False)
    assert rung(answered(agent, "Can I speak to Tom about my stairs?", at=NIGHT)) == "205"


FOR_PRIYA = ["Can I leave a message for Priya?", TEXT, "Sam Jones.", "Yes."]


def test_declining_a_call_back_keeps_the_message(receptionist):
    call = answered(receptionist, *FOR_PRIYA, "Don't call me back.")
    assert [(memo.to, memo.state) for memo in call.memos.values()] == [("Priya Nair", "complete")]


def test_asking_for_one_puts_the_number_in_the_message(receptionist):
    call = answered(receptionist, *FOR_PRIYA, "Just call me back.", "412 555 0199.", "Yes.")
    (memo,) = call.memos.values()
    assert (memo.to, memo.values["phone"]) == ("Priya Nair", "4125550199")


def test_a_request_that_is_the_message_outlasts_a_hang_up_at_who_it_is_for(receptionist):
    words = "Please tell them that the delivery on Friday is off."
    call = answered(receptionist)
    call.decisions[words] = Decisions({"message": 0.99})
    assert call.ask(words) == "Who is it for?"
    hang_up(call)
    assert [memo.values for memo in call.memos.values()] == [{"message": words}]


def test_a_message_in_place_of_a_name_is_taken_as_one(receptionist):
    call = answered(receptionist, "Can I leave a message?", TEXT, "No.", "No.")
    assert [memo.values for memo in call.memos.values()] == [{"message": TEXT}]


def test_an_afterthought_is_added(after_hours):
    more = "Oh and also the hinge is missing from the box."
    call = answered(after_hours, TEXT, more, "No.", "No.")
    assert [memo.values for memo in call.memos.values()] == [{"message": f"{TEXT} {more}"}]


def test_zero_in_mid_message_keeps_what_was_said(after_hours):
    call = answered(after_hours)
    call.say(TEXT)
    call.press("0")
    call.reply()
    assert [memo.words for memo in call.memos.values()] == [TEXT]


def test_a_follow_up_on_the_hours(receptionist):
    call = answered(receptionist, "Are you open tomorrow?", "What about Sunday?")
    assert call.replies[1].startswith("No")


def test_a_wrong_number_gets_a_goodbye(receptionist):
    call = answered(receptionist, "Oh, sorry, I've got the wrong number.")
    assert (call.replies, call.ending.outcome) == (["No problem. Goodbye."], Outcome.DONE)


@pytest.mark.parametrize(
    "words",
    [
        "Don't use this number.",
        "You can't reach me on that number.",
        "Yes, call me back on seven two four, five five five, oh one oh oh.",
    ],
)
def test_the_caller_id_is_not_taken_against_the_callers_words(desk, words):
    assert answered(desk, "Call me back.", words, caller_id="4125550123").stored == []
