import asyncio
import contextlib
import json
import re
import sqlite3
import uuid
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
import typer
from typer.testing import CliRunner

from bridge.actions import arguments, diary, visits
from bridge.actions.context import Context
from bridge.actions.definition import Result
from bridge.cli.visits import visits as command
from bridge.errors import ActionError, StorageError
from bridge.values.expected import Expected, Kind

NOW = datetime(2097, 3, 4, 8, 30, tzinfo=ZoneInfo("America/New_York"))
MONDAY, TUESDAY, FRIDAY = (date(2097, 3, day) for day in (4, 5, 8))
PHONE, OTHER_PHONE = "+14125550123", "+14125550199"
NOT_FOUND, LOCKED = {"outcome": "not_found"}, {"outcome": "locked"}
BOOKING = {"day": "2030-03-05", "time": "10:00", "phone": "4125550123", "name": "Ada"}


@pytest.fixture
def call(tmp_path):
    def call(key=None, agent="desk", now=NOW, **settings):
        return Context(key or uuid.uuid4().hex, tmp_path, agent, settings, now, {}, {})

    return call


def book(context, day=TUESDAY, at="10:00", **details):
    return visits.book(context, day, time.fromisoformat(at), PHONE, "Ada", **details)


async def test_a_visits_life_through_real_children(actions, asking, tmp_path):
    async def run(function, values, *returns):
        entry = f"bridge.actions.visits:{function}"
        request = asking(values, ["not_found"], python=entry, returns=returns)
        return await actions.run(replace(request, name=function))

    booked = await run("book", BOOKING, "reference", "free_day", "free_time")
    assert re.fullmatch(r"[1-9]\d{5}", booked.values["reference"])
    assert await run("book", BOOKING, "reference", "free_day", "free_time") == booked
    mine = {"reference": booked.values["reference"], "phone": "+14125550123"}
    assert await run("change", mine | {"new_day": "2030-03-06", "new_time": "09:30"}) == Result()
    found = await run("look_up", mine, "day", "time")
    assert found.values == {"day": "2030-03-06", "time": "09:30"}
    assert await run("cancel", mine) == Result()
    assert await run("look_up", mine | {"phone": "14125550123"}) == Result("not_found")
    assert [row["cancelled"] for row in diary.listed(tmp_path, None)] == [1]
    assert (tmp_path / diary.FILE_NAME).stat().st_mode & 0o777 == 0o600


async def test_callers_race_for_the_last_places(actions, asking, tmp_path):
    table = {"python": "bridge.actions.visits:book", "settings": {"at_once": 2}, "seconds": 30}
    racing = (actions.run(asking(BOOKING, call=str(caller), **table)) for caller in range(6))
    outcomes = sorted(result.outcome for result in await asyncio.gather(*racing))
    assert outcomes == ["ok"] * 2 + ["taken"] * 4
    assert len(diary.listed(tmp_path, None)) == 2


async def test_a_wrong_setting_reaches_the_log(actions, asking):
    with pytest.raises(ActionError, match="unknown key 'minute': expected minutes"):
        await actions.run(
            asking(BOOKING, python="bridge.actions.visits:book", settings={"minute": 30})
        )


@pytest.mark.parametrize("settings", [{"minutes": 0}, {"opens": "09:00"}, {"days": "mon"}])
def test_wrong_settings(call, settings):
    with pytest.raises(ActionError, match=r"settings\.\w+: expected"):
        book(call(**settings))


@pytest.mark.parametrize(
    ("region", "forms", "number"),
    [
        ("US", ["4125550123", "14125550123", "+14125550123"], "+14125550123"),
        ("GB", ["02079460018", "2079460018", "442079460018", "+442079460018"], "+442079460018"),
    ],
)
def test_prefixes_make_no_other_number(asking, region, forms, number):
    kinds = {"phone": Expected(Kind.PHONE, region=region)}
    for form in forms:
        request = asking({"phone": form}, kinds=kinds, python="a:b")
        assert arguments.phones(request) == {"phone": number}


def test_overlap_and_the_past(call):
    book(call())
    assert book(call(), at="10:59") == book(call(), at="09:01") == {"outcome": "taken"}
    assert "reference" in book(call(), at="11:00")
    assert "reference" in book(call(at_once=2), at="10:30")  # beside one visit, then the next
    assert book(call(at_once=2), at="10:45") == {"outcome": "taken"}
    assert book(call(), MONDAY, "08:00") == {"outcome": "past"}


