"""`turnbridge call-backs`"""

from typing import Annotated

import typer

from bridge.cli.options import ConfigFile
from bridge.config import load_config
from bridge.records.callbacks import CallBacks


def call_backs(
    as_json: Annotated[bool, typer.Option("--json", help="An object a line.")] = False,
    config: ConfigFile = None,
) -> None:
    """List the callers who asked to be called back, oldest first."""
    store = CallBacks(load_config(config).data_folder)
    requests, damaged = store.read()
    for request in requests:
        when = request.at.astimezone().strftime("%Y-%m-%d %H:%M")
        caller = f"caller ID {request.caller_number!r} {request.caller_name!r}"
        line = f"{when}  {request.agent}  {request.number}  ({caller})"
        typer.echo(request.model_dump_json() if as_json else line)
    for number in damaged:
        typer.echo(f"{store.path}, line {number}: damaged, and left out", err=True)
    if not requests:
        typer.echo(f"There are no requests in {store.path}.", err=True)
