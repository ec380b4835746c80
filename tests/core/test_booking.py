"""The desk's visits: several values at once, corrections, consent, and an action's result."""

from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from world import World

from bridge import commands, events
from bridge.actions.definition import Result
from bridge.commands import Outcome
from bridge.decisions.result import Decisions

REQUEST = "Can I book a visit on Tuesday at three? I'm Sam Jones, apartment 7, on 412 555 0199."
TO_THE_CONFIRMATION = [REQUEST, "A dripping tap.", "Yes.", "Yes."]
CONFIRM = (
    "That's a visit on Tuesday, January fifth at three P-M. It's for apartment seven. "
    "Shall I book it?"
)
BOOKED = "Your reference is four eight two, one nine three."
BOOKING = {
    "day": "2027-01-05",
    "time": "15:00",
    "job": "A dripping tap.",
    "apartment": "7",
    "name": "Sam Jones",
    "phone": "4125550199",
}


def through(call, *turns):
    *_, last_reply = map(call.ask, turns)
    return last_reply


def bookings(call):
    return [arguments for action, arguments in call.acts if action == "book"]


@pytest.fixture
def confirming(call):
    assert through(call, *TO_THE_CONFIRMATION) == CONFIRM
    return call


@pytest.mark.parametrize("words", ["Yes.", "Yes, please book it.", "Book it.", "Yes, Tuesday."])
def test_a_booking_is_made_once_the_caller_agrees(confirming, words):
    assert not confirming.acts
    assert BOOKED in confirming.ask(words)
    assert confirming.acts == [("book", BOOKING)]


@pytest.mark.parametrize(
    "words",
    [
        "No.",
        "Don't book it.",
        "Yes, but",
        "Book it?",
        "I'll book it later.",
        "Shall I",
        "Hmm, maybe.",
        "Yes, hang on, make it Wednesday.",
        "Okay, hold on, that's the wrong day.",
        "Right, hang on, no, don't book it.",
        "Yes, hang on.",
        "Okay, call me back.",
        "Okay, bye.",
    ],
)
def test_nothing_else_is_consent(confirming, words):
    through(confirming, words, "Hello?")
    assert not confirming.acts


def test_tuesday_actually_wednesday_books_only_wednesday(call):
    call.ask("I'd like to book a visit.")
    call.say("Tuesday!")
    call.wait(0.6)
    through(call, "Actually, Wednesday.", "Three.", "A tap.", "7.", "Sam Jones.", "Yes.")
    through(call, "412 555 0199.", "Yes.", "Yes.")
    assert [(each["day"], each["time"]) for each in bookings(call)] == [("2027-01-06", "15:00")]


def test_an_earlier_value_can_be_corrected_at_a_later_question(call):
    through(call, "I'd like to book a visit.", "Tuesday at ten.", "A tap.")
    reply = call.ask("Sorry, make it Thursday at 3 pm.")
    assert reply == "Okay, Thursday, January seventh, three P-M. Which apartment is it?"


@pytest.mark.parametrize(
    ("turns", "changed"),
    [
        (["No, Wednesday."], {"day": "2027-01-06"}),
        (["Yes, but at four."], {"time": "16:00"}),
        (["No, make it eleven."], {"time": "11:00"}),
        (["Can you do Friday instead?"], {"day": "2027-01-08"}),
        (["No.", "The day.", "Thursday."], {"day": "2027-01-07"}),
        (["The apartment is wrong.", "9."], {"apartment": "9"}),
    ],
)
def test_a_correction_is_confirmed_afresh(confirming, turns, changed):
    assert through(confirming, *turns).endswith("Shall I go ahead with that?")
    assert not confirming.acts
    confirming.ask("Yes.")
    assert bookings(confirming) == [BOOKING | changed]


@pytest.mark.parametrize("turns", [["Never mind."], ["No.", "Nothing."], ["I've changed my mind."]])
def test_the_caller_can_back_out(confirming, turns):
    assert through(confirming, *turns).startswith("All right, I've left things as they were.")
    confirming.ask("Yes.")
    assert not confirming.acts


def test_a_side_question_comes_back_to_the_whole_confirmation(confirming):
    assert confirming.ask("When is the rent due?").endswith(f"month. {CONFIRM}")
    assert confirming.ask("Are you open today?").startswith("Yes")


@pytest.mark.parametrize("done", range(len(TO_THE_CONFIRMATION)))
def test_a_person_can_be_asked_for_at_any_step(call, done):
    through(call, *TO_THE_CONFIRMATION[: done + 1], "Can I speak to a person?")
    assert (call.ending.outcome, call.acts) == (Outcome.TRANSFER, [])


