"""Emergencies, and calls that must ring nobody."""

from dataclasses import replace
from datetime import datetime

import pytest
from world import World

from bridge import commands, events, shipped
from bridge.agent_folder import load_agent
from bridge.commands import Outcome
from bridge.decisions.result import Decisions
from bridge.dialogue.briefing import introduction
from bridge.pbx.line import Caller
from bridge.turns.settings import Timing

FIRE = "There's a fire in the kitchen!"
ROBOT = "This is an important message. Press one to speak to a representative."
HUMAN = "That sounded like a recording. Are you a person? Say yes, or press one."


@pytest.fixture(scope="module")
def receptionist():
    return load_agent("receptionist", shipped.AGENTS / "receptionist")


def alerts(call):
    return [memo for memo in call.memos.values() if memo.kind == "urgent"]


@pytest.mark.parametrize(
    "turns",
    [
        [],
        ["I'd like to book a visit."],
        ["I want to leave a message."],
        ["Call me back.", "412 555 0199."],
        ["Is there a gym?"],
        ["Hold on."],
    ],
)
def test_at_any_step_the_safety_text_comes_first_and_then_a_person(call, turns):
    for words in turns:
        call.ask(words)
    assert call.ask(FIRE).startswith(call.agent.danger.say)
    assert call.ending.outcome is Outcome.TRANSFER
    assert [memo.words for memo in alerts(call)] == [FIRE]


def test_nothing_cuts_the_safety_text_short(call):
    call.say(FIRE)
    call.wait(1)
    call.say("Stop, never mind.")
    call.press("5")
    assert call.reply().startswith(call.agent.danger.say)
    assert call.ending.outcome is Outcome.TRANSFER


@pytest.mark.parametrize("slow", ["Search", "Act"])
def test_it_does_not_wait_for_other_work(call, slow):
    call.delays[slow] = 20
    asking = ["I want to cancel a visit.", "482193.", "Yes.", "412 555 0199."] * (slow == "Act")
    for words in asking:
        call.ask(words)
    call.say("Yes." if asking else "When is the rent due?")
    call.wait(4)
    ended = call.say(FIRE)
    call.wait(2)
    assert call.said_after(ended) == [call.agent.danger.say]


def test_the_list_is_rung_in_order_at_any_hour_and_then_an_urgent_message_is_taken(receptionist):
    call = World(receptionist, caller_id="4125550123", at=datetime(2027, 1, 3, 3))
    call.let_finish()
    call.ask(FIRE)
    rung = []
    while call.ending:
        transfer = call.ending.transfer
        rung.append((transfer.target.extension, transfer.warm, transfer.urgent, transfer.reason))
        call.come_back()
        reply = call.reply()
    assert rung == [("205", True, True, FIRE), ("206", True, True, FIRE)]
    assert reply.startswith(f"Sorry, I couldn't reach anyone. {receptionist.danger.say}")
    call.ask("Yes.")
    assert "urgent message" in call.ask("The fire is in the timber store.")
    first, second = alerts(call)
    assert first.emails == second.emails == ("tom@example.com", "priya@example.com")
    assert second.values == {"phone": "4125550123", "message": "The fire is in the timber store."}


def test_whoever_answers_is_told_that_it_is_an_emergency(desk):
    assert "emergency" in introduction(Caller(), FIRE, desk, urgent=True)[0]


def test_the_alert_goes_out_if_the_caller_hangs_up_at_once(call):
    call.say(FIRE)
    call.send(events.LineClosed("the caller hung up"))
    call.wait(1)
    assert (len(alerts(call)), call.ending.outcome) == (1, Outcome.CLOSED)


@pytest.mark.parametrize("broken", ["Decide", "Store"])
def test_a_failed_model_or_disk_does_not_stop_it(call, broken):
    call.failing.add(broken)
    assert call.ask(FIRE).startswith(call.agent.danger.say)
    assert call.ending.outcome is Outcome.TRANSFER
    assert len(call.of_kind(commands.Store)) == 1


def test_a_line_that_cannot_transfer_still_gets_the_text_and_the_alert(desk):
    call = World(desk, can_transfer=False)
    call.let_finish()
    reply = call.ask(FIRE)
    assert reply.startswith(desk.danger.say) and reply.endswith("call you on?")
    assert len(alerts(call)) == 1


