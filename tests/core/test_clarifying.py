"""Answer when sure, ask when close, and otherwise decline."""

import pytest
from world import RENT, RUBBISH

from bridge.commands import Search

OFFER = "Would you like me to put you through to someone?"


@pytest.fixture
def asked(call):
    call.probability = call.deep_probability = 0.5
    assert call.ask("What about the rent?") == "Do you mean rent?"
    return call


@pytest.mark.parametrize(
    ("deep", "reply"),
    [(0.9, RENT), (0.5, "Do you mean rent?"), (0.2, f"Sorry, I don't know that. {OFFER}")],
)
def test_the_deep_search_settles_what_the_fast_one_doubts(call, deep, reply):
    call.probability, call.deep_probability = 0.5, deep
    assert call.ask("When is the rent due?") == reply


def test_a_deep_search_waits_for_the_turn_to_be_over(call):
    call.probability = 0.5
    call.say("It is about the rent,")
    call.wait(1)
    assert [search.deep for search in call.of_kind(Search)] == [False]


YES = "Yes.|Yeah, that's it.|Yes, the rent.|I think so.|Absolutely.|Sorry, yes.|Yes, sir.|I did.|"


@pytest.mark.parametrize("words", f"{YES}The rent.|Yes, that's what I'm asking.".split("|"))
def test_a_yes_gets_the_answer(asked, words):
    assert asked.ask(words) == RENT


def test_the_keypad_answers_too(asked):
    asked.press("1")
    assert asked.reply() == RENT


@pytest.mark.parametrize("words", ["No.", "Not really.", "No, something else."])
def test_a_no_is_declined_with_the_offer_of_a_person(asked, words):
    assert asked.ask(words) == f"Sorry, I don't know that. {OFFER}"


@pytest.mark.parametrize("words", ["No, the rubbish.", "Yes, and when is the rubbish collected?"])
def test_other_words_are_a_new_question(asked, words):
    asked.probability = 0.9
    assert asked.ask(words) == RUBBISH


def test_a_follow_up_leans_on_the_question_that_was_clarified(asked):
    asked.ask("Yes.")
    asked.ask("And on Saturday?")
    assert asked.of_kind(Search)[-1].wordings == ("What about the rent on Saturday?",)


def test_what_the_caller_did_not_mean_is_not_offered_again(asked):
    assert asked.ask("No, the monthly rent.").startswith("Sorry, I don't know that.")


def test_a_side_question_that_needs_clarifying_returns_to_its_step(call):
    call.ask("Call me back.")
    call.probability = call.deep_probability = 0.5
    assert call.ask("When is the rent due?") == "Do you mean rent?"
    assert call.ask("Yes.") == f"{RENT} What number should we call you on?"
