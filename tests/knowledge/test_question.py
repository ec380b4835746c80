"""What the language pack makes of a question's wording."""

import pytest

from bridge.knowledge.question import Question
from bridge.language import plain


@pytest.mark.parametrize(
    ("said", "reworded"),
    [
        ("Is the sauna free?", "How much is the sauna?"),
        ("Do members have to pay for towels?", "What is the cost for towels?"),
        ("Sorry, what time does the bar shut?", "Sorry, when does the bar open?"),
        ("What time does the bar close on Monday?", "When does the bar open?"),
        ("When does lunch finish?", "When is lunch?"),
        ("Where do I pick up my ticket?", "Where is my ticket?"),
        ("What's your policy on cameras?", "Are cameras allowed?"),
        ("Is the bar open on Sunday?", "When is the bar open?"),
        ("Are you free?", "Are you free?"),
        ("When is the court free?", "When is the court free?"),
    ],
)
def test_rewording(english, said, reworded):
    assert plain(Question(said, english).reworded) == plain(reworded)


@pytest.mark.parametrize(
    ("said", "has_it", "lacks_it"),
    [
        ("How much is a towel?", "Towels are £2.", "Towels are changed daily."),
        ("What time does the bar close?", "Bar: 9-5.", "The bar is closed on Monday."),
        ("When is the fee due?", "Pay before you travel.", "The fee can be paid by card."),
        ("How long is the tour?", "It takes 90 mins.", "The tour costs 9 euros."),
        ("Where do I pay the fine?", "Pay at the kiosk.", "The fine is 9 euros."),
        ("How many can come?", "Up to six may come.", "Groups are welcome."),
        ("I know how much it is. Where is it?", "Place: Room 4.", "It costs 9 euros."),
    ],
)
def test_the_kind_of_answer(english, said, has_it, lacks_it):
    question = Question(said, english)
    assert question.finds_its_kind_in(has_it)
    assert question.misses_its_kind_in(lacks_it)


@pytest.mark.parametrize("said", ["Can I pay the fee by card?", "Can I swim when I arrive?", ""])
def test_any_sentence_may_answer_a_question_of_no_kind(english, said):
    assert not Question(said, english).misses_its_kind_in("Certainly.")