def test_another_flow_is_begun_only_after_asking(call):
    through(call, "I'd like to book a visit.")
    assert (
        call.ask("Sorry, I meant to cancel a visit.") == "Would you like to cancel a visit instead?"
    )
    assert "booking reference" in call.ask("Yes.")


def test_an_unsure_intent_is_asked_about_unless_the_documents_answer(call):
    unsure = Decisions({"book": call.agent.thresholds.intent - 0.01})
    call.decisions = {"Someone on Friday at ten?": unsure, "And the rent?": unsure}
    assert call.ask("And the rent?") == "Rent is due on the first of the month."
    assert call.ask("Someone on Friday at ten?") == "Would you like to book a visit?"
    assert call.ask("Yes.") == "What's the visit for?"


@pytest.mark.parametrize(
    ("words", "objection"),
    [
        ("Saturday.", "We're closed on Saturday, January ninth."),
        ("Tomorrow at 7 pm.", "That day we're open from 9 am to 5 pm."),
        ("Today at 9 am.", "That has already passed."),
    ],
)
def test_a_time_at_which_the_desk_is_closed_is_turned_down(call, words, objection):
    assert through(call, "I'd like to book a visit.", words).startswith(objection)


def test_a_time_that_is_taken_gives_way_to_the_nearest_free_one(confirming):
    free = {"free_day": "2027-01-05", "free_time": "16:00"}
    confirming.results["book"] = [Result("taken", free), Result("taken")]
    assert confirming.ask(
        "Yes."
    ) == f"Okay, one moment. Sorry, that time isn't free. {CONFIRM}".replace("three", "four")
    assert confirming.ask("Yes.").endswith("Which day would suit you?")


def test_a_failed_action_is_owned_up_to_and_someone_is_told(confirming):
    confirming.failing.add("Act")
    reply = confirming.ask("Yes.")
    assert "Sorry, something went wrong" in reply and "put you through" in reply
    (memo,) = confirming.memos.values()
    assert memo.values == {"failed_step": "book", **BOOKING}


def test_a_retry_has_the_same_key_and_a_second_booking_another(confirming):
    confirming.failing.add("Act")
    through(confirming, "Yes.", "No.")
    confirming.failing.clear()
    for _ in range(2):
        through(confirming, REQUEST, "A dripping tap.", "Yes.")
    assert [act.changes_made for act in confirming.of_kind(commands.Act)] == [0, 0, 1]


def test_a_slow_action_is_covered_and_talk_meanwhile_does_not_repeat_it(confirming):
    confirming.delays["Act"] = 6
    said_at = confirming.say("Yes.")
    confirming.wait(3)
    assert confirming.first_sound_after(said_at) < 1.5
    confirming.say("Take your time.")
    assert BOOKED in confirming.reply()
    assert len(confirming.acts) == 1


@pytest.mark.parametrize("seconds", [0.01, 3])
def test_a_result_that_was_spoken_over_comes_first_in_the_next_reply(confirming, seconds):
    confirming.delays["Act"] = seconds
    confirming.say("Yes.")
    confirming.wait(1.7)
    confirming.say("By the way, when is the rent due?")
    reply = confirming.reply()
    assert reply.index(BOOKED) < reply.index("Rent is due")
    assert len(confirming.acts) == 1


@pytest.mark.parametrize("pause", [0.2, 0.5, 0.9])
@pytest.mark.parametrize(
    "more", ["But can you make it Wednesday instead?", "Hang on, make it Wednesday."]
)
def test_a_pause_in_a_yes_but_books_nothing(confirming, pause, more):
    confirming.say("Yes.")
    confirming.wait(pause)
    assert confirming.ask(more).endswith(
        "That's a visit on Wednesday, January sixth at three P-M. Shall I go ahead with that?"
    )
    assert not confirming.acts


def test_the_but_counts_however_long_it_takes_to_recognise(confirming):
    confirming.say("Yes.")
    confirming.wait(0.5)
    confirming.delays["Recognise"] = 6
    confirming.say("But not Tuesday.")
    confirming.wait(20)
    assert not confirming.acts


def test_a_yes_and_a_goodbye_and_a_hang_up_is_a_booking(confirming):
    confirming.say("Yes.")
    confirming.wait(0.4)
    confirming.say("Thanks, bye.")
    confirming.send(events.LineClosed("the caller hung up"))
    confirming.wait(6)
    assert bookings(confirming) == [BOOKING]


@pytest.mark.parametrize(
    ("turns", "reply"),
    [
        (
            ["Yes.", "What was the reference again?"],
            "The reference is four eight two, one nine three.",
        ),
        (["Yes.", "So is it booked or not?"], "That's booked."),
        (["Yes, but when is the rent due?"], "Rent is due"),
    ],
)
def test_questions_around_the_booking(confirming, turns, reply):
    assert through(confirming, *turns).startswith(reply)


