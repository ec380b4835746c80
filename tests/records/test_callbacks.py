import json
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from bridge.cli import app
from bridge.errors import StorageError
from bridge.records.callbacks import CallBack, CallBacks

# As the first release wrote it. Every later one must read this.
VERSION_1 = (
    '{"version":1,"at":"2027-01-02T09:30:00Z","call":"a","agent":"desk","number":"5550199",'
    '"withdrawn":false,'
    '"caller_number":"100","caller_name":"Ann"}\n'
)


def request(call, number, name=""):
    at = datetime(2027, 1, 2, tzinfo=UTC)
    return CallBack(
        at=at, call=call, agent="desk", number=number, caller_number="", caller_name=name
    )


def test_a_line_cut_short_spoils_no_other_and_only_a_withdrawn_request_is_left_out(tmp_path):
    store = CallBacks(tmp_path)
    store.path.write_text(VERSION_1 + VERSION_1[:30])
    store.add(request("b", "5550100"))
    store.add(request("b", "5550101"))
    store.add(request("b", "5550102"))
    store.add(request("b", "5550100").model_copy(update={"withdrawn": True}))
    requests, damaged = store.read()
    assert ([each.number for each in requests], damaged) == (["5550199", "5550101", "5550102"], [2])


def test_the_file_is_private_and_a_callers_name_stays_text(tmp_path):
    store = CallBacks(tmp_path / "data")
    store.add(request("a", "5550100", name := "Eve\n\x1b[2J\N{LINE SEPARATOR}"))
    (tmp_path / "t.toml").write_text('data_folder = "data"')
    listed, as_json = (
        CliRunner().invoke(app, ["call-backs", "-c", str(tmp_path / "t.toml"), *more]).stdout
        for more in ([], ["--json"])
    )
    assert store.path.stat().st_mode & 0o777 == 0o600
    assert "5550100" in listed
    assert listed.removesuffix("\n").isprintable()
    assert json.loads(as_json)["caller_name"] == name


def test_a_folder_that_cannot_be_written_names_the_fix(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="change data_folder"):
        CallBacks(tmp_path / "file").check()
