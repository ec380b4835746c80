"""The real embedder and judge, on text."""

from pathlib import Path

import pytest

from bridge.harness.score import mentions
from bridge.knowledge.answers import read_answers
from bridge.knowledge.documents import cut_into_passages
from bridge.knowledge.follow_up import Subject, wordings_of

# The search was fitted on these, so they only catch regressions.
ROWS = (Path(__file__).parents[2] / "training/questions/desk.tsv").read_text().splitlines()[1::4]
OWN_ANSWERS = """## When do the bins get emptied?
Collections are paused this month.

## Is there a gym?
No. The nearest is on Oak Street.

## How much is the rent?
Please ask your landlord.
"""


@pytest.fixture(scope="module")
def search(desk, searching):
    return searching(desk.passages)


def quotes(finding):
    return [" ".join(each.quote) for each in finding.sure]


def test_answerable_questions_are_answered_and_near_misses_are_not(search, english):
    right = wrong = 0
    for question, expect in (row.split("\t") for row in ROWS):
        if reply := " ".join(quotes(search(question))):
            facts = expect.split(";") if expect else []
            is_right = bool(facts) and all(mentions(reply, fact, english) for fact in facts)
            right, wrong = right + is_right, wrong + (not is_right)
    assert right >= 0.85 * sum(not row.endswith("\t") for row in ROWS)
    assert wrong <= 0.05 * len(ROWS)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When is recycling collected?", ["Recycling is collected on Friday."]),
        (
            "Is the laundry open on Sundays?",
            ["The laundry room is open every day from 7 am to 10 pm."],
        ),
        (
            "How much is the pet deposit and when are quiet hours?",
            ["The pet deposit is 200 dollars.", "Quiet hours are from 10 pm to 8 am."],
        ),
        ("Hi, how are you? When is the rent due?", ["Rent is due on the first of the month."]),
        ("Is the resident permit free?", ["A resident's parking permit costs 40 dollars a month."]),
        (
            "What time does the laundry room close?",
            ["The laundry room is open every day from 7 am to 10 pm."],
        ),
        (
            "Where do parcels get left?",
            ["Parcels are kept in the mail room next to the lobby for ten days."],
        ),
        ("What time is recycling collected?", []),
        ("How much is rent?", []),
        ("Can I collect a parcel on Sunday?", []),
        ("How much is the rent?", []),
        ("How much does it cost?", []),
        ("Is the gym open on Saturday?", []),
    ],
)
def test_what_is_quoted(search, question, expected):
    assert quotes(search(question)) == expected


def test_a_plain_answer_needs_no_deep_search_and_a_near_miss_does(search):
    plain, near_miss = (
        search(q, deep=False) for q in ("When is the rent due?", "How much is rent?")
    )
    assert quotes(plain) == ["Rent is due on the first of the month."]
    assert (plain.in_doubt, near_miss.in_doubt) == (False, True)


def test_a_closed_day_is_said_when_its_hours_are_asked_for(search):
    assert "closed on Saturday" in quotes(search("What time does the office open on Saturday?"))[0]


def test_a_regional_word_finds_the_documents_own(search):
    assert quotes(search("What day do the bins go out?"))[0].startswith("Rubbish is collected")


def test_a_runner_up_on_another_subject_is_not_quoted(search):
    assert "Tuesday" not in " ".join(quotes(search("When can I collect a parcel?")))


@pytest.mark.parametrize(
    "question",
    [
        "Can I collect a key on Saturday?",
        "I get home at 7 pm, will I be able to collect my key?",
        "What time can I pick up a replacement key?",
    ],
)
def test_a_time_brings_in_the_hours_of_the_place(search, question):
    finding = search(question)
    assert finding.applied
    assert [match.passage.heading for match in finding.sure] == ["Opening hours", "Keys"]


@pytest.mark.parametrize(
    ("question", "facts"),
    [
        ("What do a replacement key and a parking permit come to?", ["15", "40"]),
        ("Tell me where the laundry is, plus when it is open.", ["basement", "10 pm"]),
        ("Where can visitors park? Oh, and how much is the pet deposit?", ["north", "200"]),
    ],
)
def test_each_of_two_things_is_answered(search, english, question, facts):
    assert all(mentions(" ".join(quotes(search(question))), fact, english) for fact in facts)


@pytest.mark.parametrize(
    ("first", "then", "fact"),
    [
        ("Is the office open on Monday?", "And on Saturday?", "closed on Saturday"),
        ("When is the rubbish collected?", "What about the recycling?", "Friday"),
        ("Where can I collect a replacement key?", "How much is that?", "15 dollars"),
        ("Can I keep a cat?", "How much is the deposit?", "200 dollars"),
        ("Where is the laundry room?", "When is it open?", "7 am to 10 pm"),
        ("How much is a replacement key?", "What do I need to bring?", "photo identification"),
    ],
)
def test_a_follow_up_uses_the_last_answer(search, english, first, then, fact):
    match = search(first).sure[-1]
    wordings = wordings_of(then, Subject(first, match.passage.heading, match.subject), english)
    assert fact in " ".join(quotes(search(*wordings)))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When is the rubbish collected?", ["Collections are paused this month."]),
        ("Does the building have a gym?", ["No. The nearest is on Oak Street."]),
        ("how much is rent", ["Please ask your landlord."]),
        ("How much is the fee for late rent?", ["The fee for late rent is 25 dollars."]),
        ("When is the rent due?", ["Rent is due on the first of the month."]),
        ("Is there a swimming pool?", []),
    ],
)
def test_the_admins_own_answers_outrank_the_documents_but_only_for_their_questions(
    desk, searching, tmp_path, question, expected
):
    (tmp_path / "answers.md").write_text(OWN_ANSWERS)
    search = searching(read_answers(tmp_path / "answers.md", desk.language) + desk.passages)
    assert quotes(search(question)) == expected


def test_a_changed_document_is_not_answered_from_its_old_index(english, searching):
    for day in ("Monday", "Thursday"):
        sentence = f"The windows are cleaned on {day}."
        search = searching(list(cut_into_passages(f"# Windows\n{sentence}", english)))
        assert quotes(search("When are the windows cleaned?")) == [sentence]


@pytest.mark.parametrize("has_documents", [True, False])
def test_small_talk_is_told_from_questions(desk, searching, has_documents):
    search = searching(desk.passages * has_documents)
    assert search("And how are you doing?").small_talk
    assert not search("My kitchen tap is leaking.").small_talk


@pytest.mark.parametrize(
    ("question", "all_answered"),
    [
        ("When is the rent due and is there a gym?", False),
        ("When is the rent due and where is the laundry room?", True),
        ("When is the rent due? Thanks a lot.", True),
        ("What does a replacement key cost and what should I bring with me?", True),
    ],
)
def test_a_part_without_an_answer_is_reported(search, question, all_answered):
    assert (not search(question).unanswered) is all_answered