def test_the_nearest_free_slot_is_open_and_still_to_come(call):
    def offered(day, at, now=NOW):
        reply = book(call(opens="09:00", closes="12:30", now=now), day, at)
        return reply["outcome"], reply["free_day"], reply["free_time"]

    book(call(), FRIDAY, "10:00")
    assert offered(FRIDAY, "10:00") == ("taken", "2097-03-08", "11:00")
    book(call(), FRIDAY, "11:00")
    assert offered(FRIDAY, "11:00") == ("taken", "2097-03-08", "09:00")
    assert offered(FRIDAY, "11:00", NOW.replace(day=8, hour=9)) == ("taken", "2097-03-11", "09:00")


def test_a_refused_change_keeps_the_visit(call):
    mine = book(call())["reference"]
    book(call(), at="14:00")
    assert visits.change(call(), mine, PHONE, TUESDAY, time(14)) == {"outcome": "taken"}
    assert visits.change(call(), mine, PHONE, MONDAY, time(8)) == {"outcome": "past"}
    assert visits.look_up(call(), mine, PHONE) == {"day": "2097-03-05", "time": "10:00"}
    assert "outcome" not in visits.change(call(), mine, PHONE, TUESDAY, time(10, 30))


def test_a_key_gives_its_first_reply_again(call):
    mine = book(call())["reference"]
    assert visits.cancel(call("k"), mine, PHONE) == visits.cancel(call("k"), mine, PHONE) == {}
    assert visits.cancel(call(), mine, PHONE) == NOT_FOUND
    assert "reference" in book(call())


def test_a_reference_is_never_given_twice(call, monkeypatch):
    draws = iter([0, 0, 899_999])
    monkeypatch.setattr(visits.secrets, "randbelow", lambda _: next(draws))
    assert [book(call(), at=at)["reference"] for at in ("10:00", "11:00")] == ["100000", "999999"]


def test_only_its_owner_reaches_a_visit(call):
    mine = book(call())["reference"]
    assert visits.cancel(call(), mine, OTHER_PHONE) == NOT_FOUND
    assert visits.cancel(call(), "' OR 1=1 --", PHONE) == NOT_FOUND
    assert visits.cancel(call(), mine, None) == NOT_FOUND
    assert visits.change(call(), mine, OTHER_PHONE, MONDAY, time(8)) == NOT_FOUND
    assert visits.cancel(call(agent="other"), mine, PHONE) == NOT_FOUND
    assert visits.cancel(call(now=NOW + timedelta(2)), mine, PHONE) == NOT_FOUND
    assert "reference" in book(call(agent="other"))
    assert visits.look_up(call(), mine, PHONE)["time"] == "10:00"


@pytest.mark.parametrize("guessed", ["reference", "phone"])
def test_guessing_is_locked_for_an_hour(call, guessed):
    mine = {"reference": book(call())["reference"], "phone": PHONE}
    for guess in range(visits.MAX_MISSES):
        assert visits.look_up(call(), **mine | {guessed: str(guess)}) == NOT_FOUND
    assert visits.look_up(call(), **mine) == visits.cancel(call(), **mine) == LOCKED
    assert visits.look_up(call(), "000000", OTHER_PHONE) == NOT_FOUND
    assert visits.look_up(call(now=NOW + timedelta(hours=1)), **mine)["time"] == "10:00"


def test_a_newer_or_damaged_file_is_refused(call, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / diary.FILE_NAME)) as newer:
        newer.execute("PRAGMA user_version = 2")
    with pytest.raises(StorageError, match="newer Turnbridge"):
        book(call())
    (tmp_path / diary.FILE_NAME).write_text("not a database" * 100)
    with pytest.raises(StorageError, match="file is not a database"):
        book(call())


def test_the_staffs_list(call, tmp_path):
    (tmp_path / "turnbridge.toml").write_text('data_folder = "."')
    app = typer.Typer()
    app.command()(command)

    def listed(*options):
        result = CliRunner().invoke(app, ["-c", str(tmp_path / "turnbridge.toml"), *options])
        assert result.exit_code == 0
        return result.stdout.splitlines()

    assert (listed(), (tmp_path / diary.FILE_NAME).exists()) == ([], False)
    problem = "leak\x1b[2J\x9b\nnow"
    mine = book(call(), problem=problem, apartment=None)["reference"]
    visits.cancel(call(), book(call(), FRIDAY)["reference"], PHONE)
    book(call(now=NOW.replace(year=2001)), date(2002, 1, 1))
    assert listed() == [f"2097-03-05 10:00  desk  {mine}  {PHONE}  Ada  problem: leak[2J now"]
    assert ["CANCELLED" in line for line in listed("--all")] == [False, False, True]
    [line] = listed("--json")
    assert line.isprintable()
    assert json.loads(line)["details"] == {"problem": problem, "apartment": None}
