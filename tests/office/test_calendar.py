"""Reading hours.csv, and when that makes the office open."""

import contextlib
import pickle
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from bridge.errors import ConfigError
from bridge.office.calendar_file import read_calendar
from bridge.office.locality import PublicHolidays, TimeZoneName

ZONE = ZoneInfo("America/New_York")
MONDAY = date(2027, 1, 4)


@pytest.fixture(scope="module")
def read(saved):
    def calendar(rows, holidays=None, header="day;hours;note;schedule"):
        return read_calendar(saved(f"{header}\n{rows}"), ZONE, holidays, "")

    return calendar


def hours(calendar, day, schedule=""):
    return " ".join(f"{a:%H%M}-{b:%H%M}" for a, b in calendar.periods(day, schedule))


@pytest.mark.parametrize(
    ("meant", "cells"),
    [
        ("0900-1700", ["9-5", "9am to 5 p.m.", "9:00:00 AM - 5:00:00 PM", "0900-1700", "9-5pm"]),
        ("0900-1200 1300-1730", ["9-12, 1-5.30", "9am-noon and 1pm-5:30pm", "9-12 13-17:30"]),
        ("1700-0200", ["5pm-2", "17:00-02:00"]),
        ("0000-0000", ["24 hours", "00:00-24:00", "12am-11:59pm"]),
    ],
)
def test_times(read, meant, cells):
    assert {hours(read(f"Mon;{cell}"), MONDAY) for cell in cells} == {meant}


@pytest.mark.parametrize(
    ("cell", "weekdays"),
    [
        ("Monday to Friday", "01234"),
        ("weekends", "56"),
        ("Fri-Mon", "0456"),
        ("Tues, Thurs & Sat.", "135"),
        ("Mon-Wed-Fri", "024"),
    ],
)
def test_weekdays(read, cell, weekdays):
    calendar = read(f"{cell};9-5")
    assert "".join(str(n) for n in range(7) if calendar.periods(MONDAY + timedelta(n))) == weekdays


@pytest.mark.parametrize(
    ("days", "cells"),
    [
        ([25], ["12/25/2027", "25.12.2027", "25-Dec-27", "2027-12-25 00:00:00", "Dec 25th"]),
        ([25], ["Saturday, December 25, 2027", "Christmas Day", "25/12", "46746"]),
        ([24, 25, 26], ["Dec 24-26", "24-26 Dec 2027", "24 Dec-26 Dec", "2027-12-24 - 2027-12-26"]),
        ([30, 31], ["Dec 30 - Jan 2", "30 Dec to 2 Jan 2028", "12/30/27-1/2/28"]),
        ([24, 31], ["Dec 24, Dec 31", "24 and 31 December"]),
    ],
)
def test_dates(read, days, cells):
    for cell in cells:
        calendar = read(f"daily;9-5\n{cell};closed")
        assert [n for n in range(1, 32) if not calendar.periods(date(2027, 12, n))] == days, cell


def test_another_date_settles_which_is_the_month(read):
    assert not read("daily;9-5\n01/02/2027;\n25/12/2027;").periods(date(2027, 2, 1))
    assert not read("daily;9-5\n01/02/2027;\n12/25/2027;").periods(date(2027, 1, 2))


def test_all_mistakes_at_once(read):
    with pytest.raises(ConfigError) as raised:
        read("Mon;9-5\nMon;closed\n01/02/2027;\nFeb 30;\nTue;7-11\nWed;09:00-05:00\nSoon;late")
    assert [line.split(".csv:")[1][:28] for line in str(raised.value).splitlines()] == [
        "3: line 2 gives other hours ",
        "4: the day and the month cou",
        "5: there is no such date, go",
        "6: add am or pm to these hou",
        "7: add am or pm to these hou",
        '8: expected days such as "Mo',
        '8: expected hours such as "9',
    ]


def test_columns_for_opening_and_closing(read):
    rows = "Mon,9,12,1,5\n,7pm,9pm,,\nTue,Closed,Closed,,"
    calendar = read(rows, header="Day,Open,Close,Open 2,Close 2")
    assert hours(calendar, MONDAY) == "0900-1200 1300-1700 1900-2100"


def test_which_row_holds(read):
    rows = "Mon-Fri;9-5\nFri;9-3\nJul 1 - Jul 31;8-1\nColumbus Day;10-2\nMon-Thu;7-12;;Billing"
    calendar = pickle.loads(pickle.dumps(read(f"{rows}\nholidays;24 hours;;Support", "US")))
    assert calendar.schedules == {"", "billing", "support"}
    assert hours(calendar, date(2027, 1, 8)) == "0900-1500"
    assert [hours(calendar, date(2027, 7, n)) for n in (3, 5, 6)] == ["", "", "0800-1300"]
    assert hours(calendar, date(2027, 10, 11)) == "1000-1400"
    assert hours(calendar, date(2027, 10, 11), "billing") == "1000-1200"
    assert hours(calendar, date(2027, 1, 18), "billing") == ""
    assert hours(calendar, date(2027, 1, 18), "support") == "0000-0000"


def test_across_changes_of_the_clock(read):
    calendar = read("Sat;10pm-3am\nSun;9-5")
    assert calendar.is_open(datetime(2027, 3, 14, 6, 59, tzinfo=UTC))
    assert not calendar.is_open(datetime(2027, 3, 14, 7, tzinfo=UTC))
    assert calendar.is_open(datetime(2027, 11, 7, 7, 59, tzinfo=UTC))
    opening = calendar.next_opening(datetime(2027, 11, 7, 8, tzinfo=UTC))
    assert opening.astimezone(UTC) == datetime(2027, 11, 7, 14, tzinfo=UTC)


def test_an_office_that_never_closes_never_opens(read):
    assert read("daily;24 hours").next_opening(datetime(2027, 1, 4, tzinfo=UTC)) is None


def test_settings():
    zone, place = TypeAdapter(TimeZoneName), TypeAdapter(PublicHolidays)
    assert zone.validate_python("europe/london") == "Europe/London"
    assert place.validate_python("gb-eng") == "GB-ENG"
    with pytest.raises(ValueError, match="America/Chicago"):
        zone.validate_python("Chicago")
    with pytest.raises(ValueError, match="one of ENG, NIR"):
        place.validate_python("GB-England")


@settings(max_examples=60)
@given(
    st.dates(date(2026, 1, 1), date(2040, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d-%b-%y", "%A, %B %d, %Y"]),
    st.lists(st.integers(0, 95), min_size=2, max_size=2, unique=True),
    st.sampled_from(["%I:%M %p", "%I:%M:%S %p", "%H:%M", "%H%M"]),
)
def test_what_is_written_is_read(read, day, date_form, quarters, time_form):
    quarters = sorted(quarters) if "%H" in time_form else quarters
    opens, closes = (time(each // 4, each % 4 * 15) for each in quarters)
    calendar = read(f"Mon;9-5\n{day:{date_form}};{opens:{time_form}} - {closes:{time_form}}")
    assert calendar.periods(day) == [(opens, closes)]


PIECES = [*"0129-/.:, ", "12", "31", "2027", "0000", "dec", "feb", "mon", "pm", " to ", "²"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@settings(max_examples=150)
@given(CELLS, CELLS)
def test_any_cells_give_a_calendar_or_a_mistake(read, day, times):
    with contextlib.suppress(ConfigError):
        calendar = read(f"Sun;9-5\n{day};9-5\nSat;{times}")
        assert calendar.is_open(calendar.next_opening(datetime(2027, 1, 4, tzinfo=UTC)))
