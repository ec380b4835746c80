"""`turnbridge dialplan`"""

from ipaddress import IPv4Address
from typing import Annotated

import typer

from bridge.cli.options import ConfigFile
from bridge.config import load_config
from bridge.dialplan import Pbx, render


def dialplan(
    pbx: Annotated[Pbx, typer.Argument(case_sensitive=False)],
    host: Annotated[
        IPv4Address | None,
        typer.Option(
            parser=IPv4Address,
            metavar="ADDRESS",
            help="This machine, as the PBX reaches it.",
            show_default="listen.host",
        ),
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="For a WebSocket channel that is too old for JSON.")
    ] = False,
    ulaw: Annotated[
        bool, typer.Option("--ulaw", help="Halve a WebSocket's traffic, and forgo wideband.")
    ] = False,
    config: ConfigFile = None,
) -> None:
    """Print what to paste into your PBX for the configured agents, and where to paste it."""
    address = str(host) if host else None
    typer.echo(render(pbx, load_config(config), address, plain, ulaw), nl=False)