def test_as_soon_as_possible(call):
    through(call, "I'd like to book a visit.")
    assert call.ask("As soon as possible.").startswith("Okay, Monday, January fourth.")
    assert call.ask("Any time.").startswith("Okay, noon.")
    assert call.ask("Why do you need that?").endswith("You can say skip. What's the visit for?")


@pytest.mark.parametrize(
    ("words", "chance", "reply"),
    [
        ("My boiler is old.", 0.6, "Would you like to book a visit?"),
        ("Do you collect rubbish?", 0.6, "Rubbish is collected on Tuesday."),
        ("Can you recommend a locksmith?", 0.4, "Sorry, I don't know that."),
        ("Can I move my appointment?", 0.9, "Sorry, I don't know that."),
        ("Don't book anything.", 0.9, "Sorry, I don't know that."),
    ],
)
def test_what_is_only_near_to_an_intent_does_not_begin_it(call, words, chance, reply):
    call.decisions[words] = Decisions({"book": chance})
    assert call.ask(words).startswith(reply)


def test_a_correction_just_after_the_booking_moves_it(confirming):
    confirming.say("Yes.")
    confirming.wait(1.6)
    assert BOOKED in confirming.ask("Actually, Wednesday.")
    through(confirming, "Three.", "Yes.")
    assert [action for action, _ in confirming.acts] == ["book", "look_up", "change"]
    assert confirming.acts[-1][1]["new_day"] == "2027-01-06"


@pytest.mark.parametrize(
    "words", ["Is the rubbish collected on Thursday?", "I'd like to book a visit on Thursday too."]
)
def test_another_day_that_is_no_correction_moves_nothing(confirming, words):
    through(confirming, "Yes.", words)
    assert len(confirming.acts) == 1


def test_stray_keys_do_not_lose_the_reference(confirming):
    confirming.say("Yes.")
    confirming.wait(0.5)
    for key in "#2121":
        confirming.press(key)
        confirming.wait(0.5)
    assert BOOKED in confirming.reply()


def test_a_false_alarm_does_not_lose_the_result(confirming):
    confirming.delays["Act"] = 7
    confirming.decisions["It smells odd."] = Decisions(danger=0.3)
    confirming.say("Yes.")
    confirming.wait(2)
    confirming.ask("It smells odd.")
    assert BOOKED in confirming.ask("No.")


@pytest.mark.parametrize("leaving", [events.KeyPressed("0"), events.LineClosed("a hang-up")])
def test_someone_is_told_of_a_change_whose_result_never_came(confirming, leaving):
    confirming.delays["Act"] = 30
    confirming.say("Yes.")
    confirming.wait(2)
    confirming.send(leaving)
    confirming.wait(10)
    assert [memo.values["failed_step"] for memo in confirming.memos.values()] == ["book"]


def test_after_closing_today_is_turned_down(desk):
    call = World(desk, at=datetime(2027, 1, 4, 18))
    assert through(call, "I'd like to book a visit.", "Today.").startswith(
        "We've closed for today."
    )


def test_a_caller_who_does_not_know_can_still_answer(call):
    assert "put you through" in through(call, "I'd like to book a visit.", "I don't know.")
    assert call.ask("Tuesday.") == "At what time?"


def with_the_step(desk, **keys):
    step = desk.flow.steps["book"].model_copy(update=keys)
    flow = desk.flow.model_copy(update={"steps": desk.flow.steps | {"book": step}})
    return World(replace(desk, flow=flow))


def test_a_value_that_was_declined_hides_no_other_from_the_confirmation(desk):
    call = with_the_step(desk, confirm="That's {day} at {time} for {job}. Shall I book it?")
    reply = through(call, REQUEST, "I'd rather not say.", "Yes.", "Yes.", "Yes.")
    assert reply.startswith("That's Tuesday, January fifth at three P-M for no job given.")


def test_a_step_for_a_no_does_not_go_on_with_the_booking(desk):
    call = with_the_step(desk, on={"no": "kept"})
    reply = through(call, *TO_THE_CONFIRMATION, "No.")
    assert reply == "All right, I've left it as it is. Is there anything else?"


def test_cancelling_needs_the_reference_even_with_caller_id(desk):
    call = World(desk, caller_id="4125550199")
    call.let_finish()
    assert "reference" in call.ask("I want to cancel a visit.")
    assert "calling from" in through(call, "482193.", "Yes.")
    assert call.ask("Yes.").endswith("three P-M. Shall I cancel it?")
    assert "That visit is cancelled." in call.ask("Yes, cancel it.")
    assert call.acts[-1] == ("cancel", {"reference": "482193", "phone": "4125550199"})


