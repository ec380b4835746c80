"""Rendered speech: what was made beforehand, what was said lately, and the voice for the rest."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import cast

from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.engines.messages import Start
from bridge.engines.scheduler import Scheduler
from bridge.language import Language

_JOB_SECONDS = 10.0
_RECENT_SECONDS = 600


class Speech:
    """Audio is found by its words alone, so a changed document never gets its old audio."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._kept: dict[tuple[str, float], Samples] = {}
        self._recent: OrderedDict[tuple[str, float], Samples] = OrderedDict()

    async def render(self, clause: str, language: Language, pace: float) -> Samples:
        key, recent = (language.speakable(clause), pace), self._recent
        if key in self._kept:
            return self._kept[key]
        speech = recent.pop(key) if key in recent else await self._run(Start("render", key))
        recent[key] = speech
        while sum(map(len, recent.values())) > _RECENT_SECONDS * MODEL_RATE:
            recent.popitem(last=False)
        return speech

    async def keep(self, texts: Iterable[str], language: Language, seconds: float) -> None:
        for clause in (clause for text in texts for clause in language.clauses(text)):
            if seconds <= 0:
                return
            if (key := (language.speakable(clause), 1.0)) not in self._kept:
                self._kept[key] = await self._run(Start("render_fixed", key[:1]))
                seconds -= len(self._kept[key]) / MODEL_RATE

    async def _run(self, start: Start) -> Samples:
        return cast(Samples, await self._scheduler.run("voice", start, _JOB_SECONDS))
