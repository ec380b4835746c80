"""`turnbridge demo`"""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bridge import shipped
from bridge.cli.options import ConfigFile
from bridge.config import load_config
from bridge.errors import ConfigError
from bridge.harness.caller import SyntheticCaller
from bridge.harness.mouth import Mouth
from bridge.harness.own_server import own_server
from bridge.harness.phone import Connection
from bridge.harness.scenario import load_scenario
from bridge.harness.score import Ear, ScoredTurn


def demo(
    scenario: Annotated[
        Path, typer.Option(help="What the caller does.", show_default="asks the desk")
    ] = shipped.SCENARIOS / "demo.toml",
    wav: Annotated[Path, typer.Option(help="Where to save the call.")] = Path("demo.wav"),
    config: ConfigFile = None,
) -> None:
    """Start a server, play a synthetic caller at it, and show the conversation. Needs no PBX."""
    typer.echo("Loading the models...")
    settings = load_config(config)
    caller = SyntheticCaller(load_scenario(scenario), Mouth(settings.models))
    with own_server(settings) as ports:
        typer.echo("Calling, in real time...")
        recording = asyncio.run(caller.call(Connection(ports.audiosocket)))
    typer.echo("\nA synthetic caller, and what Whisper makes of the audio that reached it:\n")
    for turn in Ear(settings.models).score(recording):
        _show(turn)
    try:
        recording.write_wav(wav)
    except OSError as error:
        raise ConfigError(
            f"cannot write {wav}: {error.strerror}; name another with --wav"
        ) from None
    typer.echo(f"\nThe call is in {wav}: caller on the left, agent on the right.")
    typer.echo("For a real one, run `turnbridge serve`, and give your PBX what this prints:\n")
    typer.echo("    turnbridge dialplan asterisk    # or freepbx, freeswitch, fusionpbx")


def _show(turn: ScoredTurn) -> None:
    notes = []
    if turn.said:
        typer.echo(f"caller  {turn.said}")
        if turn.gap is not None:
            notes.append(f"reply gap {turn.gap * 1000:.0f} ms")
        if turn.first_sound is not None and turn.first_sound != turn.gap:
            notes.append(f"first sound {turn.first_sound * 1000:.0f} ms")
    if not turn.right:
        notes.append("NOT what the scenario expects")
    typer.echo(
        f"agent   {turn.heard or '[nothing]'}" + (f"  ({', '.join(notes)})" if notes else "")
    )
