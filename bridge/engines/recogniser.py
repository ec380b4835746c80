"""The recognition engine: Whisper, leaning towards what is expected and away from noise."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, takewhile
from statistics import mean

import numpy as np

from bridge.agent import Agent
from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.engines.cues import cues_of
from bridge.engines.mending import as_whole_value, sound_alikes_of, terms_of, with_own_words
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.store import locate_weights
from bridge.engines.soundalike import Terms
from bridge.engines.whisper import FULL_WINDOW_SECONDS, Decode, Whisper
from bridge.events import Transcript
from bridge.language import UNCLEAR, Language, load_language, plain, split_words
from bridge.values.expected import Expected, Kind

# The cliff differs by model, so one that has not been measured gets the full window.
_SHORTEST_WINDOWS = {r".*/(faster-)?whisper-(base|small)": 10.0, r".*/(faster-)?whisper-tiny": 15.0}
_PROBED_MODEL = r".*/(faster-)?whisper-base"  # the one whose encoder the end-of-turn model reads
_LONGEST_CONTEXT_CHARACTERS = 160
_LEAST_CERTAINTY, _LEAST_IF_SUSPECT, _LEAST_IF_SPEECH = -1.1, -0.6, -1.8  # mean log probabilities
_SENTENCE_SECONDS = 2.0  # a voice this long is asked to repeat itself, never ignored
_LEAST_OPENING = -1.45
_SUSPECT_NO_SPEECH = 0.7
_SURELY_SPEECH, _LIKELY_SPEECH = 0.035, 0.5
# The least chance of a yes or no at each chance of no speech. With no floor, most noises are a yes.
_LEAST_ANSWER = {0.03: 0.2, 0.1: 0.33, 0.4: 0.35, 0.55: 0.48}
_YES_OVER_NO = 2.5  # a yes is consent, so it needs better odds than a no
_FEWEST_WORDS_TO_MEND = 3
_MISHEARD_LOG_PROBABILITY = -0.4
_MADE_OF_TERMS = (Kind.NAME, Kind.ADDRESS, Kind.CHOICE)


class _Leanings:
    """What an agent's callers are likely to say."""

    def __init__(self, agent: Agent) -> None:
        self.language, self._sound_alikes = agent.language, sound_alikes_of(agent)
        self._terms = terms_of(agent.vocabulary, agent.language)
        # Those that need a pronunciation are the ones that Whisper would never spell unprompted.
        self._hardest = sorted(agent.vocabulary, key=lambda term: not agent.vocabulary[term])
        self._subjects = _subjects(agent, self._hardest)

    def context(self, expected: Expected | None) -> str:
        if not expected:
            return self._subjects
        context = self.language.values.contexts[expected.kind]
        if expected.kind is Kind.CHOICE:
            return _after_terms([name for name, *_ in expected.choices], context)
        # Not before a name: Whisper would give a listed one for a stranger's.
        return _after_terms(self._hardest, context) if expected.kind is Kind.ADDRESS else context

    def mended(self, decode: Decode, expected: Expected | None, with_documents: bool) -> str:
        terms = [self._terms]
        if expected and expected.choices:
            terms.append(_choices_as_terms(expected.choices, self.language.code))
        asked_for_a_name = expected is not None and expected.kind is Kind.NAME
        gives_a_name = bool(self.language.values.names.volunteered.search(decode.text))
        words = self._sound_alikes if with_documents else None
        return with_own_words(
            decode, terms, words, names_the_caller=asked_for_a_name or gives_a_name
        )


