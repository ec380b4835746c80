"""Who a caller is put through to, and what happens when that person does not take the call."""

from dataclasses import replace

import pytest
from world import MONDAY_MORNING, World

from bridge import events
from bridge.commands import Outcome
from bridge.dialogue.briefing import introduction
from bridge.office.directory import Directory
from bridge.pbx.line import Caller
from bridge.routes import Route

TARGETS = {
    "Maria Lopez": {"extension": 201, "names": "Maria, Ms Lopez", "warm": True},
    "lettings": {"extension": 202, "warm": True},
    "billing": 205,
    "front_desk": 206,
    "IT": 207,
    "Dr Patel": 208,
    "José": 209,
    "Sales & Marketing": 210,
}
WHY = "What shall I tell them it's about?"
TRYING = "I'll see if Maria Lopez can take your call. Please hold."
NOT_THERE = "Sorry, nobody could take your call just now. Would you like someone to call you back?"


def agent_with(desk, targets):
    listed = tuple(Route(fallback=100, targets=targets).targets.values())
    return replace(desk, directory=Directory((), listed, desk.language), messages=False)


@pytest.fixture
def call(desk):
    world = World(agent_with(desk, TARGETS))
    world.let_finish()
    return world


@pytest.fixture
def asked_why(call):
    assert call.ask("Can I speak to Maria?") == WHY
    return call


@pytest.fixture
def back(asked_why):
    assert asked_why.ask("It is my lease.") == TRYING
    asked_why.come_back()
    assert asked_why.reply() == NOT_THERE
    return asked_why


def where(call):
    transfer = call.ending.transfer
    assert call.ending.outcome is Outcome.TRANSFER
    return transfer and (transfer.target.extension, transfer.warm, transfer.reason)


@pytest.mark.parametrize(
    ("words", "extension"),
    [
        ("Good morning, Maria Lopez please.", "201"),
        ("Is Maria free?", "201"),
        ("Can I speak to Maria? Is she there?", "201"),
        ("May I speak with Ms. Lopez? It's John.", "201"),
        ("Can I speak to, um, Maria? It is about my lease.", "201"),
        ("Can I speak to billing? No, sorry, Maria.", "201"),
        ("Billing, I mean the front desk.", "206"),
        ("Billing, thanks.", "205"),
        ("I don't know what this charge is, can I speak to billing?", "205"),
        ("Can you put me through to I.T.?", "207"),
        ("Can I speak to it, please?", "207"),
        ("I need a billing department.", "205"),
        ("Can I speak to Doctor Patel?", "208"),
        ("I'm trying to reach Jose.", "209"),
        ("Transfer me to sales and marketing.", "210"),
        ("Is it available?", None),
        ("I lost my key and I'm still looking for it.", None),
        ("Did my payment go through to billing?", None),
        ("I had a word with Maria about it.", None),
        ("Please don't send me to billing.", None),
        ("When can I speak to Maria?", None),
        ("Is the front desk open on Sunday?", None),
        ("This is Maria Lopez.", None),
        ("Can I speak to Maria? Never mind.", None),
        ("Can I speak to billing? When is the rent due?", None),
        ("Put me through to 0900 555 0199.", None),
    ],
)
def test_only_a_request_names_a_target(desk, words, extension):
    found = agent_with(desk, TARGETS).directory.asked_for(words)
    extensions = [party.targets[0].extension for party in found.parties] if found else []
    assert extensions == ([extension] if extension else [])


def test_a_blind_transfer_is_announced_to_its_end_whatever_the_caller_does(call):
    call.say("Billing, please!")
    call.wait(1)
    call.say("When is the rent due?")
    call.wait(5)
    assert call.finished[-1] == "I'll put you through to billing now."
    assert where(call) == ("205", False, "")


def test_a_name_that_only_the_second_hearing_gets_is_put_through(call):
    call.misheard = {"Can I speak to billing?": "Can I speak to building?"}
    assert call.ask("Can I speak to billing?").endswith("I'll put you through to billing now.")
    assert where(call)[0] == "205"


def test_a_name_that_is_not_configured_is_never_dialled(call):
    assert "can't find that" in call.ask("Put me through to extension 900.")
    call.ask("Yes.")
    assert where(call) is None


def test_no_transfer_is_announced_once_the_pbx_can_no_longer_be_told(asked_why):
    asked_why.send(events.ControlLost())
    assert asked_why.ask("My lease.").startswith("Sorry, I can't put you through")


