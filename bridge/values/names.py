"""People's names. Spelling overrides what was heard, and so does the agent's vocabulary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bridge.language import Language
from bridge.values import known_names, spelling
from bridge.values.expected import INVALID, NOTHING, Expected, Progress, Reading
from bridge.values.pack import Names
from bridge.values.spelling import Spelt, likeness

UNFINISHED = "-"  # ends a value whose last word is half spelt
_WITH_DIGITS = re.compile(r"\b[^\W0-9]*[0-9]\w*")
_MOST_WORDS = 5
_LONGEST_NAME = 80
_SAME_WORD = 45  # the least likeness at which letters are taken as the spelling of a word
_SHORTEST_SPELT_WORD = 3
# Marks that stand among the words.
_INTRODUCED, _CORRECTED, _FIRST, _LAST, _RESPELT, _HINT = "»", "<", "{", "}", "=", "¶"
_NEXT_WORD = ">"
_MARKS = (_INTRODUCED, _CORRECTED, _FIRST, _LAST, _RESPELT, _NEXT_WORD)


@dataclass
class _Name:
    words: list[str]
    title: str = ""
    spelt: set[str] = field(default_factory=set)  # the words whose letters the caller gave
    progress: Progress = Progress.NONE


def read(text: str, expected: Expected, language: Language, so_far: str) -> Reading:
    pack = language.values.names
    name = _Name(so_far.removesuffix(UNFINISHED).split())
    if name.words and name.words[0] in pack.titles.values():
        name.title = name.words.pop(0)
    if language.intent(text):
        return NOTHING
    hints = iter(list(pack.hint.finditer(text)))
    resuming = so_far.endswith(UNFINISHED)
    for cues, said in _parts(_marked(text, pack), language):
        if name.words and name.progress is Progress.NONE:
            cues.add(_CORRECTED)
        if said == _HINT:
            _take_hint(name, next(hints), pack)
        elif isinstance(said, Spelt):
            _take_letters(name, _resumed(name, said) if resuming else said, cues)
            resuming = False
        elif isinstance(said, list):
            _take_words(name, said, cues, pack)
    if name.progress is Progress.NONE:
        return Reading(Progress.PARTIAL) if pack.unfinished.search(text) else NOTHING
    words = known_names.respelt(name.words, name.spelt, expected.known, language)
    if " ".join(words) == so_far:  # which the caller may just have turned down
        words = name.words
    value = " ".join([name.title, *words] if name.title and len(words) == 1 else words)
    if len(value) > _LONGEST_NAME:
        return INVALID
    if name.progress is Progress.PARTIAL:
        return Reading(Progress.PARTIAL, value + UNFINISHED)
    return Reading(Progress.POSSIBLE if pack.unfinished.search(text) else name.progress, value)


def _marked(text: str, pack: Names) -> str:
    text = pack.initial.sub(r"\1", pack.title_stop.sub(r"\1", _WITH_DIGITS.sub("0", text)))
    for pattern, mark in (
        (pack.hint, _HINT),
        (pack.first, _FIRST),
        (pack.last, _LAST),
        (pack.next_word, _NEXT_WORD),
        (pack.respelling, _RESPELT),
        (pack.introduction, _INTRODUCED),
        (pack.correction, _CORRECTED),
        (pack.padding, ","),
    ):
        text = pattern.sub(f" {mark} ", text)
    return text


def _parts(text: str, language: Language) -> Iterator[tuple[set[str], list[str] | Spelt | str]]:
    """Each name, spelling and hint, with the marks that came before it."""
    pack = language.values.names
    # The recogniser gives names their capitals, so where it uses any, the others are plain words.
    has_capitals = any(word.istitle() and word != "I" for word in text.split())
    cues: set[str] = set()
    clause: list[str] = []
    items = spelling.split(text, language, fragments=True)
    for item, following in zip([*items, ","], [*items[1:], ",", ","], strict=False):
        if isinstance(item, Spelt) and len(item.letters) <= 2 and _is_word(following):
            item = item.letters.upper()  # initials, or the "AC" that is broken
        if isinstance(item, str) and _is_word(item):
            clause.append(item)
            continue
        words = _opening_name(clause, has_capitals, _INTRODUCED in cues, language)
        counts_something = isinstance(item, str) and item.isdecimal() and words == clause[:1]
        if words and not counts_something:
            yield cues, words
        said_more = any(word.lower() not in pack.joiners for word in clause)
        if said_more:
            cues = set()
        clause = []
        if isinstance(item, Spelt) and has_capitals and said_more and not words:
            continue  # "the TV", "my reference is KX42"
        if isinstance(item, Spelt) or item == _HINT:
            yield cues, item
            cues = set()
        elif item in _MARKS:
            cues = cues | {item}


def _is_word(item: str | Spelt) -> bool:
    return isinstance(item, str) and item[0].isalpha()


def _opening_name(
    clause: list[str], has_capitals: bool, introduced: bool, language: Language
) -> list[str]:
    """The name that a clause opens with, unless it goes on as a sentence: "Will you call?"."""
    pack = language.values.names
    words: list[str] = []
    for word in clause:
        is_capital = word[0].isupper() and word.partition("'")[0] != "I"
        ends_a_name = introduced and len(words) == 1 and len(clause) == 2  # "It's Sam white"
        plausible = word.lower() not in pack.common and (
            is_capital or ends_a_name or not has_capitals
        )
        if not (plausible or (words and is_capital) or word.lower() in pack.particles):
            if word.lower() not in pack.joiners:
                return []
            break
        words.append(word)
    has_a_name = any(len(word) > 1 and word.lower() not in pack.titles for word in words)
    return words if has_a_name and len(words) <= _MOST_WORDS else []


def _take_words(name: _Name, said: list[str], cues: set[str], pack: Names) -> None:
    if title := pack.titles.get(said[0].lower()):
        name.title, said = title, said[1:]
    said = [
        word if word in pack.particles and at < len(said) - 1 else _capitalised(word)
        for at, word in enumerate(said)
    ]
    if _FIRST in cues and len(said) == 1:
        name.words[: len(name.words) > 1 or _CORRECTED in cues] = said
    elif _LAST in cues:
        name.words[1:] = [] if said == name.words else said
    elif len(said) == 1 and name.words and cues & {_CORRECTED, _RESPELT}:
        at = _likeliest(said[0], name.words)
        alike = spelling.are_alike(said[0], name.words[at])
        if alike or len(name.words) > 1 or _INTRODUCED not in cues:
            name.words[at] = said[0]
        else:
            name.words = said
    elif cues & {_CORRECTED, _INTRODUCED} or set(name.words) <= set(said):
        name.words = said
    elif len(name.words) == 1 and not spelling.are_alike(name.words[0], said[0]):
        name.words += said
    name.progress = Progress.COMPLETE


def _resumed(name: _Name, said: Spelt) -> Spelt:
    """The caller goes on from the letters so far, or begins the word again."""
    begun = name.words[-1].lower()
    if said.letters.startswith(begun[:2]):
        return said
    return Spelt((begun + said.groups[0], *said.groups[1:])) if said.groups else said


def _take_letters(name: _Name, said: Spelt, cues: set[str]) -> None:
    letters, words = said.letters, name.words
    if not letters:
        return
    start, end = _spelt_span(letters, name, cues)
    heard = [word.lower() for word in words[start:end]]
    pieces = _divided(letters, heard) if len(heard) > 1 else [letters] if heard else _words_of(said)
    name.progress = Progress.POSSIBLE
    if len(letters) == 1 and heard:  # "Sam J." and "Jones, J" both wait for more
        return
    if heard and end == len(words):
        lacking = len(heard[-1]) - len(pieces[-1])
        if lacking > 1 and heard[-1].startswith(pieces[-1]):
            name.progress = Progress.PARTIAL
        elif lacking <= 0 and heard[-1][-1] == letters[-1]:
            name.progress = Progress.COMPLETE
    elif len(letters) == 1 and not words:
        name.progress = Progress.PARTIAL
    # Letters say nothing of the capital in "McKay" or the apostrophe in "O'Neil".
    written = {re.sub(r"\W", "", word.lower()): word for word in words[start:end]}
    words[start:end] = respelt = [written.get(piece) or _capitalised(piece) for piece in pieces]
    name.spelt.update(respelt)


def _spelt_span(letters: str, name: _Name, cues: set[str]) -> tuple[int, int]:
    """The words that the letters spell. It is empty, and at the end, if they are a further word."""
    words, count = name.words, len(name.words)
    if _NEXT_WORD in cues and name.spelt.issuperset(words):
        return count, count
    if _FIRST in cues:
        return 0, min(count, 1)
    spans = [(start, end) for start in range(count) for end in range(start + 1, count + 1)]

    def fit(span: tuple[int, int]) -> float:
        heard = "".join(words[slice(*span)]).lower()
        is_its_start = len(letters) > 1 and span[1] - span[0] == 1 and heard.startswith(letters)
        return max(likeness(letters, heard), 90 * is_its_start) + (heard[0] == letters[0]) * 10

    best = max(reversed(spans), key=fit, default=None)
    if _LAST in cues and (not best or fit(best) < 80 or count > 1):
        return max(count - 1, min(count, 1)), count
    if best and fit(best) >= _SAME_WORD + 30 * (words[best[0]] in name.spelt and not cues):
        return best
    unspelt = [at for at, word in enumerate(words) if word not in name.spelt]
    if len(letters) > 1 and (cues & {_CORRECTED, _RESPELT} or len(unspelt) > 1) and words:
        at = _likeliest(letters, words)
        return at, at + 1
    return count, count


def _likeliest(word: str, words: list[str]) -> int:
    return max(reversed(range(len(words))), key=lambda at: likeness(word, words[at]))


def _divided(letters: str, heard: list[str]) -> list[str]:
    """Cut where the pieces are most like the words that were heard."""
    if len(heard) == 1 or len(letters) == 1:
        return [letters]
    first, rest = heard[0], "".join(heard[1:])
    cut = max(
        range(1, len(letters)),
        key=lambda at: likeness(letters[:at], first) + likeness(letters[at:], rest),
    )
    return [letters[:cut], *_divided(letters[cut:], heard[1:])]


def _words_of(said: Spelt) -> list[str]:
    """A break is a gap in one word unless there is enough for a word on both sides of it."""
    words: list[str] = []
    for group in said.groups:
        if words and min(len(words[-1]), len(group)) < _SHORTEST_SPELT_WORD:
            words[-1] += group
        else:
            words.append(group)
    return words


def _take_hint(name: _Name, hint: re.Match[str], pack: Names) -> None:
    """A hint such as "with a K" changes the nearest word that its likeliest rule fits."""
    letters = re.sub(r"\W", "", hint["letters"].lower())
    if hint["without"]:
        rules = {re.compile(f"{letters}$"): "", re.compile(f"(?<=.){letters}"): ""}
    elif hint["two"] or hint["one"]:
        letter = letters[0]
        wanted = letter * (2 if hint["two"] else 1)
        rules = {
            re.compile(letter * 2): wanted,
            re.compile(f"(?<=.){letter}(?!.*{letter})"): wanted,
        }
    else:
        rules = pack.hints.get(letters, {})
    nearest_first = reversed(list(enumerate(name.words)))
    candidates = sorted(nearest_first, key=lambda each: letters in each[1].lower())
    for pattern, replacement in rules.items():
        for at, word in candidates:
            if pattern.search(word.lower()):
                changed = pattern.sub(replacement, word.lower(), count=1)
                name.words[at] = word if changed == word.lower() else _capitalised(changed)
                name.spelt.add(name.words[at])
                name.progress = Progress.COMPLETE
                return


def _capitalised(word: str) -> str:
    return word.title() if word.islower() or (word.isupper() and len(word) > 2) else word
