import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.values.expected import Expected, Kind
from bridge.values.reading import read, spelt

NAME = Expected(Kind.NAME)


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("It's Sam Jones.", "COMPLETE Sam Jones"),
        ("yeah hi my name is Dr. Priya Patel", "COMPLETE Priya Patel"),
        ("Mrs. Okafor speaking.", "COMPLETE Mrs Okafor"),
        ("sam jones", "COMPLETE Sam Jones"),
        ("Will Young.", "COMPLETE Will Young"),
        ("Mike Oscar", "COMPLETE Mike Oscar"),
        ("April O'Neil-Smith, from Acme.", "COMPLETE April O'Neil-Smith"),
        ("Anna van der Berg", "COMPLETE Anna van der Berg"),
        ("John F. Kennedy", "COMPLETE John F Kennedy"),
        ("Jones, Sam Jones.", "COMPLETE Sam Jones"),
        ("First name Sam, last name Jones.", "COMPLETE Sam Jones"),
        ("Sam Jones, sorry, Jonas.", "COMPLETE Sam Jonas"),
        ("Sam Jones, 412 555 0199", "COMPLETE Sam Jones"),
        ("Sam Jones, and my tap is leaking.", "COMPLETE Sam Jones"),
        ("Sam Jones is my name, I live in 4B. AC is broken.", "COMPLETE Sam Jones"),
        ("TJ Miller", "COMPLETE TJ Miller"),
        ("Jones, J-O-N-E-S.", "COMPLETE Jones"),
        ("Sam Jones, that's J-O-A-N-S.", "COMPLETE Sam Joans"),
        ("John Smith, J-O-N.", "POSSIBLE Jon Smith"),
        ("John Smith, J-O-N-S-M-Y-T-H.", "COMPLETE Jon Smyth"),
        ("Sam, J-O-N-E-S", "POSSIBLE Sam Jones"),
        ("S-A-M, J-O-N-E-S.", "POSSIBLE Sam Jones"),
        ("Mike, M-I-K-E.", "COMPLETE Mike"),
        ("Neve, spelled N-I-A-M-H.", "POSSIBLE Niamh"),
        ("Ann McKay, M-C-K-A-Y", "COMPLETE Ann McKay"),
        ("Sam Jones, J-O", "PARTIAL Sam Jo-"),
        ("Kilo India Mike", "POSSIBLE Kim"),
        ("H, A, double L.", "POSSIBLE Hall"),
        ("Dell, B as in boy, E, double L", "COMPLETE Bell"),
        ("Smith with a y", "COMPLETE Smyth"),
        ("Catherine Cook, with a K.", "COMPLETE Katherine Cook"),
        ("Katherine with a K", "COMPLETE Katherine"),
        ("Steven with a PH, Clark with an E.", "COMPLETE Stephen Clarke"),
        ("Philip with two L's", "COMPLETE Phillip"),
        ("Sarah without the H", "COMPLETE Sara"),
        ("My name is", "PARTIAL"),
    ],
)
def test_name(hear, words, heard):
    assert hear(NAME, words) == heard


@pytest.mark.parametrize(
    "words",
    [
        "I don't know",
        "yes",
        "why do you need that",
        "my tap is leaking",
        "Tuesday",
        "Will you call me?",
        "Water is coming through the ceiling.",
        "I'm not sure.",
        "It's urgent.",
        "I'd rather not say.",
        "No, that's wrong.",
        "Apartment 12.",
        "Can I have a minute?",
        "Are you a robot?",
    ],
)
def test_no_name(hear, words):
    assert hear(NAME, words) == "NONE"


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Preeya Patell", "Priya Patel"),
        ("Catherine Moss", "Kathryn Moss"),
        ("Tom Smith", "Tom Smyth"),
        ("Tom Smith, S-M-I-T-H", "Tom Smith"),
        ("Mark Jones", "Mark Jones"),
    ],
)
def test_a_known_spelling_is_taken_unless_the_caller_gives_their_own(english, words, name):
    known = ("Dr. Priya Patel", "Kathryn Moss", "Al Smyth", "Mary Jones")
    assert read(Expected(Kind.NAME, known=known), words, english).value == name


def test_letters_that_sound_alike_are_spelt_with_a_word(english):
    assert spelt("Jo Day", english) == "J, O, space, D as in Delta, A, Y"


@settings(max_examples=60)
@given(st.lists(st.from_regex(r"[A-Z][a-z]{2,9}", fullmatch=True), min_size=1, max_size=2))
def test_a_spelt_name_gives_the_name(english, words):
    name = " ".join(words)
    assert read(NAME, spelt(name, english), english).value == name
