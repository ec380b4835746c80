"""What `turnbridge check` finds in a flow, and that a flow which it passes cannot break a call."""

import contextlib
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from bridge import commands, events, shipped
from bridge.actions.definition import Result
from bridge.agent_folder import load_agent
from bridge.checking import check
from bridge.cli import app
from bridge.core import Core
from bridge.decisions.result import Decisions
from bridge.errors import ConfigError

INTENT = '[intents.go]\ndescription = "go"\nexamples = ["Go."]\nthen = "a"\n'
ACTION = '[actions.do]\nurl = "http://127.0.0.1:1/"\narguments = ["phone"]\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "agent.toml").write_text('greeting = "Hello."')
    (tmp_path / "prompt.md").write_text("You are a test.")
    (tmp_path / "directory.csv").write_text("name,extension\nMaria Lopez,201\n")
    return tmp_path


def mistakes(folder, flow):
    (folder / "flow.toml").write_text(flow)
    return [each.removeprefix(f"{folder}/") for each in check([folder], None).mistakes]


@pytest.mark.parametrize(
    ("steps", "mistake"),
    [
        ("[steps.a]\n[steps.b]\n", "flow.toml:6: steps.b: unreachable"),
        ('[steps.a]\nthen = "mesage"', "6: steps.a.then: unknown step 'mesage': expected message"),
        ('[steps.a]\ntransfer = "Bob"', "6: steps.a.transfer: unknown target 'Bob'"),
        ('[steps.a]\nleave = "message"\nto = 999', "7: steps.a.to: unknown target '999'"),
        ('[steps.a]\nask = "fone"', "unknown value 'fone': expected phone"),
        ('[steps.a]\nsay = "Hello, {name}."', "steps.a.say: name may not have been asked for yet"),
        ('[steps.a]\nsay = "We open {opens}."', "unknown value 'opens'"),
        (f'[steps.a]\nask = "phone"\naction = "do"\n{ACTION}', "expected confirm beside it"),
        (f'[steps.a]\nconfirm = "Sure?"\naction = "do"\n{ACTION}', "phone may not have been asked"),
        ('[steps.a]\nsay = "Again."\nthen = "a"', "leads back here"),
        ('[steps.a]\nend = true\ntransfer = "201"', "expected transfer or end"),
        ('[steps.a]\nask = "x"\n[values.x]\nkind = "date"', "expected a question for x"),
        ('[steps.a]\n[values.x]\nkind = "date"\nwhen_open = true', "expected an hours.csv"),
        (
            '[steps.a]\nask = "x"\nbranch = "x"\non.maybe = "talk"\n'
            '[values.x]\nkind = "yes_no"\nask = "Well?"',
            "unknown case 'maybe'",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line(folder, steps, mistake):
    (found,) = mistakes(folder, INTENT + steps)
    assert mistake in found


def test_a_silent_caller_cannot_be_led_to_a_transfer(folder):
    (found,) = mistakes(folder, 'start = "a"\n[steps.a]\ntransfer = "Maria Lopez"')
    assert "a silent caller would get here" in found


@pytest.mark.parametrize("whom", ['"maria lopez"', "201", '"operator"'])
def test_a_target_is_a_name_an_extension_or_the_operator(folder, whom):
    assert not mistakes(folder, f"{INTENT}[steps.a]\ntransfer = {whom}")


def test_the_on_call_list_and_the_directory_are_checked_too(folder):
    (folder / "agent.toml").write_text('greeting = "Hello."\ndanger.on_call = ["Bob"]')
    assert "agent.toml:2: danger.on_call: unknown target 'Bob'" in mistakes(folder, "")[0]
    (folder / "directory.csv").write_text("name,extension,hours\nBob,201,nights\n")
    assert "directory.csv:2: unknown hours 'nights'" in mistakes(folder, "")[0]


def test_the_manuals_example_has_no_mistake(folder):
    manual = (Path(__file__).parents[2] / "docs" / "flows.md").read_text()
    assert not mistakes(folder, re.search("```toml\n(.*?)```", manual, re.DOTALL)[1])


@pytest.mark.parametrize("name", sorted(path.name for path in shipped.AGENTS.iterdir()))
def test_init_makes_an_agent_that_checks_out_and_overwrites_nothing(tmp_path, name):
    command = ["init", str(tmp_path / "new"), "--from", name]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert load_agent("new", tmp_path / "new").messages
    assert "is not empty" in str(CliRunner().invoke(app, command).exception)


names = st.sampled_from(['"a"', '"b"', '"c"', '"talk"', '"message"'])
values = st.sampled_from(['"name"', '"phone"', '"day"', '["day", "phone"]'])
keys = {
    "say": st.sampled_from(['"Hello."', '"It is {day}."']),
    "ask": values,
    "forget": values,
    "confirm": st.sampled_from(['"Sure?"', '"On {day}?"']),
    "then": names,
}
deeds = st.sampled_from(
    [
        "",
        'action = "do"',
        'action = "do"\non.full = "b"\namend = "a"',
        'leave = "message"',
        'branch = "day"\non.x = "c"',
        'transfer = "201"',
    ]
)
steps = st.tuples(st.fixed_dictionaries({}, optional=keys), deeds)
turns = st.sampled_from(
    ["Go.", "Yes.", "No.", "Tuesday.", "412 555 0199.", "Sam Jones.", "Friday."]
)


@settings(max_examples=250)
@given(st.lists(steps, min_size=1, max_size=3), st.lists(turns, max_size=12))
def test_any_flow_is_refused_or_runs(tmp_path_factory, steps, turns):
    folder = tmp_path_factory.getbasetemp() / "generated"
    folder.mkdir(exist_ok=True)
    (folder / "agent.toml").write_text('greeting = "Hello."')
    (folder / "prompt.md").write_text("You are a test.")
    (folder / "directory.csv").write_text("name,extension\nMaria Lopez,201\n")
    flow = INTENT + ACTION + 'changes = false\n[values.day]\nkind = "date"\nask = "When?"\n'
    for name, (table, deed) in zip("abc", steps, strict=False):
        lines = [f"{key} = {value}" for key, value in table.items()]
        flow += "\n".join([f"[steps.{name}]", *lines, deed, ""])
    (folder / "flow.toml").write_text(flow)
    with contextlib.suppress(ConfigError):
        core = Core(load_agent("generated", folder), True, datetime(2027, 1, 4, tzinfo=UTC))
        for event in (events.CallStarted(), *map(events.Typed, ["Go.", *turns])):
            issued = carry_out(core, event)
            if isinstance(issued[-1], commands.EndCall):
                break
            assert any(isinstance(command, commands.Say) for command in issued)


def carry_out(core, event):
    pending, issued = [event], []
    while pending:
        for command in core.handle(0, pending.pop(0)):
            issued.append(command)
            match command:
                case commands.Say(job):
                    pending.append(events.Played(job, 1, 0))
                case commands.Decide(job, words):
                    pending.append(events.Decided(job, Decisions({"go": float(words == "Go.")})))
                case commands.Act(job):
                    pending.append(events.Acted(job, Result()))
                case commands.Store(job):
                    pending.append(events.Stored(job))
                case commands.Search(job):
                    pending.append(events.JobFailed(job, "there are no documents"))
    return issued
