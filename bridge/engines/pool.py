"""The engines that all calls share, as four things that a call can await."""

import os
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import cast, get_args

from bridge.agent import Agent
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.commands import Message
from bridge.dialogue.fixed import fixed_phrases
from bridge.dialogue.prompt import prefix_for
from bridge.engines.messages import Load, Start
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.store import Role, locate_weights
from bridge.engines.scheduler import Scheduler
from bridge.errors import EngineError, ModelError
from bridge.events import Transcript
from bridge.knowledge.finding import Finding
from bridge.values.expected import Expected

_MOST_THREADS = 4
_JOB_SECONDS = 10.0
VOICE_VARIATION = 0.33  # half of Piper's usual, which slurs words on a phone line
_RECENT_SPEECH_SECONDS = 600
_SPEECH_BEFOREHAND_SECONDS = 300  # for each agent; the rest is rendered when it is asked for


class Engines:
    def __init__(self, models: ModelChoice, agents: Sequence[Agent]) -> None:
        """Checks the model files. Nothing is loaded until `start`."""
        files = {role: locate_weights(models, role) for role in get_args(Role)}
        cores = len(os.sched_getaffinity(0))
        threads = min(cores, _MOST_THREADS)
        whisper = (models, threads, agents)
        search = (files["embedder"], files["judge"], threads, agents)
        voice = (files["voice"], threads, VOICE_VARIATION)
        llm = (files["llm"], threads, {agent.name: prefix_for(agent) for agent in agents})
        self.scheduler = Scheduler(
            {
                "whisper": Load("bridge.engines.recogniser:Recogniser", whisper, niceness=5),
                "search": Load("bridge.knowledge.searcher:Searcher", search, niceness=5),
                "voice": Load("bridge.engines.piper:Voice", voice, niceness=5),
                "llm": Load("bridge.engines.llm:Writer", llm, niceness=10),
            },
            slots=cores // threads,
        )
        self._agents = agents
        self._kept_speech: dict[str, Samples] = {}
        self._recent_speech: OrderedDict[str, Samples] = OrderedDict()

    async def start(self) -> None:
        try:
            await self.scheduler.start()
        except EngineError as error:
            raise ModelError(
                f"{error}; check the files that [models] names, and free memory"
            ) from None
        for agent in self._agents:
            await self._keep(agent, fixed_phrases(agent), seconds=float("inf"))
            quotes = (sentence for passage in agent.passages for sentence in passage.sentences)
            await self._keep(agent, quotes, _SPEECH_BEFOREHAND_SECONDS)

    async def aclose(self) -> None:
        await self.scheduler.aclose()

    async def recognise(
        self, agent: Agent, samples: Samples, rate: int, expected: Expected | None, slowly: bool
    ) -> Transcript:
        job = Start("recognise", (agent.name, samples, rate, expected, slowly))
        return cast(Transcript, await self.scheduler.run("whisper", job, _JOB_SECONDS))

    async def search(self, agent: Agent, question: str) -> Finding:
        job = Start("search", (agent.name, question))
        return cast(Finding, await self.scheduler.run("search", job, _JOB_SECONDS))

    async def write(
        self, agent: Agent, messages: Sequence[Message], on_text: Callable[[str], None]
    ) -> None:
        await self.scheduler.run(
            "llm", Start("write", (agent.name, messages)), _JOB_SECONDS, on_text
        )

    async def render(self, agent: Agent, clause: str) -> Samples:
        text = agent.language.speakable(clause)
        if text in self._kept_speech:
            return self._kept_speech[text]
        recent = self._recent_speech
        speech = recent.pop(text) if text in recent else await self._render(text)
        recent[text] = speech
        while sum(map(len, recent.values())) > _RECENT_SPEECH_SECONDS * MODEL_RATE:
            recent.popitem(last=False)
        return speech

    async def _keep(self, agent: Agent, texts: Iterable[str], seconds: float) -> None:
        for clause in (clause for text in texts for clause in agent.language.clauses(text)):
            if seconds <= 0:
                return
            if (text := agent.language.speakable(clause)) not in self._kept_speech:
                self._kept_speech[text] = await self._render(text, "render_fixed")
                seconds -= len(self._kept_speech[text]) / MODEL_RATE

    async def _render(self, text: str, method: str = "render") -> Samples:
        return cast(
            Samples, await self.scheduler.run("voice", Start(method, (text,)), _JOB_SECONDS)
        )
