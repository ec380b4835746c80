import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.dialogue.draft import Draft
from bridge.dialogue.grounding import Grounds, is_harmless_chat
from bridge.dialogue.variety import Variety
from bridge.knowledge.finding import Passage
from bridge.knowledge.quote import whole

MORE = Passage(
    "Rules",
    (
        "Barbecues are not allowed on balconies.",
        "The pool opens on Monday and the sauna opens on Thursday.",
        "The fee is refunded if you cancel early.",
        "Swimming is free on Sundays.",
        "You will pay for the damage.",
    ),
)


@pytest.fixture(scope="module")
def grounds(desk):
    return Grounds([each.sentences for each in (*desk.passages, MORE)], desk.language)


def test_every_source_sentence_supports_itself(desk, grounds):
    for passage in (*desk.passages, MORE):
        for sentence in passage.sentences:
            if not sentence.startswith(("It ", "These ")):
                assert grounds.sources_of(sentence) == {sentence}


@pytest.mark.parametrize(
    "clause",
    [
        "The office is closed on Saturday.",
        "The pet deposit is $200.",
        "The fee for late rent is twenty-five dollars.",
        "The laundry room is open every day from 7 am to 10 pm.",
        "Parcels are kept in the mail room next to the lobby for 10 days.",
        "and recycling is collected on Friday.",
        "Rubbish is collected on Tuesday and recycling is collected on Friday.",
        "The sauna opens on Thursday.",
    ],
)
def test_rewordings_that_add_nothing_may_be_spoken(grounds, clause):
    assert grounds.sources_of(clause)


@pytest.mark.parametrize(
    "clause",
    [
        "The office is open on Saturday.",
        "The office is not closed on Saturday.",
        "The office is open from 5 pm to 9 am.",
        "The laundry room is closed on Sunday.",
        "It is closed on Saturday and Sunday.",
        "Rent is 25 dollars.",
        "The rent is late.",
        "The deposit is 200 dollars.",
        "The pet deposit is 250 dollars.",
        "Dogs are allowed.",
        "Large dogs are allowed.",
        "Rubbish is collected on Friday.",
        "Rubbish and recycling are collected on Friday.",
        "A resident's parking permit costs 40 dollars.",
        "Barbecues are allowed on balconies.",
        "The pool opens on Thursday.",
        "The fee is refunded.",
        "The gym is on the second floor.",
        "Rent is due on the first of the month, and I will refund you.",
        "The office is closed.",
        "Parcels are kept in the lobby.",
        "Rent is due in the month.",
        "We will give 30 days of written notice before you move out.",
        "Swimming is free.",
        "We will pay for the damage.",
        "Yes.",
        "It is.",
    ],
)
def test_anything_else_is_stopped(grounds, clause):
    assert grounds.sources_of(clause) is None


@given(st.integers(0, 9999))
def test_only_the_sources_number_passes(grounds, number):
    assert bool(grounds.sources_of(f"A replacement key costs {number} dollars.")) == (number == 15)


@given(st.text(max_size=60))
def test_no_text_passes_with_a_word_that_the_sources_lack(grounds, text):
    assert grounds.sources_of(f"Rent is due on the first of the month {text} zebra") is None


@pytest.mark.parametrize(
    ("clause", "harmless"),
    [
        ("I'm well, thank you.", True),
        ("I'm the automated assistant of the Elm Court maintenance desk.", True),
        ("I'm a real person.", False),
        ("My name is Sarah.", False),
        ("We are open today.", False),
        ("We will be there this afternoon.", False),
        ("It is.", False),
        ("you can.", False),
        ("Someone will be with you in 5 minutes.", False),
    ],
)
def test_small_talk_states_no_fact(desk, clause, harmless):
    assert is_harmless_chat(clause, desk.prompt, desk.language) is harmless


def test_a_sentence_that_a_draft_left_out_is_never_said_without_its_subject(desk):
    (laundry,) = (each for each in desk.passages if each.heading == "Laundry")
    draft = Draft([whole(laundry, 0.9, desk.language)], desk, Variety(desk.language))
    draft.add("The laundry room is in the basement.", finished=True)
    assert draft.left_out("Where is the laundry room, and what day?") == []
    assert draft.left_out("Where is it, and is it open?") == [laundry.sentences[1]]


def test_nor_after_another_subject_has_come_between(desk):
    passages = [each for each in desk.passages if each.heading in ("Laundry", "Quiet hours")]
    matches = [whole(each, 0.9, desk.language) for each in passages]
    draft = Draft(matches, desk, Variety(desk.language))
    draft.add("The laundry room is in the basement. Quiet hours are from 10 pm to 8 am.", True)
    assert draft.left_out("Where is it, and is it open?") == list(passages[0].sentences)


def test_a_stray_preposition_in_the_question_does_not_bring_a_source_again(desk):
    (laundry,) = (each for each in desk.passages if each.heading == "Laundry")
    draft = Draft([whole(laundry, 0.9, desk.language)], desk, Variety(desk.language))
    assert draft.add("The laundry room is in the basement.", finished=True)
    assert draft.left_out("Where do I go to for the laundry room?") == []
    assert draft.left_out("Where is the laundry room, and when is it open?")


@pytest.mark.parametrize(
    ("source", "half"),
    [
        (
            "If you cancel early, the fee is refunded and the deposit is kept.",
            "The deposit is kept.",
        ),
        ("Small dogs are welcome but only on a short lead.", "Small dogs are welcome."),
        ("Children can swim while adults supervise them.", "Children can swim."),
        ("For members, towels are free and parking is free.", "Parking is free."),
        ("A pass costs $20 for Saturday and Sunday.", "A pass costs $20 for Sunday."),
        ("Do not prop doors open and leave bags outside.", "Leave bags outside."),
    ],
)
def test_no_half_of_a_sentence_with_a_condition_or_negation_stands_alone(english, source, half):
    grounds = Grounds([[source]], english)
    assert grounds.sources_of(source) == {source}
    assert grounds.sources_of(half) is None
