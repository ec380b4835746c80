"""What is said of a passage, and what it is called, with no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.knowledge.finding import Passage
from bridge.knowledge.follow_up import Subject, wordings_of
from bridge.knowledge.hit import Hit
from bridge.knowledge.hours import Hours
from bridge.knowledge.parts import questions_in
from bridge.knowledge.question import Question
from bridge.knowledge.quote import for_the_day, quote
from bridge.language import split_words


@pytest.fixture
def quoted(english):
    def quoted(question, text, chosen, heading="", before=()):
        passage, nothing = Passage(heading, tuple(english.sentences(text))), np.zeros(3)
        hit = Hit(passage, 0, 0, 0, nothing, nothing, nothing, before)
        return quote(hit, [chosen], Question(question, english), english)

    return quoted


@pytest.mark.parametrize(
    ("question", "text", "said"),
    [
        ("Is the spa open?", "The spa is on the roof. It is open daily.", "The spa is open daily."),
        ("Sunday?", "The shop is open on Monday. It is closed then.", "The shop is closed then."),
        ("When can I get the key?", "The key is at the desk. It is open from 9.", None),
        ("Are parcels open?", "Parcels are kept downstairs. It is open daily.", None),
        ("Are they open?", "None of the pools are heated. They are open daily.", None),
        ("What does the towel cost?", "The towel is for the sauna. It costs $20.", None),
        ("Can I pay later?", "A fee is due at once. This can be waived.", None),
    ],
)
def test_it_is_replaced_only_where_nothing_else_can_be_meant(quoted, question, text, said):
    assert " ".join(quoted(question, text, 1, "Spa").quote) == (said or text)


def test_a_sentence_comes_with_what_it_leans_on_and_what_limits_it(quoted):
    text = "This is free. However, a second costs $5. Ask us."
    match = quoted("Is it free?", text, 0, before=("You get a pass.",))
    assert match.sources == ("You get a pass.", "This is free.", "However, a second costs $5.")


def test_a_sentence_that_announces_a_list_comes_with_it(quoted):
    text = "One of these must be true. You live here. You work here."
    assert " ".join(quoted("Who can join?", text, 0).quote) == text


@pytest.mark.parametrize(
    ("question", "text", "said"),
    [
        ("Do I need to book?", "Yes. Ring first.", "Yes. Ring first."),
        ("Can I just turn up?", "No. Just come in.", "Just come in."),
        ("Can I just turn up?", "No, just come in.", "Just come in."),
        ("Can I just turn up?", "No, unless it rains.", "Do I need to book? No, unless it rains."),
        ("Can I just turn up?", "No.", "Do I need to book? No."),
    ],
)
def test_a_yes_or_no_is_said_only_to_its_own_question(quoted, question, text, said):
    assert " ".join(quoted(question, text, 0, "Do I need to book?").quote) == said


@pytest.mark.parametrize(
    ("text", "heading", "about"),
    [
        ("The fee for late rent is 25 dollars.", "Rent", "the fee for late rent"),
        ("A replacement key costs $15.", "Keys", "the cost of a replacement key"),
        ("Rent is due on the first of the month.", "Rent", "when rent is due"),
        ("Parcels are kept in the mail room.", "Post", "where parcels are kept"),
        ("If you lose it, tell us.", "Cards", "what happens if you lose it"),
        ("Use the app.", "How do I change my address?", "how to change your address"),
        ("Ask us.", "Can I sublet?", "whether you can sublet"),
        ("A late fee applies if rent is late.", "Late payment", "late payment"),
        ("Please note that towels are free.", "Towels", "towels"),
        ("No dogs are allowed.", "Pets", "whether dogs are allowed"),
        ("Pay on time.", "Rent", ""),
    ],
)
def test_what_the_caller_is_asked_if_they_mean(quoted, text, heading, about):
    assert quoted("How much is the rent?", text, 0, heading).about == about


@pytest.mark.parametrize(
    ("turn", "parts"),
    [
        ("When is rent due and where do I park?", ["When is rent due?", "where do I park?"]),
        ("I lost my key, how much is a new one?", None),
        ("When I move out, do I get my deposit?", None),
        ("Can I bring my dog, who is a guide dog?", None),
        ("How much is the fee, when it is late?", None),
        ("I lost my key and can't get in. What is the fee?", None),
        ("How do I pay? Can you help me?", None),
        ("I have a cat. Is that okay? And is there a fee?", None),
        ("Where is it? I'm lost. And is it free?", ["Where is it?", "I'm lost. is it free?"]),
    ],
)
def test_a_story_or_an_afterthought_is_no_question_of_its_own(english, turn, parts):
    assert questions_in(turn, english) == (parts or [turn])


@pytest.mark.parametrize(
    ("before", "words", "wording"),
    [
        ("Is the pool open on Saturday?", "What about tomorrow?", "Is the pool open tomorrow?"),
        ("Is the pool open late?", "And the gym?", "Is the gym open late?"),
        ("How much is the pool?", "And for children?", "How much is the pool for children?"),
    ],
)
def test_half_a_question_takes_the_rest_from_the_last(english, before, words, wording):
    assert wordings_of(words, Subject(before, "Pool", "the pool"), english)[0] == wording


def test_the_hours_that_apply_are_of_the_place_where_the_thing_is_done(english):
    texts = [
        "A refund is given if you cancel 48 hours before the day of your visit.",
        "The pool is open daily from 6 am to 10 pm.",
        "The office is open Monday to Saturday, 9 am to 5 pm. On Saturday it closes at noon.",
        "Pool keys and refunds are collected at the office.",
    ]
    *_, office, keys = passages = [Passage("", tuple(english.sentences(text))) for text in texts]
    hours = Hours(passages, english)
    assert hours.that_apply_to(keys) == office
    assert not hours.timeless("Can dogs stay in the garden at night?")
    saturday = Question("Can I collect a key on Saturday at 3 pm?", english)
    assert for_the_day(office, saturday, english).quote == office.sentences


@given(st.lists(st.sampled_from(["and", "is", "it", "what", "key,", "fee?", "I.", "plus", "than"])))
def test_no_turn_loses_a_word_that_names_something(english, words):
    turn = " ".join(words)
    parts = questions_in(turn, english)
    kept = split_words(" ".join(parts))
    assert [w for w in kept if w in ("key", "fee")] == [
        w for w in split_words(turn) if w in ("key", "fee")
    ]
    for part in parts:
        assert all(wordings_of(part, Subject(turn or "key", "Keys", "a key"), english)) or not part
