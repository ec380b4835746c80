"""Markdown and text files, cut into passages."""

import logging
import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bridge import tomlfile
from bridge.errors import ConfigError
from bridge.knowledge.finding import Passage
from bridge.language import Language, split_words

log = logging.getLogger(__name__)

MAX_SENTENCES = 20_000
_PASSAGE_SENTENCES = 3
_LONGEST_SENTENCE_CHARACTERS = 1000
_LONGEST_SPOKEN_LIST_CHARACTERS = 300
_SUFFIXES = (".md", ".markdown", ".txt")
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_documents(folder: Path, language: Language) -> tuple[Passage, ...]:
    passages: list[Passage] = []
    for path in sorted(folder.rglob("*")):
        if path.is_dir() or any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        if path.suffix.lower() not in _SUFFIXES:
            log.warning("%s is not read: expected one of %s", path, ", ".join(_SUFFIXES))
            continue
        try:
            passages += cut_into_passages(tomlfile.read_text(path), language)
        except ValueError as error:
            raise ConfigError(f"{path}: {error}") from None
        if sum(len(passage.sentences) for passage in passages) > MAX_SENTENCES:
            raise ConfigError(f"{folder}: more than the limit of {MAX_SENTENCES:,} sentences")
    return tuple(dict.fromkeys(passages))


def cut_into_passages(markdown: str, language: Language) -> Iterator[Passage]:
    for heading, paragraph in _with_their_lead_ins(_blocks(markdown)):
        sentences = [each for each in language.sentences(paragraph) if split_words(each)]
        for text in (heading, *sentences):
            if len(text) > _LONGEST_SENTENCE_CHARACTERS:
                raise ValueError(
                    f"the sentence that starts {text[:40]!r} is over "
                    f"{_LONGEST_SENTENCE_CHARACTERS} characters long; split it"
                )
        count = math.ceil(len(sentences) / _PASSAGE_SENTENCES)
        cuts = (len(sentences) * index // max(count, 1) for index in range(count + 1))
        yield from (Passage(heading, tuple(sentences[start:end])) for start, end in pairwise(cuts))


class _Block(NamedTuple):
    """A paragraph, list item or table row as plain text."""

    heading: str
    text: str
    listed: bool


def _with_their_lead_ins(blocks: Iterator[_Block]) -> Iterator[tuple[str, str]]:
    """ "Not allowed:" is half of each item under it, and a short list is one answer."""
    runs: list[list[_Block]] = []
    for block in blocks:
        first = runs[-1][0] if runs else None
        if first and first.text.endswith(":") and block.listed and first.heading == block.heading:
            runs[-1].append(block)
        else:
            runs.append([block])
    for first, *items in runs:
        whole = f"{first.text} {', '.join(item.text.rstrip('.,;') for item in items)}."
        if not items:
            yield first.heading, first.text
        elif len(whole) <= _LONGEST_SPOKEN_LIST_CHARACTERS:
            yield first.heading, whole
        else:
            yield from ((first.heading, f"{first.text} {item.text}") for item in items)


def _blocks(markdown: str) -> Iterator[_Block]:
    heading = ""
    columns: list[str] = []
    cells: list[str] = []
    # In an admin's notes, indents and no-break spaces are only layout: they make no code block.
    unindented = "\n".join(" ".join(line.split()) for line in markdown.splitlines())
    for opener, token in pairwise(_MARKDOWN.parse(unindented)):
        text = _plain_text(token)
        if token.type == "table_open":
            columns = []
        elif token.type == "tr_close" and cells:
            named = (f"{name}: {cell}" for name, cell in zip(columns, cells, strict=False) if cell)
            yield _Block(heading, ", ".join(named) + ".", listed=False)
            cells = []
        elif token.type != "inline":
            continue
        elif opener.type == "heading_open":
            heading = text
        elif opener.type == "th_open":
            columns.append(text)
        elif opener.type == "td_open":
            cells.append(text)
        else:
            yield _Block(heading, text, listed=opener.level > 0)


def _plain_text(token: Token) -> str:
    pieces, struck_out = [], False
    for child in token.children or ():
        if child.type in ("s_open", "s_close"):
            struck_out = child.type == "s_open"
        elif child.type in ("softbreak", "hardbreak"):
            pieces.append(" ")
        elif child.type in ("text", "code_inline") and not struck_out:
            pieces.append(child.content)
    return " ".join("".join(pieces).split())
