"""`turnbridge ask`"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from bridge import logs
from bridge.agent import Agent
from bridge.agent_folder import agent_for_documents
from bridge.cli.options import AgentChoice, ConfigFile, chosen_agent
from bridge.config import Config, load_config
from bridge.errors import ConfigError
from bridge.typed import TypedCall, typing_engines


def ask(
    documents: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="Answer from these alone."),
    ] = None,
    agent: AgentChoice = None,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON object a line.")] = False,
    config: ConfigFile = None,
) -> None:
    """Read questions, one a line, and print what a caller would get for each on a new call."""
    logs.configure(verbose=False)
    settings = load_config(config)
    if documents and agent:
        raise ConfigError("expected --documents or --agent, not both")
    answering = agent_for_documents(documents) if documents else chosen_agent(agent, settings)
    asyncio.run(_answer_each(answering, settings, as_json))


async def _answer_each(agent: Agent, config: Config, as_json: bool) -> None:
    async with typing_engines(config.models, agent) as engines:
        for number, line in enumerate(sys.stdin.buffer, 1):
            try:
                question = line.decode("utf-8-sig").strip()
            except UnicodeDecodeError:
                raise ConfigError(f"line {number}: expected UTF-8 text") from None
            if not question:
                continue
            call = TypedCall(agent, engines)
            await call.greeting()
            reply = await call.say(question)
            if as_json:
                result = {"outcome": reply.outcome, "reply": reply.text, "sources": reply.sources}
                typer.echo(json.dumps({"question": question} | result))
            else:
                typer.echo(f"{question}\n  {reply.outcome}: {reply.text}")
