"""The `turnbridge` command."""

import sys

import typer

from bridge.cli import ask, bench, callbacks, chat, check, demo, dialplan, models, serve
from bridge.errors import TurnbridgeError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve.serve)
app.command()(check.check)
app.command()(chat.chat)
app.command()(ask.ask)
app.command()(demo.demo)
app.command()(dialplan.dialplan)
app.command()(callbacks.call_backs)
app.add_typer(models.app, name="models")
app.add_typer(bench.app, name="bench")


def main() -> None:
    try:
        app()
    except TurnbridgeError as error:
        sys.exit(f"turnbridge: {error}")
