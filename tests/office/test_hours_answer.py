"""What a caller is told about opening hours."""

from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from bridge.office.calendar_file import read_calendar
from bridge.office.hours_answer import hours_answer
from bridge.office.saying import said_moment, said_periods

ZONE = ZoneInfo("America/New_York")
HOURS = "day,hours,note\nMon-Fri,9-5,\nSat,6pm-2am,\nJan 26,closed,training\n"
TODAY = "we're open today from 9 am to 5 pm."
TOMORROW = "We open again tomorrow at 9 am."


@pytest.fixture(scope="module")
def ask(saved, english):
    calendar = read_calendar(saved(HOURS), ZONE, "US", "US")

    def answer(words, day=4, hour=11):
        """January 4 is a Monday."""
        return hours_answer(words, calendar, datetime(2027, 1, day, hour, tzinfo=ZONE), english)

    return answer


@pytest.mark.parametrize(
    ("words", "day", "hour", "said"),
    [
        ("Are you open today?", 4, 11, f"Yes, {TODAY}"),
        ("Are you closed today?", 4, 7, f"No, {TODAY}"),
        ("Are you open today?", 4, 18, f"No, we closed at 5 pm today. {TOMORROW}"),
        ("Are you closed today?", 26, 9, f"Yes, we're closed today for training. {TOMORROW}"),
        ("Are you open?", 4, 7, "No, we're closed right now. We open today at 9 am."),
        ("Is the shop still open?", 10, 1, "Yes, we're open now, until 2 am."),
        ("Are you open at 6?", 4, 11, f"No, {TODAY}"),
        ("Are you open until 5 p.m.?", 4, 11, f"Yes, {TODAY}"),
        ("Are you open at ten?", 4, 7, TODAY.capitalize()),
        ("Do you close at 5?", 4, 11, TODAY.capitalize()),
        ("Aren't you open today?", 4, 11, TODAY.capitalize()),
        ("What time do you close?", 4, 11, "We close at 5 pm today."),
        ("How late are you open on Saturday?", 4, 11, "We close at 2 am on Saturday."),
        ("Can you tell me what time you close tomorrow?", 4, 11, "We close at 5 pm tomorrow."),
        ("When do you open next?", 17, 11, "We open again on Tuesday at 9 am."),
        ("What time do you open in the morning?", 4, 20, TOMORROW),
        ("Do you close on Sundays?", 4, 11, "Yes, we're closed on Sundays."),
        ("Are you open on bank holidays?", 4, 11, "No, we're closed on public holidays."),
        (
            "Are you open this weekend?",
            *(4, 11, "We're open on Saturday from 6 pm to 2 am. We're closed on Sunday."),
        ),
        (
            "Are you open on Christmas Day?",
            *(4, 11),
            "No, we're closed on Saturday, December twenty-fifth for Christmas Day. "
            "We open again on Monday, December twenty-seventh at 9 am.",
        ),
        (
            "When are you open?",
            *(4, 11),
            "We're open Monday to Friday from 9 am to 5 pm. "
            "We're open on Saturdays from 6 pm to 2 am. We're closed on Sundays.",
        ),
    ],
)
def test_the_answer(ask, words, day, hour, said):
    assert " ".join(ask(words, day, hour).lines) == said


@pytest.mark.parametrize(
    "words",
    [
        *("Is the laundry room open today?", "My window won't open.", "How do I open an account?"),
        *("Are you open to offers?", "What time do you close the pool?", "Are you close?"),
        *("What do I do when you're closed?", "Are you open on Diwali?", "Is it open today?"),
        *("Are you open on February 30th?", "What are the pool hours?", "How do you work?"),
    ],
)
def test_what_the_calendar_cannot_answer(ask, words):
    assert ask(words) is None


@pytest.mark.parametrize(
    ("words", "day", "outranks"),
    [
        ("What are your hours?", 4, False),
        ("What are your hours?", 26, True),
        ("Are you open on Tuesday?", 4, False),
        ("Are you open on Tuesday?", 22, True),
        ("When are you closed?", 4, False),
        ("Are you open in the evenings?", 4, False),
        ("Are you open tomorrow?", 4, True),
    ],
)
def test_documents_give_way_only_to_what_they_cannot_know(ask, words, day, outranks):
    assert ask(words, day).outranks_documents is outranks


def test_moments_and_periods(english):
    late_on_monday = datetime(2027, 1, 5, 3, tzinfo=UTC)
    opening = datetime(2027, 1, 5, 9, 5, tzinfo=ZONE)
    assert said_moment(opening, late_on_monday, english) == "tomorrow at 9:05 am"
    said = said_periods([(time(9), time(12)), (time(13), time(0))], english)
    assert english.speakable(said) == "from 9 A-M to noon and from 1 P-M to midnight"
