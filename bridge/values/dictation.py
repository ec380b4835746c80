"""Picking dictated characters out of a turn, and applying the caller's corrections."""

import re
from collections.abc import Callable
from itertools import accumulate, groupby

from bridge.language import Language
from bridge.values import tokens
from bridge.values.expected import INVALID, NOTHING, Progress, Reading
from bridge.values.pack import Dictation
from bridge.values.tokens import AMEND, PAUSE, UNDO

Judge = Callable[[str], Reading]

_MARKS = (AMEND, UNDO)
_UNFINISHED = "?"  # stands for a "double" that nothing has followed
_LONGEST_FALSE_START = 20
_RESTART_CHARACTERS = 3  # a correction that repeats this much of the opening starts again


def read(text: str, language: Language, judge: Judge, *, letters: bool = False) -> Reading:
    pack = language.values.dictation
    if letters:
        text = pack.example.sub(lambda example: f" {_name(example['letter'], pack)} ", text)
        text = pack.clump.sub(lambda clump: f" {' '.join(clump[0])} ", text)
    said = tokens.split(tokens.in_figures(text, language), language)
    # "Oh" or "for" at either end is a digit or a word, whichever makes the length right.
    readings = [
        _best(_runs(_characters(said, pack, letters, edges), pack), judge)
        for edges in (True, False)
    ]
    order = {Progress.COMPLETE: 0, Progress.INVALID: 2}
    return min(readings, key=lambda reading: order.get(reading.progress, 1))


def without_examples(text: str, language: Language) -> str:
    """With "B" in place of "B as in boy"."""
    return language.values.dictation.example.sub(lambda found: f" {found['letter'].upper()} ", text)


def spell(groups: list[str], language: Language) -> str:
    pack = language.values.dictation

    def name(character: str) -> str:
        if character.isdecimal():
            return language.values.numbers.names[int(character)]
        if character in pack.alphabet:
            return pack.say_letter.format(letter=character, word=_name(character, pack))
        return pack.plus if character == "+" else character

    parts = re.findall(r"[0-9+]+|\S", " ".join(groups))  # each letter stands alone
    return ", ".join(" ".join(map(name, part)) for part in parts)


def in_groups(characters: str) -> list[str]:
    """Threes, with a last group of two to four."""
    starts = range(0, max(len(characters) - 1, 1), 3)
    return [characters[at : at + 3] for at in starts[:-1]] + [characters[starts[-1] :]]


def _name(letter: str, pack: Dictation) -> str:
    return pack.alphabet.get(letter.upper(), (letter,))[0]


def _is_group(token: str) -> bool:
    """Words stay in lower case, so capitals, digits and "+" are what was dictated."""
    return token.isdecimal() or (token.isupper() and token.isascii()) or token in ("+", _UNFINISHED)


def _characters(said: list[str], pack: Dictation, letters: bool, edges: bool) -> list[str]:
    doubtful = pack.digit_homophones | dict.fromkeys(pack.zero, "0")
    certain = {pack.plus: "+"}
    if letters:
        doubtful |= pack.letter_homophones
        for letter, names in pack.alphabet.items():
            certain |= dict.fromkeys(map(str.lower, (letter, *names)), letter)
        doubtful = {word: meant for word, meant in doubtful.items() if word not in certain}
        doubtful |= {word: certain.pop(word) for word in pack.letter_words}
    said = [certain.get(token, token) for token in said if token != "+" or not letters]

    def solid(token: str) -> bool:
        return _is_group(token) or token in pack.repeats

    spans = [list(span) for _, span in groupby(said, lambda t: t in doubtful or t == PAUSE)]
    resolved: list[str] = []
    begun = False
    for at, span in enumerate(spans):
        before = spans[at - 1][-1] if at else PAUSE
        after = spans[at + 1][0] if at + 1 < len(spans) else PAUSE
        follows = solid(before) or (begun and before in _MARKS)
        opens = before in (PAUSE, *_MARKS) or before in pack.glue or PAUSE in span[:1]
        opens = opens or span[0] in pack.zero | pack.letter_words
        closes = after in (PAUSE, *_MARKS) or span[-1] == PAUSE
        inside = before in pack.repeats or (follows and solid(after))
        alone = len(spans) == 1 and span[0] in pack.letter_words
        if inside or alone or (edges and ((follows and closes) or (opens and solid(after)))):
            span = [doubtful.get(token, token) for token in span]
        begun = begun or any(map(solid, span))
        resolved += span
    return _repeated(resolved, pack)


