"""The recognition engine: Whisper, leaning towards each agent's words and away from noise."""

from collections.abc import Sequence
from pathlib import Path

from bridge.agent import Agent
from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.engines.soundalike import SoundAlikes, Swap
from bridge.engines.whisper import FULL_WINDOW_SECONDS, Decode, Whisper
from bridge.events import Transcript
from bridge.language import plain, split_words

_LONGEST_CONTEXT_CHARACTERS = 160
_NOISE_LOG_PROBABILITY = -1.2
_SUSPECT_LOG_PROBABILITY = -0.6
_SUSPECT_NO_SPEECH = 0.7
_FEWEST_WORDS_TO_MEND = 3
_DOUBTED_LOG_PROBABILITY = -0.15
_MISHEARD_LOG_PROBABILITY = -0.4
_MOST_SWAPS_TRIED = 3
_OWN_WORD_BONUS = 3.0  # in log probability: an agent's own word is taken as 20 times as likely


class Recogniser:
    def __init__(
        self, model: Path, threads: int, shortest_window: float | None, agents: Sequence[Agent]
    ) -> None:
        self._whisper = Whisper(model, threads, shortest_window)
        self._agents = {a.name: (a.language, _context(a), _sound_alikes(a)) for a in agents}
        self.recognise(agents[0].name, pcm.silence(1, MODEL_RATE), MODEL_RATE)  # to warm it

    def recognise(
        self, agent_name: str, samples: Samples, rate: int, slowly: bool = False
    ) -> Transcript:
        language, context, sound_alikes = self._agents[agent_name]
        decode = self._whisper.transcribe(samples, rate, language.code, context, slowly)
        suspect = decode.no_speech > _SUSPECT_NO_SPEECH or language.patterns.invented.fullmatch(
            plain(decode.text)
        )
        least = _SUSPECT_LOG_PROBABILITY if suspect else _NOISE_LOG_PROBABILITY
        if decode.looped or decode.log_probability < least:
            return Transcript("")
        if len(split_words(decode.text)) < _FEWEST_WORDS_TO_MEND or language.intent(decode.text):
            return Transcript(decode.text)
        doubtful = decode.window < FULL_WINDOW_SECONDS and any(
            piece.log_probability < _MISHEARD_LOG_PROBABILITY
            and decode.text[: piece.end][-1:].isalnum()
            for piece in decode.pieces
        )
        return Transcript(_mended(decode, sound_alikes), doubtful)


def _mended(decode: Decode, sound_alikes: SoundAlikes) -> str:
    """Where Whisper was in doubt, takes a like-sounding word that fits the audio about as well."""
    doubted = [
        swap
        for swap in sound_alikes.swaps(decode.text)
        if _log_probability_of(swap, decode) < _DOUBTED_LOG_PROBABILITY
    ]
    least_fit = sum(piece.log_probability for piece in decode.pieces) - _OWN_WORD_BONUS
    taken: list[Swap] = []
    tried = 0
    for swap in doubted:
        if tried < _MOST_SWAPS_TRIED and not any(map(swap.overlaps, taken)):
            tried += 1
            if decode.fit(swap.applied_to(decode.text)) > least_fit:
                taken.append(swap)
    text = decode.text
    for swap in sorted(taken, reverse=True):
        text = swap.applied_to(text)
    return text


def _log_probability_of(swap: Swap, decode: Decode) -> float:
    return sum(each.log_probability for each in decode.pieces if swap.start < each.end <= swap.end)


def _context(agent: Agent) -> str:
    """As if the agent had just named its subjects or, if they are many, said its greeting."""
    subjects = ", ".join(dict.fromkeys(each.heading for each in agent.passages if each.heading))
    if 0 < len(subjects) <= _LONGEST_CONTEXT_CHARACTERS:
        return agent.language.questions.subjects.format(subjects=subjects.lower())
    return agent.greeting[-_LONGEST_CONTEXT_CHARACTERS:]


def _sound_alikes(agent: Agent) -> SoundAlikes:
    words = agent.language.words
    # Leaning towards the documents' days and negations would change what was asked.
    fixed = words.days | words.pivotal | words.numbers
    written = {word for each in agent.passages for word in split_words(str(each)) if word.isalpha()}
    written = written.union(*(group for group in words.synonyms if group & written))
    written |= {stem for word in written if word.startswith(stem := agent.language.stem(word))}
    wanted = {word for word in written - words.function - fixed if len(word) > 2} | words.asking
    return SoundAlikes(wanted, fixed, agent.language.sounds)
