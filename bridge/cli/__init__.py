"""The `turnbridge` command."""

import sys

import typer

from bridge.cli import (
    ask,
    bench,
    calls,
    chat,
    check,
    compare,
    decisions,
    demo,
    dialplan,
    init,
    judge,
    messages,
    models,
    scenarios,
    serve,
    visits,
)
from bridge.errors import TurnbridgeError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve.serve)
app.command()(init.init)
app.command()(check.check)
app.command()(chat.chat)
app.command()(ask.ask)
app.command()(demo.demo)
app.command()(scenarios.test)
app.command()(compare.compare)
app.command()(dialplan.dialplan)
app.command()(visits.visits)
app.add_typer(calls.app, name="calls")
app.add_typer(judge.app, name="judge")
app.add_typer(messages.app, name="messages")
app.add_typer(decisions.app, name="decisions")
app.add_typer(models.app, name="models")
app.add_typer(bench.app, name="bench")


def main() -> None:
    try:
        app()
    except TurnbridgeError as error:
        sys.exit(f"turnbridge: {error}")
