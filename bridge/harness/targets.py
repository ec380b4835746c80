"""The agents that cases are played at: anyone's at an address, or ours on a server of its own."""

import asyncio
import contextlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bridge.agent_folder import PROMPT
from bridge.config import Config
from bridge.errors import ConfigError, ProtocolError
from bridge.harness.caller import Recording
from bridge.harness.cases import Case
from bridge.harness.dialplan import Channel
from bridge.harness.own_server import own_server
from bridge.harness.phone import Connection
from bridge.tomlfile import read_text


@dataclass(frozen=True)
class Made:
    case: Case
    recording: Recording
    variables: Mapping[str, str] | None = None  # the dialplan's afterwards, if there was one


class Target(Protocol):
    async def call(self, case: Case) -> Made: ...


@dataclass(frozen=True)
class Address:
    address: str

    async def call(self, case: Case) -> Made:
        return Made(case, await case.caller.call(Connection(self.address)))


@dataclass(frozen=True)
class OwnAgent:
    agi: str
    names: Mapping[Path | None, str]  # on the server, by the scenario's prompt

    async def call(self, case: Case) -> Made:
        scenario, (host, port) = case.scenario, self.agi.split(":")
        try:
            channel = Channel(*await asyncio.open_connection(host, port))
        except OSError as error:
            raise ProtocolError(f"the server has stopped: {error}") from None
        with contextlib.closing(channel.writer):
            name = self.names[scenario.prompt]
            to = await channel.begin(name, scenario.caller_id, scenario.variables)
            return Made(case, await case.caller.call(to), await channel.finish())


@contextlib.contextmanager
def own_agents(
    config: Config, cases: Mapping[str, Sequence[Case]], at_once: int
) -> Iterator[dict[str, OwnAgent]]:
    """One server for the agents that `cases` names, with a copy of each for any other prompt."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: config.agent_folders[name] for name in cases}
        routes = {name: config.route(name) for name in cases}
        names: dict[str, dict[Path | None, str]] = {name: {None: name} for name in cases}
        for name, its_cases in cases.items():
            for prompt in dict.fromkeys(filter(None, (c.scenario.prompt for c in its_cases))):
                names[name][prompt] = copy = f"{name[:48]}-prompt-{len(folders)}"
                folders[copy] = _with_prompt(folders[name], prompt, Path(scratch, copy))
                routes[copy] = routes[name]
        changes = {
            "agents": folders,
            "routes": routes,
            "default_agent": next(iter(folders)),
            "max_calls": max(config.max_calls, at_once),
        }
        with own_server(config.model_copy(update=changes)) as ports:
            yield {name: OwnAgent(ports.agi, names[name]) for name in cases}


def _with_prompt(agent: Path, prompt: Path, copy: Path) -> Path:
    text = read_text(prompt)
    try:
        # The files without their modes, as an installed agent may be read-only.
        shutil.copytree(agent, copy, copy_function=shutil.copyfile)
        (copy / PROMPT).write_text(text, encoding="utf-8")
    except OSError as error:
        raise ConfigError(f"cannot copy {agent} to try {prompt}: {error}") from None
    return copy


async def call_all(calls: Sequence[tuple[Target, Case]], at_once: int) -> list[Made]:
    """In the order given. Those with the most steps start first, so that the lines end together."""
    lines = asyncio.Semaphore(at_once)

    async def call(target: Target, case: Case) -> Made:
        async with lines:
            return await target.call(case)

    order = sorted(range(len(calls)), key=lambda at: -len(calls[at][1].scenario.step))
    made = dict(zip(order, await asyncio.gather(*(call(*calls[at]) for at in order)), strict=True))
    return [made[at] for at in range(len(calls))]