def _repeated(said: list[str], pack: Dictation) -> list[str]:
    result: list[str] = []
    times = 0
    for token in said:
        if token in pack.repeats:
            times = pack.repeats[token]
        elif not times or token != PAUSE:
            result.append(token[0] * (times - 1) + token if _is_group(token) else token)
            times = 0
    return [*result, _UNFINISHED] if times else result


def _runs(said: list[str], pack: Dictation) -> list[list[str]]:
    """Stretches of groups, pauses and corrections, as other words divide them."""
    runs: list[list[str]] = [[]]
    previous = PAUSE
    for token in said:
        if _is_group(token) or token in (PAUSE, *_MARKS):
            runs[-1].append(token)
        elif token not in pack.glue:
            counts_this_word = _is_group(previous) and len(previous) <= 2  # "5 digits", "I think"
            if counts_this_word and sum(map(_is_group, runs[-1])) == 1:
                runs[-1].pop()
            runs.append([])
        previous = token
    return runs


def _best(runs: list[list[str]], judge: Judge) -> Reading:
    """All runs together, unless one is the value by itself and the rest is other talk."""
    together = _corrected([token for run in runs for token in run], judge)
    if together.progress is not Progress.INVALID:
        return together
    alone = [reading for run in runs if (reading := _corrected(run, judge)).whole]
    return alone[0] if len({reading.value for reading in alone}) == 1 else together


def _corrected(run: list[str], judge: Judge) -> Reading:
    groups: list[str] = []
    marks: list[str] = []
    begun = False
    for is_mark, part in groupby(run, lambda token: token in _MARKS):
        said = list(part)
        if is_mark:
            marks += said if begun else []
            groups = _undone(groups) if UNDO in said else groups
        elif any(map(_is_group, said)):
            if judge(_joined(said)).progress is Progress.COMPLETE or not _joined(groups):
                groups = said
            else:
                groups = _amended(groups, said, judge, undone=UNDO in marks)
            marks, begun = [], True
    if not begun:
        return NOTHING
    if marks or _UNFINISHED in groups:
        return Reading(Progress.PARTIAL, _joined(groups))
    return _without_false_start(groups, judge)


def _without_false_start(groups: list[str], judge: Judge) -> Reading:
    """Callers begin again, or say it all twice, with no word of warning."""
    said = _joined(groups)
    reading = judge(said)
    for cut in accumulate(len(group) for group in groups if group != PAUSE):
        if 1 < cut <= _LONGEST_FALSE_START and said.startswith(said[:cut], cut):
            again = judge(said[cut:])
            if again.progress is Progress.COMPLETE or (again.whole and reading == INVALID):
                return again
    return reading


def _joined(groups: list[str]) -> str:
    return "".join(group for group in groups if group not in (PAUSE, _UNFINISHED))


def _undone(groups: list[str]) -> list[str]:
    """Less the last group. Single characters with no pause between them are one group."""
    kept = groups.copy()
    while kept and kept[-1] == PAUSE:
        kept.pop()
    if kept and len(kept.pop()) == 1:
        while kept and len(kept[-1]) == 1 and kept[-1] != PAUSE:
            kept.pop()
    return kept


def _amended(groups: list[str], fix: list[str], judge: Judge, *, undone: bool) -> list[str]:
    old, new = _joined(groups), _joined(fix)
    if len(new) >= _RESTART_CHARACTERS and old.startswith(new[:_RESTART_CHARACTERS]):
        return fix
    if undone:
        return groups + fix
    sizes = [len(group) for group in groups if group != PAUSE]
    if len(new) >= _RESTART_CHARACTERS:
        for at in reversed(range(len(groups))):
            if len(groups[at]) == len(new) and _differences(groups[at], new) == 1:
                return [*groups[:at], new, *groups[at + 1 :]]
    before = judge(old)
    if before.progress is Progress.COMPLETE or (before.whole and len(new) == len(old) > 2):
        replaced = len(new)
    else:
        # The caller may go back a few characters, and may carry on past the mistake.
        repeated = (
            size
            for size in range(min(len(old), len(new)), 1, -1)
            if old[-size] == new[0] and _differences(old[-size:], new) <= 1
        )
        first = next(group for group in fix if group != PAUSE)
        replaced = next(repeated, min(len(first), sizes[-1]))
    return [old[:-replaced], *fix]


def _differences(one: str, other: str) -> int:
    return sum(a != b for a, b in zip(one, other, strict=False))