class Recogniser:
    def __init__(self, models: ModelChoice, threads: int, agents: Sequence[Agent]) -> None:
        checked = (s for name, s in _SHORTEST_WINDOWS.items() if re.fullmatch(name, models.whisper))
        self._whisper = Whisper(locate_weights(models, "whisper"), threads, next(checked, None))
        self._probed = bool(re.fullmatch(_PROBED_MODEL, models.whisper))
        self._agents = {agent.name: _Leanings(agent) for agent in agents}
        self.recognise(agents[0].name, pcm.silence(1, MODEL_RATE), MODEL_RATE)  # to warm it

    def recognise(
        self,
        agent_name: str,
        samples: Samples,
        rate: int,
        expected: Expected | None = None,
        slowly: bool = False,
    ) -> Transcript:
        own = self._agents[agent_name]
        language = own.language
        dictated = expected if expected and expected.dictated else None
        context = own.context(dictated)
        decode = self._whisper.transcribe(samples, rate, language.code, context, slowly)
        text, doubtful = decode.text, False
        if answer := _yes_or_no(decode, language):
            text = answer
        elif not _is_believable(decode, language):
            sentence = decode.seconds > _SENTENCE_SECONDS and decode.no_speech < _LIKELY_SPEECH
            return Transcript(UNCLEAR if sentence or decode.no_speech < _SURELY_SPEECH else "")
        elif dictated and dictated.kind not in _MADE_OF_TERMS:
            text = as_whole_value(decode, dictated, language)
        elif (intent := language.intent(text)) in (None, "person"):  # who may be named
            is_a_sentence = len(split_words(text)) >= _FEWEST_WORDS_TO_MEND
            is_open = is_a_sentence and not dictated and not intent
            text = own.mended(decode, dictated, is_open)
            doubtful = (
                is_open
                and decode.window < FULL_WINDOW_SECONDS
                and any(
                    piece.log_probability < _MISHEARD_LOG_PROBABILITY for piece in decode.pieces
                )
            )
        return Transcript(text, doubtful, cues_of(decode, samples, rate, self._probed))


def _yes_or_no(decode: Decode, language: Language) -> str | None:
    """Scored against the audio, because free text now and then takes one for the other."""
    words = set(split_words(decode.text))
    if len(words) != 1 or not decode.pieces:
        return None
    hearing = language.hearing
    yes, no = _opening_chance(decode, hearing.yes), _opening_chance(decode, hearing.no)
    floor = np.interp(decode.no_speech, list(_LEAST_ANSWER), list(_LEAST_ANSWER.values()))
    if yes + no < max(float(floor), _opening_chance(decode, words)):
        return None
    if no < yes < no * _YES_OVER_NO:
        return UNCLEAR
    likeliest = max(hearing.yes if yes > no else hearing.no, key=lambda word: word in words)
    return f"{likeliest.capitalize()}."


def _is_believable(decode: Decode, language: Language) -> bool:
    if decode.looped or not decode.pieces:
        return False
    first, *others = decode.pieces
    # Doubt about a capital letter or a full stop is no doubt about the words.
    opening = math.log(_opening_chance(decode, [decode.text[: first.end]]) + 1e-9)
    opening = max(opening, first.log_probability)
    certainty = mean([opening, *(piece.log_probability for piece in others)])
    if decode.no_speech < _SURELY_SPEECH:
        return min(certainty, opening if decode.is_brief else 0) > _LEAST_IF_SPEECH
    if decode.is_brief and opening < _LEAST_OPENING:
        return False  # an invented phrase is sure of itself once it has begun
    invented = language.patterns.invented.fullmatch(plain(decode.text))
    suspect = invented or decode.no_speech > _SUSPECT_NO_SPEECH
    return certainty > (_LEAST_IF_SUSPECT if suspect else _LEAST_CERTAINTY)


def _opening_chance(decode: Decode, words: Iterable[str]) -> float:
    cases = (str.lower, str.capitalize, str.upper)
    return decode.chance(0, [f" {case(word)}" for word in words for case in cases])


def _subjects(agent: Agent, terms: Sequence[str]) -> str:
    """As if the agent had just named its subjects or, if they are many, said its greeting."""
    headings = [each.heading for each in agent.passages if each.heading]
    subjects = ", ".join(dict.fromkeys(headings)).lower()
    if not 0 < len(subjects) <= _LONGEST_CONTEXT_CHARACTERS:
        return _after_terms(terms, agent.greeting[-_LONGEST_CONTEXT_CHARACTERS:])
    listed = _listed([subjects, *terms], _LONGEST_CONTEXT_CHARACTERS)
    return agent.language.questions.subjects.format(subjects=listed)


def _after_terms(terms: Sequence[str], context: str) -> str:
    listed = _listed(terms, _LONGEST_CONTEXT_CHARACTERS - len(f". {context}"))
    return f"{listed}. {context}" if listed else context


def _listed(terms: Sequence[str], room: int) -> str:
    """As many of the first ones as fit."""
    lists = accumulate(terms, "{}, {}".format)
    return max(takewhile(lambda listed: len(listed) <= room, lists), key=len, default="")


@lru_cache(maxsize=64)
def _choices_as_terms(choices: tuple[tuple[str, ...], ...], code: str) -> Terms:
    return terms_of(dict.fromkeys(chain(*choices), ""), load_language(code))
