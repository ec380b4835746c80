"""`turnbridge chat`"""

import asyncio
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from bridge import logs
from bridge.agent import Agent
from bridge.cli.options import ConfigFile, chosen_agent
from bridge.config import load_config
from bridge.knowledge.finding import CLOSE_ABOVE
from bridge.typed import TypedCall, TypedReply, typing_engines


def chat(
    agent: Annotated[
        str | None,
        typer.Argument(help="Its name or its folder.", show_default="the default agent"),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Type to an agent, and see each decision, its probability and its sources."""
    logs.configure(verbose=False)
    settings = load_config(config)
    talking = chosen_agent(agent, settings)
    engines = typing_engines(settings.models, talking)
    # The loop runs only for a reply, so that Ctrl-C and Ctrl-D work at the prompt.
    with asyncio.Runner() as loop:
        call = TypedCall(talking, loop.run(engines.__aenter__()))
        try:
            typer.echo(f"agent   {loop.run(call.greeting()).text}")
            for words in _turns():
                reply = loop.run(call.say(words))
                for decision in _decisions(words, reply, talking):
                    typer.secho(f"        {decision}", dim=True)
                typer.echo(f"agent   {reply.text}")
                if reply.ending:
                    typer.echo(f"The call ends, {reply.ending.outcome}: {reply.ending.cause}.")
                    return
        finally:
            loop.run(engines.__aexit__(None, None, None))


def _turns() -> Iterator[str]:
    while True:
        try:
            words = input("caller  ").strip()
        except EOFError:
            typer.echo()
            return
        if not sys.stdin.isatty():
            typer.echo(words)
        if words:
            yield words


def _decisions(words: str, reply: TypedReply, agent: Agent) -> Iterator[str]:
    answer = reply.exchange.answer
    if not answer:
        yield f"by rule: {agent.language.intent(words) or 'a reply to the last question'}"
    for search, found in reply.searches:
        finding = found.finding
        yield f"{'deep' if search.deep else 'fast'} search for {finding.question!r}"
        for match in finding.matches:
            bars = f"(answers above {match.sure_above}, asks above {CLOSE_ABOVE})"
            yield f"  probability {match.probability:.2f} {bars}"
            yield f"  {match.passage.place}: {' '.join(match.sources)}"
        if not finding.matches:
            yield "  small talk" if finding.small_talk else "  nothing near"
    if answer and answer.draft:
        yield "written by the LLM"
        if answer.draft.stopped:
            yield f"  stopped, as its sources do not support {answer.draft.stopped!r}"
    yield f"outcome: {reply.outcome}"
