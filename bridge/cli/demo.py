"""`turnbridge demo`"""

import asyncio
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bridge import logs, shipped
from bridge.cli.options import ConfigFile
from bridge.config import Config, Listen, load_config
from bridge.errors import ConfigError
from bridge.harness.caller import Recording, SyntheticCaller
from bridge.harness.mouth import Mouth
from bridge.harness.phone import Connection
from bridge.harness.scenario import load_scenario
from bridge.harness.score import Ear, ScoredTurn
from bridge.server import serving


def demo(
    scenario: Annotated[
        Path, typer.Option(help="What the caller does.", show_default="asks the desk")
    ] = shipped.SCENARIOS / "demo.toml",
    wav: Annotated[Path, typer.Option(help="Where to save the call.")] = Path("demo.wav"),
    config: ConfigFile = None,
) -> None:
    """Start a server, play a synthetic caller at it, and show the conversation. Needs no PBX."""
    logs.configure(verbose=False)
    settings = load_config(config)
    caller = SyntheticCaller(load_scenario(scenario), Mouth(settings.models))
    with tempfile.TemporaryDirectory() as scratch:  # nobody should call a synthetic caller back
        settings = settings.model_copy(update={"data_folder": Path(scratch)})
        recording = asyncio.run(_call_own_server(settings, caller))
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


async def _call_own_server(config: Config, caller: SyntheticCaller) -> Recording:
    free_ports = Listen(audiosocket_port=0, agi_port=0, esl_port=0)  # a real server may be running
    apart = {"listen": free_ports, "websocket": None, "ami": None}
    async with serving(config.model_copy(update=apart)) as server:
        typer.echo("Calling, in real time...")
        return await caller.call(Connection(server.asterisk.audiosocket.address))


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
