"""A conversation with no audio: the core of a real call, given whole turns as text."""

import contextlib
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from bridge import commands, events
from bridge.agent import Agent
from bridge.core import Core
from bridge.dialogue.exchange import Exchange
from bridge.dialogue.reply import About
from bridge.engines.models.choice import ModelChoice
from bridge.engines.pool import Engines
from bridge.errors import EngineError
from bridge.events import Event

Outcome = Literal["answer", "clarify", "decline"]
_HANDING_ON = (About.PERSON, About.REASON, About.CALL_BACK, About.VALUE)


@dataclass(frozen=True)
class TypedReply:
    exchange: Exchange
    searches: list[tuple[commands.Search, events.Found]]
    ending: commands.EndCall | None

    @property
    def text(self) -> str:
        return " ".join(clause.text for clause in self.exchange.clauses)

    @property
    def sources(self) -> list[str]:
        matches = self.exchange.reply.matches
        return list(dict.fromkeys(sentence for match in matches for sentence in match.sources))

    @property
    def outcome(self) -> Outcome:
        reply = self.exchange.reply
        about = reply.asks and reply.asks.about
        if about is About.MEANING and not reply.matches:
            return "clarify"
        handed_on = self.ending and self.ending.outcome is not commands.Outcome.DONE
        declined = handed_on or about in _HANDING_ON or not reply.understood
        return "decline" if declined and not reply.matches else "answer"


class TypedCall:
    """Its clock stands still, so there is no filler and no check-in. Nothing is stored."""

    def __init__(self, agent: Agent, engines: Engines) -> None:
        self._agent, self._engines = agent, engines
        self._core = Core(agent, can_transfer=True)

    async def greeting(self) -> TypedReply:
        return await self._reply_to(events.CallStarted())

    async def say(self, words: str) -> TypedReply:
        return await self._reply_to(events.Typed(words))

    async def _reply_to(self, first: Event) -> TypedReply:
        pending, found, ending = deque([first]), [], None
        searches: dict[int, commands.Search] = {}
        while pending:
            event = pending.popleft()
            if isinstance(event, events.Forecast):
                continue
            if isinstance(event, events.Found):
                found.append((searches[event.job], event))
            for command in self._core.handle(0.0, event):
                match command:
                    case commands.Say(job):
                        pending.append(events.Played(job, 1.0, 0.0))
                    case commands.Store(job):
                        pending.append(events.Stored(job))
                    case commands.EndCall():
                        ending = command
                    case commands.Search(job):
                        searches[job] = command
                        await self._engines.think(self._agent, command, pending.append)
                    case commands.Write(job):
                        try:
                            await self._engines.think(self._agent, command, pending.append)
                        except EngineError as error:
                            pending.append(events.JobFailed(job, str(error)))
        return TypedReply(self._core.conversation.current, found, ending)


@contextlib.asynccontextmanager
async def typing_engines(models: ModelChoice, agent: Agent) -> AsyncIterator[Engines]:
    async with contextlib.aclosing(Engines(models, [agent], aloud=False)) as engines:
        await engines.start()
        yield engines
