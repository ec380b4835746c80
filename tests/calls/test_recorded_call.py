"""A spoken call leaves a whole record."""

import uuid

import pytest
from peers import until

from bridge.harness.phone import Connection
from bridge.records.calls.archive import Archive
from bridge.records.calls.replay import replay

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_spoken_call_is_recorded_whole_and_replays(server, caller, data_folder):
    call_id = uuid.uuid4()
    synthetic = caller({"say": "How much is the pet deposit?"})
    await synthetic.call(Connection(server.asterisk.audiosocket.address, call_id=call_id))
    with Archive(data_folder) as archive:
        files = archive.find(str(call_id))
        await until(files.bundle.exists)
        record = archive.record(files)
    assert (record["outcome"], record["from_journal"], record["masked"]) == ("closed", False, False)
    [turn] = record["turns"]
    assert "deposit" in turn["words"]
    assert sum(turn["stages_ms"].values()) == turn["gap_ms"]
    assert {"pause", "recognition"} <= turn["stages_ms"].keys()
    assert {"end_of_turn", "meaning", "search"} <= {each["kind"] for each in record["decisions"]}
    assert "200" in " ".join(each["text"] for each in record["timeline"] if each["who"] == "agent")
    assert record["log"][0]["text"].startswith("answered by desk")
    assert record["log"][-1]["text"].startswith("ended, closed")
    assert replay(record, server.switchboard.agents["desk"]).difference is None
