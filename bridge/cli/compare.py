"""`turnbridge compare`"""

import os
import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bridge.cli.options import ConfigFile, chosen_agent
from bridge.cli.scenarios import AtOnce, Scenarios, Voices, shown
from bridge.cli.tables import print_table
from bridge.config import load_config
from bridge.errors import ConfigError
from bridge.harness.cases import prepare, scenario_files
from bridge.harness.comparing import Contest, Contestant, has_cores_for_both
from bridge.harness.mouth import Mouth
from bridge.harness.report import check_judges, publish
from bridge.harness.score import Ear
from bridge.harness.transcript import Transcriber

Agent = Annotated[str, typer.Argument(help="A configuration file, or an AudioSocket HOST:PORT.")]


def compare(
    a: Agent,
    b: Agent,
    scenarios: Scenarios = None,
    repeats: Annotated[int, typer.Option(min=3, max=100, help="Calls for each scenario.")] = 3,
    at_once: AtOnce = 1,
    together: Annotated[
        bool | None,
        typer.Option(
            "--together/--in-turn",
            help="Call both at the same moment, or one after the other.",
            show_default="together if there are cores for it",
        ),
    ] = None,
    voices: Voices = None,
    judges: Annotated[
        list[str] | None, typer.Option("--judge", help="A model that judges. May be repeated.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to write the report.")] = Path("report.html"),
    config: ConfigFile = None,
) -> None:
    """Give two agents the same callers, and report how their calls differ."""
    first, second = _contestant(a), _contestant(b)
    own = first.config or second.config
    models = (own if own and not config else load_config(config)).models
    files = scenario_files(scenarios or [], own.agent_folders[own.default_agent] if own else None)
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise ConfigError(f"--out: cannot write {out}")
    check_judges(judges or [], models)
    transcriber, progress = Transcriber(Ear(models)), partial(typer.echo, err=True)
    cases = prepare(files, repeats, voices or [], Mouth(models), transcriber)
    together = has_cores_for_both(at_once) if together is None else together
    comparison = Contest(first, second, cases, at_once, together).run(transcriber, progress)
    typer.echo(f"A is {a}, and B is {b}. {comparison.method}\n")
    rows = [
        [each.name, shown(each.a, each.unit), shown(each.b, each.unit), each.verdict]
        for each in comparison.differences
    ]
    print_table([["", "A", "B", ""], *rows])
    publish(comparison, out, judges or [], models, progress)


def _contestant(given: str) -> Contestant:
    if Path(given).is_file():
        config = load_config(Path(given))
        chosen_agent(None, config)  # for its mistakes
        return Contestant(given, config)
    if not re.fullmatch(r"[\w.:-]*:\d{1,5}", given):
        raise ConfigError(
            f"expected a configuration file or an AudioSocket HOST:PORT, got {given!r}"
        )
    return Contestant(given)
