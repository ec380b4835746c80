"""The real embedder and judge, on text."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from bridge.config import Config
from bridge.dialogue.answer import SURE_ABOVE
from bridge.engines.judge import Judge
from bridge.engines.models.store import locate_weights
from bridge.harness.score import mentions
from bridge.knowledge.searcher import Searcher

# The search was fitted on these, so they only catch regressions.
QUESTIONS = tomllib.loads((Path(__file__).parents[2] / "training/questions/desk.toml").read_text())[
    "question"
][::2]


@pytest.fixture(scope="module")
def search(desk):
    models = [locate_weights(Config().models, role) for role in ("embedder", "judge")]
    searcher = Searcher(*models, 2, [desk, replace(desk, name="empty", passages=())])

    def search(question, agent="desk"):
        steps = searcher.search(agent, question)
        try:
            while True:
                next(steps)
        except StopIteration as end:
            return end.value

    return search


def quotes(finding):
    return [" ".join(each.quote) for each in finding.matches if each.probability > SURE_ABOVE]


def test_answerable_questions_are_answered_and_near_misses_are_not(search, english):
    right = wrong = 0
    for question in QUESTIONS:
        if reply := " ".join(quotes(search(question["say"]))):
            facts = question["expect"]
            is_right = bool(facts) and all(mentions(reply, fact, english) for fact in facts)
            right, wrong = right + is_right, wrong + (not is_right)
    assert right >= 0.95 * sum(bool(question["expect"]) for question in QUESTIONS)
    assert wrong <= 0.05 * len(QUESTIONS)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When is recycling collected?", ["Recycling is collected on Friday."]),
        (
            "Is the laundry open on Sundays?",
            ["The laundry room is in the basement. It is open every day from 7 am to 10 pm."],
        ),
        (
            "How much is the pet deposit and when are quiet hours?",
            ["The pet deposit is 200 dollars.", "Quiet hours are from 10 pm to 8 am."],
        ),
        ("Hi, how are you? When is the rent due?", ["Rent is due on the first of the month."]),
        ("Is the resident permit free?", ["A resident's parking permit costs 40 dollars a month."]),
        (
            "What time does the laundry room close?",
            ["The laundry room is in the basement. It is open every day from 7 am to 10 pm."],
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


def test_a_plain_answer_is_not_judged(search, monkeypatch):
    monkeypatch.delattr(Judge, "first_token_chances")
    assert quotes(search("When is the rent due?")) == ["Rent is due on the first of the month."]


def test_a_closed_day_is_said_when_its_hours_are_asked_for(search):
    assert "closed on Saturday" in quotes(search("What time does the office open on Saturday?"))[0]


def test_a_regional_word_finds_the_documents_own(search):
    assert quotes(search("What day do the bins go out?"))[0].startswith("Rubbish is collected")


def test_a_runner_up_on_another_subject_is_not_quoted(search):
    assert "Tuesday" not in " ".join(quotes(search("When can I collect a parcel?")))


def test_a_day_brings_in_the_hours_of_the_place(search):
    assert "closed on Saturday" in quotes(search("Can I collect a key on Saturday?"))[0]


@pytest.mark.parametrize("agent", ["desk", "empty"])
def test_small_talk_is_told_from_questions(search, agent):
    assert search("And how are you doing?", agent).small_talk
    assert not search("My kitchen tap is leaking.", agent).small_talk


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
    assert (search(question).weakest > SURE_ABOVE) is all_answered
