"""`turnbridge bench`"""

import dataclasses
import json
from pathlib import Path
from typing import Annotated

import typer

from bridge import shipped
from bridge.cli.bench_turns import turns
from bridge.cli.options import ConfigFile
from bridge.cli.tables import print_table
from bridge.config import load_config
from bridge.harness.latency import Plan, measure
from bridge.harness.mouth import Mouth
from bridge.harness.phone import Connection, Format
from bridge.harness.scenario import load_scenario
from bridge.harness.score import Ear

app = typer.Typer(no_args_is_help=True, help="Measure speed and turn-taking.")
app.command()(turns)

_COLUMNS = {
    "address": "agent",
    "calls": "calls",
    "turns": "turns",
    "answered": "answered",
    "right": "right",
    "cut_in": "cut in",
    "dropouts": "dropouts",
    "longest_silence_ms": "longest silence ms",
    "median_ms": "median ms",
    "p95_ms": "p95 ms",
    "first_sound_median_ms": "first sound ms",
    "gave_way_p95_ms": "gave way p95 ms",
}


@app.command()
def latency(
    addresses: Annotated[
        list[str] | None,
        typer.Argument(metavar="HOST:PORT...", help="AudioSocket agents. Default: our own."),
    ] = None,
    calls: Annotated[
        list[int] | None, typer.Option(min=1, max=200, help="Calls at once. May be repeated.")
    ] = None,
    turns: Annotated[int, typer.Option(min=1, max=5000, help="Turns for each row.")] = 20,
    scenario: Annotated[
        Path, typer.Option(help="What to ask.", show_default="the desk's handbook")
    ] = shipped.SCENARIOS / "handbook.toml",
    voices: Annotated[
        list[str] | None, typer.Option("--voice", help="A caller's Piper voice. May be repeated.")
    ] = None,
    audio_format: Annotated[Format, typer.Option("--format", help="What to send.")] = "slin",
    as_json: Annotated[bool, typer.Option("--json", help="A line a row, with each turn.")] = False,
    config: ConfigFile = None,
) -> None:
    """Time replies at the caller's ear, from the caller's last sound to the answer's first."""
    settings, script = load_config(config), load_scenario(scenario)
    addresses = addresses or [f"{settings.listen.host}:{settings.listen.audiosocket_port}"]
    agents = [Connection(address, audio_format) for address in addresses]
    plan = Plan(script, voices or [script.voice], agents, calls or [1], turns)
    mouth, ear = Mouth(settings.models), Ear(settings.models)
    results = list(measure(plan, mouth, ear, lambda line: typer.echo(line, err=True)))
    if as_json:
        for result in results:
            typer.echo(json.dumps(dataclasses.asdict(result)))
        return
    rows = [[getattr(result, key) for key in _COLUMNS] for result in results]
    print_table([list(_COLUMNS.values()), *rows])
