import asyncio
import fcntl
import textwrap

import pytest

from bridge.actions import runner
from bridge.actions.definition import Result
from bridge.errors import ActionError


@pytest.fixture
def running(tmp_path, asking):
    def running(body, arguments=None, **table):
        file = tmp_path / "calendar.py"  # also the name of a standard module
        head = "import os, sys, time\ndef act(context, **values):\n"
        file.write_text(head + textwrap.indent(textwrap.dedent(body), "    "))
        return asking(arguments, python=f"{file}:act", **table)

    return running


async def test_arguments_and_results_have_real_types(actions, running, tmp_path):
    values = {"day": "2030-03-05", "time": "14:30", "price": "12.50 EUR", "urgent": "yes"}
    (tmp_path / "sibling.py").write_text("WORD = 'beside'")
    body = """
        import calendar, sibling
        print('{"outcome": "taken"}'); os.write(1, b"noise\\n")
        seen = [type(each).__name__ for each in values.values()]
        seen += [context.key, context.agent, context.settings["a"], context.now.tzname()]
        seen += [context.currencies["price"], sibling.WORD, calendar.day_abbr[0]]
        return values | {"note": " ".join(seen)}
    """
    request = running(body, values | {"note": ""}, returns=(*values, "note"), settings={"a": "b"})
    seen = f"date time Decimal bool NoneType {request.key} desk b EST EUR beside Mon"
    assert await actions.run(request) == Result("ok", values | {"price": "12.50", "note": seen})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return None", "return a dict, got NoneType"),
        ("return False", "return a dict, got bool"),
        ("return {'ok': False}", 'failure in "ok"'),
        ("return {'note': object()}", "holds a value of type object"),
        ("return {'note': 'a' * 2_000_000}", "larger than"),
        ("int(values['note'])", r"^ValueError at .*calendar\.py:3$"),
        ("sys.exit(0)", "SystemExit"),
        ("os._exit(0)", "ended with status 0"),
        ("os.kill(os.getpid(), 9)", "ended with status -9"),
    ],
)
async def test_a_failure(actions, running, caplog, capfd, body, cause):
    with pytest.raises(ActionError, match=cause):
        await actions.run(running(body, {"note": "private words"}))
    assert "private" not in caplog.text + capfd.readouterr().err


async def test_a_missing_module(actions, asking):
    with pytest.raises(ActionError, match="ModuleNotFoundError; run: turnbridge check"):
        await actions.run(asking(python="no_such_module:act"))


@pytest.mark.timeout(20)
async def test_a_hang_is_killed_with_what_it_started(actions, running, tmp_path):
    body = """
        import fcntl
        held = open(context.data_folder / "lock", "w")
        fcntl.flock(held, fcntl.LOCK_EX)
        os.fork()
        time.sleep(60)
    """
    with pytest.raises(ActionError, match=r"no reply within 1\.5 s"):
        await actions.run(running(body, seconds=1.5))
    with (tmp_path / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # free only when both processes are dead


async def test_children_wait_their_turn_and_outlive_their_calls(running, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MAX_CHILDREN", 1)
    request = running("""
        with open(context.data_folder / "trace", "a", buffering=1) as trace:
            print("in", file=trace); time.sleep(0.1); print("out", file=trace)
        return {}
    """)
    async with runner.Actions(tmp_path) as actions:
        calls = [asyncio.create_task(actions.run(request)) for _ in range(2)]
        await asyncio.sleep(0)
        assert [call.cancel() for call in calls] == [True, True]
    assert (tmp_path / "trace").read_text().split() == ["in", "out", "in", "out"]
