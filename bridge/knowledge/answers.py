"""The admin's own questions and answers: one passage each, to be said whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bridge import tomlfile
from bridge.errors import ConfigError, DocumentError
from bridge.knowledge.faq import ANSWER_LEVEL, split_at_marks
from bridge.knowledge.finding import Passage
from bridge.knowledge.formats.blocks import QUESTION_LEVEL, Block, tidy, with_full_stop
from bridge.knowledge.formats.markdown import read_markdown
from bridge.knowledge.passages import with_their_lead_ins
from bridge.language import Language, plain, split_words

MAX_ANSWER_CHARACTERS = 1000  # about a minute of speech
MAX_QUESTION_CHARACTERS = 300


@dataclass
class _Entry:
    questions: list[Block] = field(default_factory=list)
    answer: list[Block] = field(default_factory=list)


def read_answers(path: Path, language: Language) -> tuple[Passage, ...]:
    """Raises all of the file's mistakes together."""
    passages: list[Passage] = []
    mistakes: list[str] = []
    earlier: dict[str, tuple[str, tuple[str, ...]]] = {}
    for entry in _entries(_blocks(path, language)):
        sentences = _sentences(entry.answer, language)
        mistakes += (f"{path}{where}: {what}" for where, what in _mistakes(entry, sentences))
        for question in entry.questions if sentences else ():
            where, said = earlier.setdefault(plain(question.text), (question.where, sentences))
            if said != sentences:
                mistakes.append(
                    f"{path}{question.where}: {tidy(question.text)!r} has another answer on line "
                    f"{where[1:]}; keep one of them"
                )
        if asked := tuple(dict.fromkeys(tidy(question.text) for question in entry.questions)):
            place = path.name + entry.questions[0].where
            passages.append(Passage(asked[0], sentences, asked=asked, place=place))
    if mistakes:
        raise ConfigError("\n".join(mistakes))
    return tuple(dict.fromkeys(passages))


def _blocks(path: Path, language: Language) -> list[Block]:
    # Without its space, a heading would silently become part of the answer above.
    text = re.sub(r"(?m)^([^\S\n]*#{1,6})(?=[^\W\d])", r"\1 ", tomlfile.read_text(path))
    try:
        read = [block for block in read_markdown(text, language.documents) if block.kind != "name"]
    except DocumentError as error:
        raise ConfigError(f"{path}{error.where}: {error}") from None
    blocks = [
        block._replace(kind="question", level=QUESTION_LEVEL)
        if block.kind == "prominent" and block.text.endswith("?")
        else block
        for block in split_at_marks(read, language.documents, all_are_questions=True)
        if block.kind != "end" and (block.text or block.level != QUESTION_LEVEL - 1)
    ]
    return blocks[1:] if blocks and _is_a_title(blocks, language) else blocks


def _is_a_title(blocks: list[Block], language: Language) -> bool:
    first, *rest = blocks
    if first.kind != "heading" or first.text.endswith("?"):
        return False
    if language.documents.vague_heading.fullmatch(first.text):
        return True
    has_no_equal = all(block.level > first.level for block in rest if _asks(block))
    return has_no_equal and (_asks(rest[0]) if rest else first.level == 1)


def _asks(block: Block) -> bool:
    return block.kind in ("heading", "question")


def _entries(blocks: list[Block]) -> list[_Entry]:
    entries: list[_Entry] = []
    for block in blocks:
        starts_one = _asks(block) or block.level == ANSWER_LEVEL
        if not entries or (starts_one and entries[-1].answer):
            entries.append(_Entry())
        (entries[-1].questions if _asks(block) else entries[-1].answer).append(block)
    return entries


def _sentences(answer: list[Block], language: Language) -> tuple[str, ...]:
    return tuple(
        sentence
        for _, block in with_their_lead_ins(("", block) for block in answer)
        for sentence in language.sentences(with_full_stop(block.text))
        if split_words(sentence)
    )


def _mistakes(entry: _Entry, sentences: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    yield from ((block.where, block.text) for block in entry.answer if block.kind == "unread")
    if not entry.questions and sentences:
        yield entry.answer[0].where, 'this answer has no question; put "## The question?" above it'
    for question in entry.questions:
        if not split_words(question.text) or len(question.text) > MAX_QUESTION_CHARACTERS:
            yield (
                question.where,
                f"expected a question of 1 to {MAX_QUESTION_CHARACTERS} characters",
            )
    if entry.questions and not sentences:
        first = entry.questions[0]
        yield first.where, f"{tidy(first.text)!r} has no answer; write one below it"
    if (length := len(" ".join(sentences))) > MAX_ANSWER_CHARACTERS:
        fix = f"shorten it to {MAX_ANSWER_CHARACTERS:,}, or move it to documents/"
        yield entry.answer[0].where, f"an answer of {length:,} characters is too long to say; {fix}"
