"""Who a caller's words name."""

import pickle

import pytest

from bridge.office.directory import Directory
from bridge.office.directory_file import Entry, read_directory
from bridge.routes import Route

STAFF = """\
name,extension,team,email,other names,pronunciation,ring seconds,warm
Maria Lopez,201,Lettings,maria@example.com,,,15,yes
Maria Chen,202,Billing,chen@example.com,,,,
Sean O'Brien,203,Maintenance,sean@example.com,,,,
William Hart,204,Billing,,,,,
Mark Price,1205,Maintenance,,Sparky,,25,
May Good,206,,,,,,
Dr. Anil Patel,207,,,,,,
Siobhán de la Cruz,208,,,,shiv-AWN de la krooz,,
Brent He,,,brent@example.com,,,,
Maintenance,600,,fix@example.com,,,,no
Reception,100,,,,,,
Fax,300,,,,,,
IT,400,,,,,,
"""
LOPEZ, CHEN, SEAN, BILL = "Maria Lopez", "Maria Chen", "Sean O'Brien", "William Hart"


@pytest.fixture(scope="module")
def directory(saved, english):
    return pickle.loads(pickle.dumps(Directory(read_directory(saved(STAFF)), (), english)))


def told(found):
    """The names, with a question mark if it is not sure."""
    return found and " or ".join(each.name for each in found.parties) + "?" * (not found.sure)


def rung(party):
    return [(each.extension, each.warm) for each in party.targets]


@pytest.mark.parametrize(
    ("words", "who"),
    [
        ("Can I speak to Maria?", f"{LOPEZ} or {CHEN}"),
        ("Can I speak to Maria in billing?", CHEN),
        ("Is Maria from lettings there?", LOPEZ),
        ("Can I speak to Maria? Maria Chen.", CHEN),
        ("Can I speak to Sean? Maria Lopez.", SEAN),
        ("Can I speak to Sean? No, Maria Lopez.", LOPEZ),
        ("Is Shawn there?", SEAN),
        ("Can I speak to Bill?", BILL),
        ("Can I talk to Mr. Price?", "Mark Price"),
        ("Can I speak to Sparky?", "Mark Price"),
        ("Can I speak to Doctor Patel?", "Dr. Anil Patel"),
        ("Can I speak to Ms. Cruz?", "Siobhán de la Cruz"),
        ("This is John, billing please.", "Billing"),
        ("IT, please.", "IT"),
        ("Can I speak to the operator?", "Reception"),
        ("Extension two oh one, please.", LOPEZ),
        ("Put me through to 2-0-3.", SEAN),
        ("Marie Lopes, please.", f"{LOPEZ}?"),
        ("Can I speak to Shivawn?", "Siobhán de la Cruz?"),
        ("Bill?", f"{BILL}?"),
        ("Price?", "Mark Price?"),
        ("Is May available?", "May Good?"),
        ("Can I speak to Maria Smith?", ""),
        ("Is Olga there?", ""),
        ("Can I speak to accounting?", ""),
        ("Extension 300, please.", ""),
    ],
)
def test_who_is_asked_for(directory, words, who):
    assert told(directory.asked_for(words)) == who


@pytest.mark.parametrize(
    "words",
    [
        *("Will do.", "May I?", "Rent.", "Good.", "201.", "Is he there?", "Give me the bill."),
        *("Hi, this is Maria.", "It's Maria Lopez, please.", "Maria Lopez from Acme."),
        *("Can I speak to a person?", "Can I speak to the manager?", "Is Wi-Fi available?"),
        *("Can I speak to anyone about my rent?", "Can I speak to someone in charge?"),
        *("Is it available?", "When can I speak to Sean?", "Can I speak to Sean? Never mind."),
    ],
)
def test_ordinary_talk_names_nobody(directory, words):
    assert directory.asked_for(words) is None


def test_a_name_alone_is_a_reason_unless_it_is_a_correction(directory):
    assert directory.asked_for("Billing.", only_in_full=True) is None
    assert told(directory.asked_for("No, sorry, I meant billing.", only_in_full=True)) == "Billing"


@pytest.mark.parametrize(
    ("words", "who"),
    [
        ("Bill.", BILL),
        ("It's for Sean.", SEAN),
        ("This is Maria Lopez, can I leave a message for Sean?", SEAN),
        ("Tell Sean to ask Maria to call me.", SEAN),
        ("Tell Marie Lopes I'm late.", f"{LOPEZ}?"),
        ("Can you have maintenance call me?", "Maintenance"),
        ("Leave a message for John Smith.", ""),
        ("My name is Maria Lopez.", None),
        ("Tell her Maria called.", None),
        ("Anyone.", None),
    ],
)
def test_who_a_message_is_for(directory, words, who):
    assert told(directory.named_in(words)) == who


@pytest.mark.parametrize(
    ("who", "replies"),
    [
        (LOPEZ, ["Lopez.", "Lopes.", "The first.", "[1]", "Not Chen."]),
        (CHEN, ["The second one.", "In billing.", "[2]", "Chan.", "Lopez, sorry, Chen."]),
        (None, ["Maria.", "Yes.", "Neither.", "One second.", "[3]", "Maria Smith."]),
    ],
)
def test_choosing_between_two(directory, who, replies):
    among = directory.asked_for("Maria, please.").parties
    assert {directory.choose(words, among) for words in replies} == {who and directory.party(who)}


def test_what_is_rung(directory):
    assert rung(directory.party("billing")) == [("202", True), ("204", True)]
    assert rung(directory.party("Maintenance")) == [("600", False)]
    assert rung(directory.party("Brent He")) == []
    assert directory.party("201").targets[0].ring == 15
    assert directory.party("Billing").emails == ("chen@example.com",)
    assert directory.operator == directory.at_extension("100")


def test_exact_lookups(directory):
    assert directory.party("Maria") is None
    assert directory.party("fax").name == "Fax" and directory.at_extension("300") is None
    assert [x for x in ("12", "1205", "3", "9") if directory.has_extension_starting(x)] == [
        "12",
        "1205",
    ]
    assert directory.terms["Siobhán de la Cruz"] == "shiv-AWN de la krooz"


def test_namesakes_are_one_person_unless_something_differs(english):
    entries = [Entry("Al Wu", ("1",), ("Sales",)), Entry("Al Wu", ("2",), ("Sales",))]
    directory = Directory([*entries, Entry("Al Wu", ("3",), ("Legal",))], (), english)
    found = directory.asked_for("Can I speak to Al Wu?")
    assert told(found) == "Al Wu in Sales or Al Wu in Legal"
    assert rung(found.parties[0]) == [("1", True), ("2", True)]


def test_a_route_overrides_the_file_and_has_no_hours(english):
    targets = Route(fallback=100, targets={"Al Wu": 9}).targets.values()
    entry = Entry("Al Wu", ("1",), emails=("al@example.com",))
    (party,) = Directory([entry], tuple(targets), english).parties
    assert (rung(party), party.emails, party.schedule) == ([("9", False)], entry.emails, None)
