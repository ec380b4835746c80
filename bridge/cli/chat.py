"""`turnbridge chat`"""

import asyncio
import contextlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from bridge import logs
from bridge.actions.runner import Actions
from bridge.agent import Agent
from bridge.cli.options import ConfigFile, chosen_agent
from bridge.commands import Store
from bridge.config import load_config
from bridge.knowledge.finding import CLOSE_ABOVE
from bridge.typed import TypedCall, TypedReply, typing_engines

_WORTH_SHOWING = 0.1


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
    stack = contextlib.AsyncExitStack()
    # The loop runs only for a reply, so that Ctrl-C and Ctrl-D work at the prompt.
    with asyncio.Runner() as loop, tempfile.TemporaryDirectory() as scratch:
        try:
            engines = loop.run(stack.enter_async_context(typing_engines(settings.models, talking)))
            actions = loop.run(stack.enter_async_context(Actions(Path(scratch))))
            call = TypedCall(talking, engines, actions)
            typer.echo(f"agent   {loop.run(call.greeting()).text}")
            for words in _turns():
                reply = loop.run(call.say(words))
                for decision in _decisions(words, reply, talking):
                    typer.secho(f"        {decision}", dim=True)
                typer.echo(f"agent   {reply.text}")
                while reply.ending and (rung := reply.ending.transfer) and rung.warm:
                    typer.secho(f"        {rung.target.extension} rings, unanswered", dim=True)
                    reply = loop.run(call.come_back())
                    typer.echo(f"agent   {reply.text}")
                if reply.ending:
                    typer.echo(f"The call ends, {reply.ending.outcome}: {reply.ending.cause}.")
                    return
        finally:
            loop.run(stack.aclose())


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
    decisions, ask = reply.exchange.decisions, reply.exchange.reply.asks
    flags = {
        name: getattr(decisions, name) for name in ("danger", "distress", "person", "recording")
    }
    chances = sorted([*decisions.intents.items(), *flags.items()], key=lambda each: -each[1])
    if likely := [f"{name} {chance:.2f}" for name, chance in chances if chance >= _WORTH_SHOWING]:
        yield f"decisions: {', '.join(likely)}"
    if not answer and (intent := agent.language.intent(words)):
        yield f"by rule: {intent}"
    for effect in reply.effects:
        if isinstance(effect, Store):
            memo = effect.memo
            yield f"would store a {memo.kind} ({memo.state}): {dict(memo.values)}"
        else:
            yield f"ran the action of {effect.step}: {dict(effect.arguments)}"
    if ask and ask.place:
        yield f"step {ask.place.step}: {dict(ask.place.values)}"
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
    if answer:
        yield f"outcome: {reply.outcome}"
