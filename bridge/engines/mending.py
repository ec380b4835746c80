"""Where Whisper was in doubt, leaning towards what this caller is likely to have said."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from bridge.agent import Agent
from bridge.engines.soundalike import SoundAlikes, Swap, Terms
from bridge.engines.whisper import Decode
from bridge.language import Language, split_words
from bridge.values.expected import Expected, Progress
from bridge.values.reading import read

_DOUBTED_LOG_PROBABILITY = -0.15
_MOST_SWAPS_TRIED = 3
_OWN_WORD_BONUS = 3.0  # in log probability: an agent's own word is taken as 20 times as likely
_WHOLE_VALUE_BONUS = 2.5
_TERM_BONUS = {70: 4.0, 90: 14.0}  # at each likeness of sound
_SAME_SOUND, _SAID_SO = 92, 85
_LONG_TERM_CHARACTERS = 10  # so long that nothing sounds like it by chance


def with_own_words(
    decode: Decode,
    terms: Sequence[Terms],
    sound_alikes: SoundAlikes | None = None,
    *,
    names_the_caller: bool = False,
) -> str:
    """Takes a like-sounding term or word of the agent's that fits the audio about as well.

    A caller's own name is seldom one of the terms, so Kevin Walsh must not become Kevin Welsh.
    """
    offered = [swap for each in terms for swap in each.swaps(decode.text)]
    offered.sort(key=lambda swap: -swap.merit)
    is_sure = _is_said_so if names_the_caller else _is_only_spelt_otherwise
    sure = {swap for swap in offered if is_sure(swap, decode.text)}
    taken = _taken([], offered, sure, decode, _fits_a_name if names_the_caller else _fits_as_a_term)
    if sound_alikes:
        taken = _taken(taken, sound_alikes.swaps(decode.text), set(), decode, _fits_as_a_word)
    text = decode.text
    for swap in sorted(taken, reverse=True):
        text = swap.applied_to(text)
    return text


def as_whole_value(decode: Decode, expected: Expected, language: Language) -> str:
    """Takes a wording of the right length that fits the audio about as well."""
    doubted = any(piece.log_probability < _DOUBTED_LOG_PROBABILITY for piece in decode.pieces)
    reading = read(expected, decode.text, language)
    wrong_length = reading.progress in (Progress.PARTIAL, Progress.INVALID)
    if not doubted or not wrong_length or reading.needs_asking:
        return decode.text
    alternatives = decode.alternatives()
    least_fit = alternatives[0][1] - _WHOLE_VALUE_BONUS
    fitting = (text for text, fit in alternatives if fit > least_fit)
    return next((text for text in fitting if read(expected, text, language).whole), decode.text)


def sound_alikes_of(agent: Agent) -> SoundAlikes:
    words = agent.language.words
    requests = (intent.description for intent in agent.flow.intents.values())
    fixed, texts = _fixed_words(agent.language), (*map(str, agent.passages), *requests)
    written = {word for text in texts for word in split_words(text) if word.isalpha()}
    written = written.union(*(group for group in words.synonyms if group & written))
    written |= {stem for word in written if word.startswith(stem := agent.language.stem(word))}
    wanted = {word for word in written - words.function - fixed if len(word) > 2} | words.asking
    return SoundAlikes(wanted, fixed, agent.language.sounds)


def terms_of(vocabulary: Mapping[str, str], language: Language) -> Terms:
    common = language.values.names.common | language.words.function
    return Terms(vocabulary, _fixed_words(language), common, language.sounds)


def _fixed_words(language: Language) -> frozenset[str]:
    """Leaning towards or away from days and negations would change what was asked."""
    return language.words.days | language.words.pivotal | language.words.numbers


def _taken(
    taken: list[Swap],
    offered: list[Swap],
    sure: set[Swap],
    decode: Decode,
    fits: Callable[[Swap, Decode], bool],
) -> list[Swap]:
    """Those taken before, and the offers that are sure or fit where Whisper was in doubt."""
    tried = 0
    for swap in offered:
        if any(map(swap.overlaps, taken)):
            continue
        worth_trying = swap not in sure and tried < _MOST_SWAPS_TRIED and _is_doubted(swap, decode)
        tried += worth_trying
        if swap in sure or (worth_trying and fits(swap, decode)):
            taken = [*taken, swap]
    return taken


def _is_said_so(swap: Swap, text: str) -> bool:
    """A name that needs a pronunciation is one that Whisper cannot be expected to spell."""
    return bool(swap.said) and swap.likeness >= _SAID_SO and text[swap.start].isupper()


def _is_only_spelt_otherwise(swap: Swap, text: str) -> bool:
    """The audio cannot choose between spellings of one sound. Whisper's capital marks a name."""
    heard = text[swap.start : swap.end]
    if heard.lower() == swap.word.lower() or _is_said_so(swap, text):
        return True
    is_long = len(swap.word) >= _LONG_TERM_CHARACTERS
    return swap.likeness >= _SAME_SOUND and (is_long or (heard[0].isupper() and swap.start > 0))


def _fits_a_name(swap: Swap, decode: Decode) -> bool:
    """A name that shares a word with a term, and differs in the other, is another person's."""
    words = split_words(swap.word)
    is_garbled = len(words) > 1 and set(words).isdisjoint(split_words(decode.text))
    return (
        _fits_as_a_term(swap, decode) if swap.said or is_garbled else _shortfall(swap, decode) < 0
    )


def _fits_as_a_word(swap: Swap, decode: Decode) -> bool:
    return _shortfall(swap, decode) < _OWN_WORD_BONUS


def _fits_as_a_term(swap: Swap, decode: Decode) -> bool:
    """Whisper finds a rare spelling unlikely whatever it hears, so a close sound gets more."""
    allowed = np.interp(swap.likeness, list(_TERM_BONUS), list(_TERM_BONUS.values()))
    allowed *= min(1, len(swap.word) / _LONG_TERM_CHARACTERS)
    wordings = filter(None, (swap.word, swap.said.title()))
    return any(_shortfall(swap._replace(word=word), decode) < allowed for word in wordings)


def _shortfall(swap: Swap, decode: Decode) -> float:
    return decode.total_log_probability - decode.fit(swap.applied_to(decode.text))


def _is_doubted(swap: Swap, decode: Decode) -> bool:
    pieces = (each for each in decode.pieces if swap.start < each.end <= swap.end)
    return sum(each.log_probability for each in pieces) < _DOUBTED_LOG_PROBABILITY
