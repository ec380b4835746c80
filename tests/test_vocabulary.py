import pickle

import pytest

from bridge.vocabulary import pronouncing

VOCABULARY = {
    "Siobhan": "Shivawn",
    "St. John": "Sinjun",
    "St. John Street": "Saint John Street",
    "C++": "see plus plus",
    "Shivawn": "wrong",
    "Elm": "",
}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ask SIOBHAN, or siobhan's deputy.", "Ask Shivawn, or Shivawn's deputy."),
        ("Siobhans at Elm", "Siobhans at Elm"),
        ("Mr St. John of St. John Street", "Mr Sinjun of Saint John Street"),
        ("C++ costs $5", "see plus plus costs 5 dollars"),
    ],
)
def test_whole_terms_are_said_as_given(english, text, said):
    assert pronouncing(english, VOCABULARY).speakable(text) == said


def test_the_copy_can_go_to_another_process_and_the_original_is_unchanged(english):
    copy = pickle.loads(pickle.dumps(pronouncing(english, VOCABULARY)))
    assert (copy.speakable("Siobhan"), english.speakable("Siobhan")) == ("Shivawn", "Siobhan")