def test_three_wrong_references_end_the_guessing(call):
    call.results["look_up"] = [Result("not_found")] * 4
    call.ask("I want to cancel a visit.")
    replies = [through(call, f"48219{n}.", "Yes.", "412 555 0199.", "Yes.") for n in range(3)]
    assert ["booking reference?" in reply for reply in replies] == [True, True, False]


def test_a_name_that_fails_twice_is_left_to_the_recording(call):
    through(call, REQUEST, "A dripping tap.")
    assert call.ask("No.").endswith("Could you spell it for me?")
    assert "J, O, A, N" in call.ask("J-O-A-N-S.")
    assert call.ask("No.").startswith("I'll pass on the recording")
    through(call, "Yes.", "Yes.")
    (act,), (memo,) = call.of_kind(commands.Act), call.memos.values()
    assert (act.arguments["name"], act.unconfirmed) == ("Sam Joans", {"name"})
    assert memo.unconfirmed == ("name",)


def test_a_yes_over_a_value_at_the_end_of_the_question_is_too_early(desk):
    call = with_the_step(desk, confirm="Shall I book {day} at {time}?")
    through(call, *TO_THE_CONFIRMATION[:-1], "Yes.")
    call.say("Yes.")
    call.wait(2.4)
    call.ask("Yes.")
    assert not call.acts


INTERRUPTIONS = ["Yes.", "No.", "Mm-hm.", "", "Hold on.", "Sorry?", "Actually, Wednesday."]
INTERRUPTIONS += [
    "When is the rent due?",
    "Yes, book it.",
    "Goodbye.",
    "Never mind.",
    "There's a fire!",
]
moves = st.one_of(
    st.tuples(st.just("say"), st.sampled_from(INTERRUPTIONS), st.sampled_from([0.2, 1])),
    st.tuples(st.just("say"), st.just("Yes."), st.just(0.3)),
    st.tuples(st.just("wait"), st.sampled_from([0, 0.1, 0.3, 0.6, 1.2, 3, 6, 9])),
    st.tuples(st.just("press"), st.sampled_from("0125")),
)


def assert_at_most_one_booking_and_that_agreed_to(call):
    assert len(bookings(call)) <= 1
    for at, act in call.issued:
        if isinstance(act, commands.Act) and call.agent.flow.action_at(act.step).changes:
            day = act.arguments.get("day") or act.arguments["new_day"]
            heard = [text for ended, text in call.heard_out if ended <= at and "January" in text]
            assert {"2027-01-05": "Tuesday", "2027-01-06": "Wednesday"}[day] in heard[-1]
            started = [text for began, text in call.started if began < at and text.endswith("?")]
            assert started[-1].startswith("Shall I")
            assert call.last_input_before(at).startswith(("Yes", "Mm-hm", "1"))


@settings(max_examples=400)
@given(
    st.integers(0, len(TO_THE_CONFIRMATION) - 1),
    st.lists(moves, max_size=12),
    st.sampled_from(["Act", "Decide", "Recognise"]),
    st.sampled_from([0.01, 0.5, 3]),
)
def test_whatever_is_said_and_whenever(desk, done, script, slow, seconds):
    call = World(desk)
    for words in TO_THE_CONFIRMATION[:done]:
        call.ask(words)
    call.say(TO_THE_CONFIRMATION[done])
    call.delays[slow] = seconds if slow == "Act" else min(seconds, 0.5)
    for move, *details in script:
        getattr(call, move)(*details)
        assert call.ending or call.expects_an_event or call.core.deadline <= call.now + 60
    call.wait(200)
    assert call.ending
    assert_at_most_one_booking_and_that_agreed_to(call)
    again = call.new_core()
    assert all(again.handle(at, event) == issued for at, event, issued in call.core.log)


@pytest.mark.parametrize("upset", [None, "Actually, Wednesday.", "When is the rent due?", "Yes."])
def test_a_hang_up_or_an_interruption_at_every_point(desk, upset):
    """Every fifth of a second, from the request until the reference has been read."""
    turns, booked = [*TO_THE_CONFIRMATION, "Yes."], set()
    for done, tenths in ((done, tenths) for done in range(5) for tenths in range(0, 80, 2)):
        call = World(desk)
        call.delays["Act"] = 0.5
        for words in turns[:done]:
            call.ask(words)
        call.say(turns[done])
        call.wait(tenths / 10)
        if upset:
            through(call, upset, *turns[done + 1 :])
        call.send(events.LineClosed("the caller hung up"))
        call.wait(10)
        assert call.ending
        assert_at_most_one_booking_and_that_agreed_to(call)
        assert upset or done == 4 or not call.acts
        booked.add(len(bookings(call)))
    assert 1 in booked
