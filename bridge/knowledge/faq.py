"""Questions in a document's text, which become headings so that only the answer is said."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from bridge.knowledge.formats.blocks import (
    BULLET,
    LARGE_LEVEL,
    QUESTION_LEVEL,
    Block,
    ends_a_sentence,
    tidy,
)
from bridge.language import DocumentWords, Language

_TEXT = ("paragraph", "item", "prominent")
_LONGEST_QUESTION_CHARACTERS = 200
ANSWER_LEVEL = -1  # of a block that was marked "A:"


def find_questions(blocks: Iterable[Block], language: Language) -> list[Block]:
    marked = split_at_marks(blocks, language.documents)
    found: list[Block] = []
    for _, section in groupby(marked, lambda block: block.kind in ("title", "heading")):
        parts = [part for block in section for part in _split_after_questions(block, language)]
        found += _with_unmarked_questions(parts, language)
    return found


def split_at_marks(
    blocks: Iterable[Block], words: DocumentWords, all_are_questions: bool = False
) -> Iterator[Block]:
    """At "Q:" and "A:", which are taken off. With no question before it, "A:" is a list's."""
    was_asked = False
    for block in blocks:
        if block.kind == "heading" and (mark := words.question_mark.match(block.text)):
            was_asked = True
            yield block._replace(text=block.text[mark.end() :])
            continue
        lines = block.lines() if block.kind in _TEXT else []
        runs: list[list[Block]] = []
        for line in (part for each in lines for part in _split_before_answer(each, words)):
            answer = words.answer_mark.match(line.text)
            was_asked |= bool(runs) and runs[-1][-1].text.endswith("?")
            if mark := words.question_mark.match(line.text):
                was_asked = True
                runs.append(
                    [Block("question", line.text[mark.end() :], line.where, QUESTION_LEVEL)]
                )
            elif answer and (was_asked or (all_are_questions and ":" in answer[0])):
                was_asked = False
                runs.append(
                    [Block("paragraph", line.text[answer.end() :], line.where, ANSWER_LEVEL)]
                )
            elif runs and not (runs[-1][0].kind == "question" and _is_over(runs[-1][-1], line)):
                runs[-1].append(line)
            else:
                runs.append([line._replace(kind="paragraph", level=0) if runs else line])
        if block.kind == "heading" or block.text.endswith("?"):
            was_asked = block.text.endswith("?")
        if not runs:
            yield block
        for run in runs:
            yield run[0]._replace(text="\n".join(line.text for line in run).strip())


def _is_over(question: Block, line: Block) -> bool:
    return ends_a_sentence(question.text) or not (
        line.text[0].islower() or line.text.endswith("?") or not question.text
    )


def _split_before_answer(line: Block, words: DocumentWords) -> list[Block]:
    """ "Q: Can I park? A: Yes." """
    if words.question_mark.match(line.text):
        for space in re.finditer(" ", line.text[:_LONGEST_QUESTION_CHARACTERS]):
            mark = words.answer_mark.match(line.text, space.end())
            if mark and (line.text[space.start() - 1] in "?." or re.match("A:", mark[0])):
                halves = line.text[: space.start()], line.text[space.end() :]
                return [line._replace(text=half) for half in halves]
    return [line]


def _split_after_questions(block: Block, language: Language) -> Iterator[Block]:
    """A question on a line of its own, between the lines of a paragraph."""
    lines = block.lines() if block.kind in _TEXT and "?\n" in block.text else []
    start = 0
    for at, line in enumerate(lines[:-1]):
        starts_afresh = at == 0 or ends_a_sentence(lines[at - 1].text)
        if starts_afresh and block.level != ANSWER_LEVEL and _is_a_question(line, language):
            if at > start:
                yield _rejoined(lines[start:at], start)
            yield line
            start = at + 1
    yield _rejoined(lines[start:], start) if start else block


def _rejoined(lines: list[Block], after_a_question: int) -> Block:
    block = lines[0]._replace(text="\n".join(line.text for line in lines))
    return block._replace(kind="paragraph") if after_a_question else block


def _with_unmarked_questions(section: list[Block], language: Language) -> Iterator[Block]:
    asks = [_is_a_question(block, language) for block in section]
    answered = {
        at
        for at, (block, following) in enumerate(pairwise(section))
        if asks[at]
        and not asks[at + 1]
        and following.kind in ("paragraph", "item", "row", "prominent")
        and not block.kind == following.kind == "item"
    }
    # One plain question among statements is a turn of phrase: it covers only what comes next.
    is_open = False
    for at, block in enumerate(section):
        if at in answered:
            bullet = BULLET.match(block.text)
            text = block.text[bullet.end() :] if bullet else block.text
            is_large = block.kind == "prominent" and block.level < LARGE_LEVEL
            yield Block("question", text, block.where, block.level if is_large else QUESTION_LEVEL)
            is_open = len(answered) == 1 and block.kind != "prominent"
            continue
        is_open &= block.kind != "question"
        if is_open and at - 1 not in answered and block.kind == "paragraph":
            is_open = False
            yield Block("end", "", block.where, QUESTION_LEVEL)
        is_a_bare_answer = at - 1 in answered or (at and section[at - 1].kind == "question")
        is_guess = block.kind == "prominent" and is_a_bare_answer
        yield block._replace(kind="paragraph") if is_guess else block


def _is_a_question(block: Block, language: Language) -> bool:
    if block.kind not in _TEXT or block.level == ANSWER_LEVEL or not block.text.endswith("?"):
        return False
    bullet = BULLET.match(block.text)
    text = tidy(block.text[bullet.end() :] if bullet else block.text)
    if len(text) > _LONGEST_QUESTION_CHARACTERS or text[0].islower():
        return False
    return block.kind == "prominent" or len(language.sentences(text)) == 1
