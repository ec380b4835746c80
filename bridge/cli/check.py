"""`turnbridge check`"""

from pathlib import Path
from typing import Annotated

import typer

from bridge import checking
from bridge.cli.options import ConfigFile


def check(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[AGENT_FOLDER]...", help="By default, the configuration's agents."),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Find the mistakes in the configuration and the agents. Loads no model."""
    report = checking.check(folders or [], config)
    for line in (*report.summaries, *report.mistakes):
        typer.echo(line.encode(errors="backslashreplace"))  # a file's name may be any bytes
    if report.mistakes:
        typer.echo(checking.counted(len(report.mistakes), "mistake"), err=True)
        raise typer.Exit(1)
