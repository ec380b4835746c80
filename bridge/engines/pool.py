"""The engines that all calls share, as the few things that a call can await."""

import math
import os
from collections.abc import Callable, Sequence
from typing import cast, get_args

from bridge import events
from bridge.agent import Agent
from bridge.audio.music import read_music
from bridge.audio.pcm import Samples
from bridge.commands import Decide, Search, Write
from bridge.dialogue.fixed import fixed_phrases
from bridge.dialogue.prompt import prefix_for
from bridge.engines.messages import Load, Start
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.store import Role, locate_weights
from bridge.engines.scheduler import Scheduler
from bridge.engines.speech import Speech
from bridge.errors import EngineError, ModelError
from bridge.events import Event, Transcript
from bridge.knowledge.quote import as_said
from bridge.values.expected import Expected

_MOST_THREADS = 4
_JOB_SECONDS = 10.0
_DECIDE_SECONDS = 4.0  # then the call goes on by rules alone
_SEARCH_SECONDS = 25.0  # the caller has music meanwhile
VOICE_VARIATION = 0.33  # half of Piper's usual, which slurs words on a phone line
_SPEECH_BEFOREHAND_SECONDS = 300  # for each agent; the rest is rendered when it is asked for
_SECONDS_UNTIL_TIMED = {"search": 0.1, "search_deeply": 0.6, "write": 2.0}
_FIRST_CLAUSE_SHARE = 0.7  # of the time that a whole reply takes to write


class Engines:
    def __init__(self, models: ModelChoice, agents: Sequence[Agent], aloud: bool = True) -> None:
        """Checks the model files. Nothing is loaded until `start`. Typed talk is not `aloud`."""

        roles = (role for role in get_args(Role) if aloud or role not in ("whisper", "voice"))
        files = {role: locate_weights(models, role) for role in roles}
        cores = len(os.sched_getaffinity(0))
        threads = min(cores, _MOST_THREADS)
        search = (files["embedder"], files["judge"], threads, agents)
        llm = (files["llm"], threads, {agent.name: prefix_for(agent) for agent in agents})
        loads = {}
        if aloud:
            whisper = (models, threads, agents)
            loads["whisper"] = Load("bridge.engines.recogniser:Recogniser", whisper, niceness=5)
        loads["search"] = Load("bridge.knowledge.searcher:Searcher", search, niceness=5)
        if aloud:
            voice = (files["voice"], threads, VOICE_VARIATION)
            loads["voice"] = Load("bridge.engines.piper:Voice", voice, niceness=5)
        loads["llm"] = Load("bridge.engines.llm:Writer", llm, niceness=10)
        self.scheduler = Scheduler(loads, slots=cores // threads)
        self._speaking = agents if aloud else ()
        self._speech = Speech(self.scheduler)
        self._music = {path: read_music(path) for path in {a.hold_music for a in self._speaking}}

    async def start(self) -> None:
        try:
            await self.scheduler.start()
        except EngineError as error:
            raise ModelError(
                f"{error}; check the files that [models] names, and free memory"
            ) from None
        for agent in self._speaking:
            language = agent.language
            await self._speech.keep(fixed_phrases(agent), language, math.inf)
            quotes = (line for passage in agent.passages for line in as_said(passage, language))
            await self._speech.keep(quotes, language, _SPEECH_BEFOREHAND_SECONDS)

    async def aclose(self) -> None:
        await self.scheduler.aclose()

    async def recognise(
        self, agent: Agent, samples: Samples, rate: int, expected: Expected | None, slowly: bool
    ) -> Transcript:
        job = Start("recognise", (agent.name, samples, rate, expected, slowly))
        return cast(Transcript, await self.scheduler.run("whisper", job, _JOB_SECONDS))

    async def think(
        self, agent: Agent, work: Decide | Search | Write, tell: Callable[[Event], None]
    ) -> None:
        """Tells how long it will take, and then what came of it."""
        job, run = work.job, self.scheduler.run
        if isinstance(work, Decide):
            start = Start("decide", (agent.name, work.words), cuts_in=True)
            tell(events.Decided(job, await run("search", start, _DECIDE_SECONDS)))
        elif isinstance(work, Search):
            start = Start("search_deeply" if work.deep else "search", (agent.name, work.wordings))
            tell(events.Forecast(job, self._forecast("search", start)))
            tell(events.Found(job, await run("search", start, _SEARCH_SECONDS)))
        else:
            start = Start("write", (agent.name, work.messages))
            tell(events.Forecast(job, self._forecast("llm", start, _FIRST_CLAUSE_SHARE)))
            await run("llm", start, _JOB_SECONDS, lambda text: tell(events.Wrote(job, text)))
            tell(events.Wrote(job, "", finished=True))

    async def render(self, agent: Agent, clause: str, pace: float = 1.0) -> Samples:
        return await self._speech.render(clause, agent.language, pace)

    def hold_music(self, agent: Agent) -> Samples:
        return self._music[agent.hold_music]

    def _forecast(self, engine: str, start: Start, share: float = 1.0) -> float:
        usual = self.scheduler.usual_seconds(start.method) or _SECONDS_UNTIL_TIMED[start.method]
        return self.scheduler.queue_seconds(engine) + usual * share
