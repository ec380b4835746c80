"""The `turnbridge` command."""

import sys

import typer

from bridge.errors import TurnbridgeError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def main() -> None:
    try:
        app()
    except TurnbridgeError as error:
        sys.exit(f"turnbridge: {error}")
