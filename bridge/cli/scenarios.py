"""`turnbridge test`"""

import asyncio
import re
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import ConfigFile, chosen_agent
from bridge.cli.tables import print_table
from bridge.config import Config, load_config
from bridge.errors import ConfigError
from bridge.harness.cases import Case, prepare, scenario_files
from bridge.harness.differences import MEASURES
from bridge.harness.heard import HeardCall
from bridge.harness.mouth import Mouth
from bridge.harness.review import review
from bridge.harness.score import Ear
from bridge.harness.targets import call_all, own_agents
from bridge.harness.transcript import Transcriber

Scenarios = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[SCENARIO]...",
        help="Names, files, folders or recorded calls. Default: all of the agent's own.",
    ),
]
AtOnce = Annotated[int, typer.Option(min=1, max=100, help="Calls at once to an agent.")]
Voices = Annotated[
    list[str] | None,
    typer.Option("--voice", help="A caller's Piper voice. Give several, and repeats take turns."),
]


def test(
    agent: Annotated[str, typer.Argument(help="An agent's name or its folder.")],
    scenarios: Scenarios = None,
    repeats: Annotated[int, typer.Option(min=1, max=100, help="Calls for each scenario.")] = 1,
    at_once: AtOnce = 1,
    voices: Voices = None,
    show: Annotated[bool, typer.Option("--show", help="Print every call's transcript.")] = False,
    save: Annotated[Path | None, typer.Option(help="A folder for a WAV of each call.")] = None,
    config: ConfigFile = None,
) -> None:
    """Play an agent's scenarios at it, on a server of its own. Exits with 1 if any fails."""
    settings, name = _with_agent(load_config(config), agent)
    files = scenario_files(scenarios or [], settings.agent_folders[name])
    transcriber = Transcriber(Ear(settings.models))
    cases = prepare(files, repeats, voices or [], Mouth(settings.models), transcriber)
    with own_agents(settings, {name: cases}, at_once) as agents:
        typer.echo("Calling, in real time...", err=True)
        made = asyncio.run(call_all([(agents[name], case) for case in cases], at_once))
    calls = []
    for each in made:
        calls.append(call := review(each, transcriber))
        title = each.case.name + f" ({each.case.repeat})" * (repeats > 1)
        print_call(title, call, show)
        if save:
            _save(each.case, call, save)
    typer.echo()
    print_table([each.name, shown(each.of(calls), each.unit)] for each in MEASURES)
    failed = sum(bool(call.failures) for call in calls)
    typer.echo(f"\n{len(calls) - failed} passed, {failed} failed")
    raise typer.Exit(bool(failed))


def shown(value: float | None, unit: str) -> str | None:
    return None if value is None else f"{value:.{0 if unit == 'ms' else 2}f} {unit}"


def _with_agent(config: Config, name_or_folder: str) -> tuple[Config, str]:
    """A folder that the configuration has keeps its name, and so its route."""
    chosen_agent(name_or_folder, config)  # for its mistakes
    if name_or_folder in config.agent_folders:
        return config, name_or_folder
    folder = Path(name_or_folder).resolve()
    names = (name for name, each in config.agent_folders.items() if each.resolve() == folder)
    name = next(names, "under-test")
    return config.model_copy(update={"agents": {name: folder}}), name


def print_call(title: str, call: HeardCall, show: bool) -> None:
    counts = ", ".join(f"{name} {count:g}" for name, count in call.counts.items() if count)
    typer.echo(f"{'FAIL' if call.failures else 'ok  '}  {title}" + f"  ({counts})" * bool(counts))
    for failure in call.failures:
        typer.echo(f"      {failure}")
    if call.out_of_step_at is not None:
        typer.echo(f"      out of step with the recording from {call.out_of_step_at:.1f} s")
    for each in call.utterances if show or call.failures else ():
        typer.echo(f"      {each.start:5.1f} {each.end:5.1f}  {each.speaker:6}  {each.text}")


def _save(case: Case, call: HeardCall, folder: Path) -> None:
    name = re.sub(r"[^\w.-]+", "-", case.name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}-{case.repeat}.wav").write_bytes(call.wav)
    except OSError as error:
        raise ConfigError(f"--save: cannot write {error.filename}: {error.strerror}") from None
