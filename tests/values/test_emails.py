import pytest

from bridge.values.expected import Expected, Kind
from bridge.values.reading import spoken

EMAIL = Expected(Kind.EMAIL)


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("sam dot jones at gmail dot com", "COMPLETE sam.jones@gmail.com"),
        ("It's sam.jones@gmail.com.", "COMPLETE sam.jones@gmail.com"),
        ("Sam Jones at Gmail.com", "COMPLETE samjones@gmail.com"),
        ("Sam Jones, all one word, at hot male dot com, thanks", "COMPLETE samjones@hotmail.com"),
        ("My email is S-A-M underscore eighty four at G mail", "POSSIBLE sam_84@gmail.com"),
        ("j dash p at elm court dot co dot uk", "COMPLETE j-p@elmcourt.co.uk"),
        ("S-A-M dot J-O at gmail dot com", "COMPLETE sam.jo@gmail.com"),
        ("sam_j-2@my-firm.org", "COMPLETE sam_j-2@my-firm.org"),
        ("You can use help at acme dot org", "COMPLETE help@acme.org"),
        ("john at aol dot com, that's J-O-N", "COMPLETE jon@aol.com"),
        ("sam dot jones, J-O-A-N-S, at yahoo.com", "COMPLETE sam.joans@yahoo.com"),
        ("sam at gmail dot com, sorry, at outlook dot com", "COMPLETE sam@outlook.com"),
        ("sam@gmail.com, and my number is 412 555 0199", "COMPLETE sam@gmail.com"),
        ("sam dot jones", "PARTIAL sam.jones"),
        ("sam at", "PARTIAL sam@"),
        ("sam at acme dot", "PARTIAL sam@acme"),
        ("I don't have one", "NONE"),
        ("I'm at work", "NONE"),
        ("Yes.", "NONE"),
    ],
)
def test_email(hear, words, heard):
    assert hear(EMAIL, words) == heard


def test_only_a_well_known_domain_is_said_as_a_word(english):
    assert spoken(EMAIL, "jo.k7@gmail.com", english) == "J, O, dot, K, seven, at Gmail dot com"
    assert spoken(EMAIL, "jo@elm.org", english) == "J, O, at E, L, M dot org"
