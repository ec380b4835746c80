import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.language import split_words


@pytest.mark.parametrize(
    ("words", "intent"),
    [
        ("Can I speak to a real person, please?", "person"),
        ("I'd like to talk to someone about my rent.", "person"),
        ("Operator.", "person"),
        ("Is this a robot?", "automated"),
        ("Okay, thanks very much, bye.", "goodbye"),
        ("No, that's all, thank you.", "goodbye"),
        ("Hang on a second.", "hold_on"),
        ("Sorry, could you repeat that?", "repeat"),
        ("Hello? Are you there?", "hello"),
        ("No, thanks.", "no"),
        ("Yes, please.", "yes"),
        ("Great, thank you.", "thanks"),
        ("Thanks. And when is the rent due?", None),
        ("Thanks for that, and when is the rent due?", None),
        ("Is there someone in the office on Monday?", None),
        ("No parking is left, where do I go?", None),
        ("By when?", None),
        ("Can you put me through to the office?", "person"),
        ("No, don't put me through.", "no"),
        ("I don't want to talk to a person.", None),
        ("What hours can I talk to someone in the office?", None),
        ("That's it?", None),
        ("Alright, thank you, that's helpful. Bye.", "goodbye"),
        ("No, I think that's it for me.", "goodbye"),
        ("I don't think so.", "no"),
        ("No, I'm okay.", "no"),
        ("Wait, I need to know when rent is due.", None),
        ("Let me check, when is rent due?", None),
        ("Is this the real estate office?", None),
        ("I see.", "noted"),
        ("Stop, stop.", "stop"),
        ("What is the pet deposit?", None),
        ("M" + "m" * 200 + " what a day", None),
    ],
)
def test_an_intent_is_the_whole_turn(english, words, intent):
    assert english.intent(words) == intent


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("It is $25.", "It is 25 dollars."),
        ("It is £1,200.50 a year", "It is 1,200 pounds 50 a year"),
        ("Open 9:00am-5pm", "Open 9 A-M to 5 P-M"),
        ("From 9 a.m. to noon", "From 9 A-M to noon"),
        ("I am here", "I am here"),
        ("$1, $0.50, $30.00 or $5 million", "1 dollar, 50 cents, 30 dollars or 5 million dollars"),
        ("£2.50/month, or $5-$10", "2 pounds 50 per month, or 5 dollars to 10 dollars"),
        ("Mon-Fri 09:00-17:30", "Monday to Friday 9 A-M to 5:30 P-M"),
        ("At 9:05 pm or 10:00", "At 9 oh 5 P-M or 10 o'clock"),
        ("Call 1 - 800 - 772 - 1213.", "Call 1, 8 0 0, 7 7 2, 1 2 1 3."),
        ("Ring 0161 496 0123 or dial 911", "Ring 0 1 6 1, 4 9 6, 0 1 2 3 or dial 9 1 1"),
        ("5-10 days from 2027-03-04", "5 to 10 days from March 4, 2027"),
        ("See **the form** [3]. 😀", "See the form."),
        ("No. 30 days is the least.", "No. 30 days is the least."),
        ("Form 22-1990, apartment 3-101", "Form 22-1990, apartment 3-101"),
        ("950-1200 a month, or call 555-0100", "950 to 1200 a month, or call 5 5 5, 0 1 0 0"),
        ("Children <12 and orders >$50", "Children under 12 and orders over 50 dollars"),
        ("Press # or dial *67", "Press pound or dial star 67"),
        ("<hour x> or <month 99>", "hour x or month 99"),
        ("2 1/2 miles, due on 1/2", "2 and a half miles, due on 1/2"),
        ("0800 123 456 24 hours a day", "0 8 0 0, 1 2 3, 4 5 6 24 hours a day"),
        ("+44 (0)20 7946 0123", "plus 4 4, 2 0, 7 9 4 6, 0 1 2 3"),
        ("A $25 fee, US$50k, $15/hr", "A 25 dollar fee, 50 thousand dollars, 15 dollars per hour"),
        ("£1,200pcm or €12,50", "1,200 pounds per month or 12 euros 50"),
        ("9 a.m.-5 p.m. on Sun and Mon", "9 A-M to 5 P-M on Sunday and Monday"),
    ],
)
def test_written_forms_are_said_as_a_person_would(english, written, said):
    assert english.speakable(written) == said


def test_sentences_do_not_end_at_titles_initials_or_decimals(english):
    text = "Ask Dr. A. Rao. It costs 2.50 euros! Really? Come at 9 a.m. or later."
    assert english.sentences(text) == [
        "Ask Dr. A. Rao.",
        "It costs 2.50 euros!",
        "Really?",
        "Come at 9 a.m. or later.",
    ]


@given(st.lists(st.sampled_from(["One", "two", "3", "Dr.", "end.", "so,", "é?", "\n", "-"])))
def test_clauses_are_short_and_lose_no_word(english, pieces):
    text = " ".join(pieces * 4)
    clauses = english.clauses(text)
    assert split_words(" ".join(clauses)) == split_words(text)
    assert all(len(clause.split()) <= 24 for clause in clauses)


@pytest.mark.parametrize(
    ("words", "intent"),
    [
        ("Can you hold on a second?", "hold_on"),
        ("Hold on, let me see where I put it.", "hold_on"),
        ("Give me two minutes.", "hold_on"),
        ("Hold on, when is the rent due?", None),
        ("Nobody answered earlier, can you call me back?", "call_back"),
        ("How do I get a call back?", "call_back"),
        ("I'd like a callback, please.", "call_back"),
        ("You can call me Sam.", None),
        ("I got a call back from you about my rent.", None),
        ("Please don't call me back.", None),
        ("My sink is leaking, that's all.", None),
        ("Uh-huh.", "okay"),
        ("Sorry, I'm back.", "back"),
    ],
)
def test_requests_for_time_and_for_a_call_back(english, words, intent):
    assert english.intent(words) == intent
