from dataclasses import replace

import pytest
from world import RENT, World

from bridge.commands import Outcome, Search, Write
from bridge.events import HearingLost, KeyPressed, LineClosed
from bridge.turns.settings import Switches, Timing

TWO_THINGS = "When is the rent due and when is the rubbish collected?"


def test_one_sentence_that_answers_is_quoted_without_the_llm(call):
    assert call.ask("When is the rent due?") == RENT
    assert not call.of_kind(Write)


def test_a_supported_draft_is_spoken_clause_by_clause_while_it_is_written(call):
    call.applied = True
    call.draft = "Yes, rent is due on the first of the month, and rubbish is collected on Tuesday."
    call.ask(TWO_THINGS)
    assert call.finished == [
        "rent is due on the first of the month,",
        "and rubbish is collected on Tuesday.",
    ]
    last_word_at = call.core.log[-1].at
    for entry in call.core.log:
        if getattr(entry.event, "finished", False):
            last_word_at = entry.at
    assert call.started[-2][0] < last_word_at


@pytest.mark.parametrize(
    "draft",
    [
        "Rent is due on the fifth. Rubbish is collected on Tuesday.",
        "Rent is due on the first of the month. Rubbish is collected on Monday.",
        "Rent is due on the first of the month. I will waive your fee.",
        "",
    ],
)
def test_a_stopped_draft_gives_way_to_the_sources_own_sentences(call, draft):
    call.applied, call.draft = True, draft
    assert call.ask(TWO_THINGS) == f"{RENT} Rubbish is collected on Tuesday."


def test_without_the_llm_the_sources_are_quoted(call):
    call.applied, call.failing = True, {"Write"}
    assert call.ask(TWO_THINGS) == f"{RENT} Rubbish is collected on Tuesday."


def test_small_talk_is_written_but_may_state_no_fact(call):
    assert call.ask("And how are you today?") == "I'm well, thank you."
    call.draft = "The gym is on the second floor."
    assert call.ask("So how are you?") == "I'm an automated assistant. What would you like to know?"


def test_an_unknown_answer_offers_a_person_and_yes_transfers_after_saying_so(call):
    assert call.ask("Is there a gym?").endswith("put you through to someone?")
    assert call.ask("Yes, please.") == "I'll put you through to someone now."
    assert call.ending.outcome is Outcome.TRANSFER


@pytest.mark.parametrize("start", ["Can I speak to a person, or", "Are pets OK? Never mind,"])
def test_a_start_that_was_given_up_is_not_searched(call, start):
    call.ask(f"{start} on what day is the rent due?")
    assert call.of_kind(Search)[-1].wordings == ("on what day is the rent due?",)


def test_two_questions_are_both_quoted(call):
    assert call.ask(TWO_THINGS) == f"{RENT} Rubbish is collected on Tuesday."
    assert not call.of_kind(Write)


def test_with_quotes_off_the_llm_writes_every_answer(desk):
    call = World(replace(desk, switches=Switches(quotes=False)))
    call.let_finish()
    call.draft = "Rent is due on the 1st of the month."
    assert call.ask("When is the rent due?") == call.draft


def test_doubtful_words_that_find_nothing_are_heard_again_once_the_turn_is_over(call):
    call.misheard = {"When is the rent due?": "When is the Ren Du?", "Are pets OK?": "Or pets OK?"}
    ended = call.say("When is the rent due?")
    call.let_finish()
    call.wait(5)
    assert call.finished == [RENT]
    call.ask("Are pets OK?")
    call.ask("Is there a gym?")
    slow = [at for at, command in call.issued if getattr(command, "slowly", False)]
    assert slow == [pytest.approx(ended + 0.35)]


def test_a_line_that_cannot_transfer_offers_a_call_back_instead(desk):
    call = World(desk, can_transfer=False)
    call.let_finish()
    offer = "Would you like someone to call you back?"
    assert call.ask("Is there a gym?") == f"Sorry, I don't know that. {offer}"
    assert call.ask("Can I speak to a person?").endswith("Shall I have someone call you back?")
    assert call.ask("Yes, please.") == "What number should we call you on?"
    assert not call.ending