@pytest.mark.parametrize("answer", ["Yes.", "I think so.", "It's getting worse.", ""])
def test_in_doubt_the_text_is_played_and_anything_but_a_no_rings(call, answer):
    call.decisions["It smells odd."] = Decisions(danger=0.3)
    assert call.ask("It smells odd.") == f"{call.agent.danger.say} Is this an emergency?"
    assert len(alerts(call)) == 1
    call.say(answer)
    call.wait(14)
    assert call.ending.outcome is Outcome.TRANSFER


def test_after_a_no_the_alert_is_withdrawn_and_the_words_get_their_own_reply(call):
    question, job = "Can I burn the rubbish?", "The porch bulb has popped."
    call.decisions = dict.fromkeys((question, job), Decisions(danger=0.3))
    call.ask(question)
    assert call.ask("No.") == "Rubbish is collected on Tuesday."
    for words in ("I want to leave a message.", job, "It's not an emergency.", "No.", "No."):
        call.ask(words)
    assert [memo.state for memo in alerts(call)] == ["withdrawn"] * 2
    (message,) = [memo for memo in call.memos.values() if memo.kind == "message"]
    assert (message.state, message.values) == ("complete", {"message": job})


def test_an_upset_caller_is_offered_a_person(call):
    call.decisions["This is useless."] = Decisions(distress=0.99)
    assert call.ask("This is useless.").startswith("I'm sorry about that. Would you like me to put")


def test_a_recording_is_let_go_and_rings_nobody(call):
    assert call.ask(ROBOT) == HUMAN
    call.ask("Speak to a representative.")
    call.ask("Talk to an agent now.")
    assert call.ending.outcome is Outcome.DONE


@pytest.mark.parametrize("answer", ["Yes.", "I'm a real person."])
def test_a_person_who_was_taken_for_one_gets_what_they_asked_for(call, answer):
    call.decisions["Get me a person."] = Decisions(recording=0.99)
    assert call.ask("Get me a person.") == HUMAN
    call.ask(answer)
    assert call.ending.outcome is Outcome.TRANSFER


def test_an_alarm_that_dials_by_itself_raises_the_alert_but_rings_nobody(call):
    call.decisions[FIRE] = Decisions(danger=0.99, recording=0.99)
    assert call.ask(FIRE) == f"{call.agent.danger.say} {HUMAN}"
    call.wait(60)
    assert (len(alerts(call)), call.ending.outcome) == (1, Outcome.DONE)


def test_a_silent_call_that_reaches_its_time_limit_rings_nobody(desk):
    call = World(replace(desk, timing=Timing(max_call=10)))
    call.wait(20)
    assert call.ending.outcome is Outcome.DONE


@pytest.mark.parametrize(
    "answer", ["No, he's not breathing!", "Everyone is safe but it's on fire!"]
)
def test_danger_in_the_answer_outweighs_its_no(call, answer):
    call.decisions = {"It smells odd.": Decisions(danger=0.3), answer: Decisions(danger=0.99)}
    call.ask("It smells odd.")
    call.ask(answer)
    assert call.ending.outcome is Outcome.TRANSFER
    assert {memo.state for memo in alerts(call)} == {"complete"}


def test_a_no_over_the_safety_text_is_no_answer(call):
    call.decisions["It smells odd!"] = Decisions(danger=0.3)
    call.say("It smells odd!")
    call.wait(2.5)
    assert call.ask("No, no, no!").endswith("Is this an emergency?")
    assert [memo.state for memo in alerts(call)] == ["complete"]


@pytest.mark.parametrize("key", "05")
def test_a_key_just_after_the_words_does_not_lose_them(call, key):
    call.say("There's a fire in the kitchen.")
    call.press(key)
    assert call.agent.danger.say in call.reply()
    assert (len(alerts(call)), call.ending.outcome) == (1, Outcome.TRANSFER)


@pytest.mark.parametrize("leaving", ["Okay, bye!", "Get me a person!"])
def test_it_is_heard_over_a_goodbye_or_an_announcement(call, leaving):
    call.say(leaving)
    call.wait(0.7)
    assert call.agent.danger.say in call.ask(FIRE)
    assert (len(alerts(call)), call.ending.outcome) == (1, Outcome.TRANSFER)


def test_a_person_who_was_taken_for_a_recording_can_report_danger(call):
    call.ask(ROBOT)
    call.ask(FIRE)
    assert (len(alerts(call)), call.ending.outcome) == (1, Outcome.TRANSFER)
