"""A conversation with no audio: the core of a real call, given whole turns as text."""

import contextlib
import secrets
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from bridge import commands, events
from bridge.actions.requests import request_for
from bridge.actions.runner import Actions
from bridge.agent import Agent
from bridge.core import Core
from bridge.dialogue.exchange import Exchange
from bridge.dialogue.reply import About
from bridge.engines.models.choice import ModelChoice
from bridge.engines.pool import Engines
from bridge.errors import ActionError, EngineError
from bridge.events import Event

Outcome = Literal["answer", "clarify", "decline"]
_HANDING_ON = (About.PERSON, About.REASON, About.CALL_BACK, About.MESSAGE, About.VALUE)


@dataclass(frozen=True)
class TypedReply:
    exchange: Exchange
    searches: list[tuple[commands.Search, events.Found]]
    ending: commands.EndCall | None
    effects: list[commands.Store | commands.Act]
    text: str

    @property
    def sources(self) -> list[str]:
        matches = self.exchange.reply.matches
        return list(dict.fromkeys(sentence for match in matches for sentence in match.sources))

    @property
    def outcome(self) -> Outcome:
        reply = self.exchange.reply
        about = reply.asks and reply.asks.about
        if about in (About.MEANING, About.INTENT) and not reply.matches:
            return "clarify"
        handed_on = self.ending and self.ending.outcome is not commands.Outcome.DONE
        declined = handed_on or about in _HANDING_ON or not reply.understood
        return "decline" if declined and not reply.matches else "answer"


class TypedCall:
    """Its clock stands still, so there is no filler and no check-in. No memo is stored, and
    without `actions` every action fails."""

    def __init__(self, agent: Agent, engines: Engines, actions: Actions | None = None) -> None:
        now = datetime.now(UTC)
        self._agent, self._engines, self._actions = agent.given({}, now), engines, actions
        self._core, self._id = Core(self._agent, True, now), secrets.token_hex(8)

    async def greeting(self) -> TypedReply:
        return await self._reply_to(events.CallStarted())

    async def say(self, words: str) -> TypedReply:
        return await self._reply_to(events.Typed(words))

    async def come_back(self) -> TypedReply:
        """From a warm transfer that was not taken."""
        return await self._reply_to(events.CameBack())

    async def _act(self, command: commands.Act) -> Event:
        try:
            if not self._actions:
                raise ActionError("actions are not run here")
            result = await self._actions.run(request_for(command, self._agent, self._id))
        except ActionError as error:
            return events.JobFailed(command.job, str(error))
        return events.Acted(command.job, result)

    async def _reply_to(self, first: Event) -> TypedReply:
        pending, found, said, ending = deque([first]), [], [], None
        effects: list[commands.Store | commands.Act] = []
        searches: dict[int, commands.Search] = {}
        while pending:
            event = pending.popleft()
            if isinstance(event, events.Forecast):
                continue
            if isinstance(event, events.Found):
                found.append((searches[event.job], event))
            for command in self._core.handle(0.0, event):
                match command:
                    case commands.Say(job, text):
                        said.append(text)
                        pending.append(events.Played(job, 1.0, 0.0))
                    case commands.Store(job):
                        effects.append(command)
                        pending.append(events.Stored(job))
                    case commands.Act():
                        effects.append(command)
                        pending.append(await self._act(command))
                    case commands.EndCall():
                        ending = command
                    case commands.Search(job):
                        searches[job] = command
                        await self._engines.think(self._agent, command, pending.append)
                    case commands.Decide(job) | commands.Write(job):
                        try:
                            await self._engines.think(self._agent, command, pending.append)
                        except EngineError as error:
                            pending.append(events.JobFailed(job, str(error)))
        return TypedReply(self._core.conversation.current, found, ending, effects, " ".join(said))


@contextlib.asynccontextmanager
async def typing_engines(models: ModelChoice, agent: Agent) -> AsyncIterator[Engines]:
    async with contextlib.aclosing(Engines(models, [agent], aloud=False)) as engines:
        await engines.start()
        yield engines