def test_a_line_that_cannot_transfer_says_so(desk):
    call = World(agent_with(desk, TARGETS), can_transfer=False)
    call.let_finish()
    assert call.ask("Can I speak to billing?").startswith("Sorry, I can't put you through")


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        (["Can I speak to Maria about my lease?"], "Can I speak to Maria about my lease?"),
        (["Is there a gym?", "Can I speak to Maria?"], "Is there a gym?"),
        (["How are you today?", "Can I speak to Maria?", "My lease."], "My lease."),
        (
            ["Maria, please.", "My booking, I need to cancel it."],
            "My booking, I need to cancel it.",
        ),
        (["Maria, please.", "No."], ""),
        (["Is Maria there?", "It's about billing."], "It's about billing."),
        (["Is Maria there?", "Billing."], "Billing."),
    ],
)
def test_the_reason_is_asked_for_only_if_none_was_given(call, turns, reason):
    *_, last_reply = map(call.ask, turns)
    assert (last_reply, where(call)) == (TRYING, ("201", True, reason))


def test_silence_or_zero_in_place_of_a_reason_still_rings(desk):
    for go_on in (lambda call: call.wait(15), lambda call: call.press("0")):
        call = World(agent_with(desk, TARGETS))
        call.let_finish()
        call.ask("Can I speak to Maria?")
        go_on(call)
        call.wait(5)
        assert where(call) == ("201", True, "")


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("No, don't transfer me.", "Is there anything else?"),
        ("Never mind, when is the rent due?", "Rent is due on the first of the month."),
        ("Just have her call me back.", "What number should we call you on?"),
        ("Are you a robot?", f"I'm an automated assistant. {WHY}"),
        ("Hello?", f"I'm here. {WHY}"),
        ("No, sorry, I meant billing.", "I'll put you through to billing now."),
    ],
)
def test_a_request_of_its_own_is_not_taken_for_the_reason(asked_why, words, reply):
    assert asked_why.ask(words) == reply


def test_the_conversation_goes_on_where_it_was(back):
    assert back.ask("Sorry?") == NOT_THERE
    assert back.ask("Yes.") == "What number should we call you on?"


def test_the_reason_is_kept_for_the_next_person(back):
    back.ask("Could you try lettings?")
    assert where(back) == ("202", True, "It is my lease.")


@pytest.mark.parametrize("words", ["Can I speak to Maria?", "Try again.", "Can I leave a message?"])
def test_a_second_try_lets_their_voicemail_take_it(back, words):
    assert back.ask(words) == "I'll put you through to Maria Lopez now."
    assert where(back)[:2] == ("201", False)


def test_a_call_that_has_ended_otherwise_cannot_come_back(call):
    call.ask("Goodbye.")
    assert call.core.handle(call.now, events.CameBack()) == []


@pytest.mark.parametrize(
    ("turns", "keys"),
    [
        ([], "0"),
        (["Hold on."], "0"),
        (["Is there a gym?"], "0"),
        (["Call me back."], "0"),
        (["Call me back."], "0#"),
        (["Call me back.", "412 555 0199."], "0"),
        (["Call me back.", "412 555 0199."], "000"),
    ],
)
def test_zero_reaches_the_operator_whenever_no_value_is_being_keyed(desk, turns, keys):
    call = World(agent_with(desk, {"reception": {"extension": 101, "names": ["operator"]}}))
    call.let_finish()
    for words in turns:
        call.ask(words)
    call.press(keys)
    pressed_at = call.now
    call.wait(6)
    assert call.said_after(pressed_at - 0.01) == ["I'll put you through to someone now."]
    assert where(call)[0] == "101"


def test_zero_is_heard_during_the_goodbye(call):
    call.say("Goodbye!")
    call.wait(1)
    call.press("0")
    call.wait(5)
    assert where(call) is None


def test_zero_can_end_a_number(call):
    call.ask("Call me back.")
    call.press("412555019")
    call.wait(13)
    call.press("0")
    assert "one nine zero" in call.reply()
    call.ask("Yes.")
    assert call.core.values == {"call_back": "4125550190"}


def test_a_fax_is_handed_over_without_a_word_more(call):
    call.send(events.FaxHeard())
    assert call.ending.outcome is Outcome.FAX


@pytest.mark.parametrize(
    ("number", "name", "who"),
    [
        ("4125550199", "Flat 12", "Flat 12, four one two, five five five, zero one nine nine"),
        ("205", "205", "two zero five"),
        ("john.smith42", "", "john.smith42"),
        ("", "Zoë\nO'Neil ${X} " + "la " * 50, "Zoë O'Neil ${X} la la la"),
        ("anonymous", "Anonymous", None),
        ("0000000000", "<unknown>", None),
    ],
)
def test_who_the_person_is_told_is_calling(desk, number, name, who):
    _, from_whom, why = introduction(Caller(number, name), "[4] I paid $25.50.", desk)
    assert from_whom == (f"It's from {who}." if who else "The number is withheld.")
    assert why == "They said: I paid $25.50."


@pytest.mark.parametrize(("hours", "is_closed"), [(" Closed", True), ("open", False), ("", False)])
def test_a_value_from_the_dialplan_chooses_the_greeting(desk, hours, is_closed):
    assert ("closed" in desk.given({"hours": hours}, MONDAY_MORNING).greeting) == is_closed