def test_zero_reaches_a_person_even_over_the_greeting_and_nothing_stops_that(desk):
    call = World(desk)
    call.wait(0.5)
    call.send(KeyPressed("0"))
    call.send(KeyPressed("5"))
    call.ask("No, wait, when is the rent due?")
    assert call.finished == ["I'll put you through to someone now."]
    assert call.ending.outcome is Outcome.TRANSFER


def test_another_key_gets_a_hint(call):
    call.send(KeyPressed("5"))
    call.let_finish()
    assert "press zero" in call.finished[0]


def test_one_goodbye_is_played_to_its_end(call):
    call.say("That's all, thanks. Bye.")
    call.wait(1)
    call.ask("Bye now.")
    assert call.finished == ["Thank you for calling.", "Goodbye."]
    assert call.ending.outcome is Outcome.DONE


def test_a_caller_who_says_no_and_then_thinks_of_something_is_not_hung_up_on(call):
    call.ask("Thank you.")
    call.say("No.")
    call.wait(0.7)
    assert call.ask("Oh, actually, when is the rent due?") == RENT
    assert not call.ending


def test_sorry_gets_the_last_reply_again_and_hello_never_the_greeting(call):
    call.ask("When is the rent due?")
    assert call.ask("Hello?").startswith("I'm here.")
    assert call.ask("Sorry?") == RENT
    assert call.ask("Can you say that again?") == RENT


def test_a_follow_up_is_searched_under_the_last_subject(call):
    call.ask("What about keys?")
    call.ask("How do I get it?")
    wordings = ("How do I get a replacement key?", "Keys: How do I get it?")
    assert call.of_kind(Search)[-1].wordings == wordings
    call.ask("Is there a gym?")
    call.ask("How much is that?")
    assert call.of_kind(Search)[-1].wordings == ("Is there a gym: How much is that?",)


@pytest.mark.parametrize("engine", ["Recognise", "Search"])
def test_when_an_engine_fails_the_caller_hears_why_and_goes_to_a_person(call, engine):
    call.failing.add(engine)
    if engine == "Recognise":
        assert call.ask("When is the rent due?").startswith("Sorry, I didn't catch that.")
    assert call.ask("When is the rent due?") == (
        "Sorry, I'm having a technical problem. I'll put you through to someone now."
    )
    assert (call.ending.outcome, call.ending.cause) == (Outcome.FAILED, f"{engine} failed")


def test_when_not_even_the_apology_can_be_said_the_call_is_handed_back(call):
    call.failing.add("Say")
    call.ask("When is the rent due?")
    assert call.ending.outcome is Outcome.FAILED


def test_a_caller_whom_we_cannot_hear_is_told(call):
    call.send(HearingLost("wrong codec"))
    call.let_finish()
    assert "technical problem" in call.finished[0]
    assert call.ending.cause == "wrong codec"


def test_a_call_at_its_time_limit_goes_to_a_person(desk):
    call = World(replace(desk, timing=Timing(max_call=10)))
    call.say("When is the rent due?")
    call.wait(20)
    assert "Sorry, this call has reached its time limit." in call.finished
    assert call.ending.outcome is Outcome.TRANSFER


def test_only_our_own_goodbye_tells_the_dialplan_to_hang_up(call):
    call.send(LineClosed("the caller hung up"))
    assert call.ending.outcome is Outcome.CLOSED


def test_the_half_of_a_question_that_has_no_answer_is_not_passed_over(call):
    assert call.ask("When is the rent due and is there a gym?").startswith(
        f"{RENT} I don't know about the rest. Would you like"
    )


@pytest.mark.parametrize("words", ["That's fine.", "It's okay.", "That's all right, thanks."])
def test_a_polite_refusal_of_an_offer_transfers_nobody(call, words):
    call.ask("Is there a gym?")
    assert call.ask(words) == "Is there anything else?"


def test_a_draft_whose_search_fails_does_not_break_into_the_turn(call):
    call.failing.add("Search")
    call.say("About the rent and")
    call.wait(2)
    call.failing.clear()
    assert call.ask("when it is due?") == RENT


def test_without_the_one_goodbye_switch_a_question_can_break_into_it(desk):
    call = World(replace(desk, switches=Switches(one_goodbye=False)))
    call.let_finish()
    call.say("That's all, bye.")
    call.wait(0.7)
    assert call.ask("Wait, when is the rent due?") == RENT
