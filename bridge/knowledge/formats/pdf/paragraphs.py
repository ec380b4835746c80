"""Lines of type put back together as headings, paragraphs, list items and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from bridge.knowledge.formats.blocks import (
    BOLD_LEVEL,
    BULLET,
    LARGE_LEVEL,
    Block,
    ends_a_sentence,
    level_of_size,
)
from bridge.knowledge.formats.pdf.order import Column, Line
from bridge.knowledge.formats.pdf.pages import Piece
from bridge.knowledge.formats.pdf.unruled import read_rows, table_length
from bridge.knowledge.formats.tables import Row, names_columns, read_table
from bridge.language import DocumentWords

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LABEL = re.compile(r"[A-Z]\w{0,12}: ")


@dataclass
class _Paragraph:
    lines: list[Piece]
    first_column: Column
    last_column: Column


def read_columns(columns: list[Column], words: DocumentWords) -> Iterator[Block]:
    pieces = [piece for column in columns for line in column.lines for piece in line]
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes[round(piece.size, 1)] += len(piece.text)
    usual_size = max(sizes, key=sizes.__getitem__, default=1)
    vocabulary = {word for piece in pieces for word in _whole_words(piece.text)}
    for part in _gathered(columns, _usual_spacing(columns), words):
        if isinstance(part, _Paragraph):
            yield _block(part, _unwrapped(part.lines, vocabulary, words), usual_size)
        else:
            yield from read_table(part, words)


def _usual_spacing(columns: list[Column]) -> float:
    """From one line of a sentence to its next, in units of the type's size."""
    spacings = sorted(
        (below[0].baseline - above[0].baseline) / below[0].size
        for column in columns
        for above, below in pairwise(column.lines)
        if below[0].text[:1].islower()
    )
    return spacings[len(spacings) // 2] if spacings else 1.3


def _gathered(
    columns: list[Column], spacing: float, words: DocumentWords
) -> list[_Paragraph | list[Row]]:
    parts: list[_Paragraph | list[Row]] = []
    for column in columns:
        at = 0
        while at < len(column.lines):
            line = column.lines[at]
            rows = [row for piece in line for row in piece.rows]
            length = 0 if rows else table_length(column.lines, at)
            if length:
                rows = read_rows(column.lines[at : at + length], f", page {column.page}")
            if rows and at == 0 and parts and _continues_table(parts[-1], rows, words):
                assert isinstance(parts[-1], list)
                parts[-1] += rows
            elif rows:
                parts.append(rows)
            if not length and (beside := [piece for piece in line if not piece.rows]):
                _add_line(parts, _as_one(beside), column, spacing, words)
            at += length or 1
    return parts


def _continues_table(last: _Paragraph | list[Row], rows: list[Row], words: DocumentWords) -> bool:
    has_a_header = rows[0].is_header or names_columns(rows[0].cells, words)
    return isinstance(last, list) and len(last[-1].cells) == len(rows[0].cells) and not has_a_header


def _as_one(line: Line) -> Piece:
    return replace(line[0], text=" ".join(piece.text for piece in line), right=line[-1].right)


def _add_line(
    parts: list[_Paragraph | list[Row]],
    line: Piece,
    column: Column,
    spacing: float,
    words: DocumentWords,
) -> None:
    is_marked = words.question_mark.match(line.text) or words.answer_mark.match(line.text)
    for part in () if is_marked else reversed(parts[-6:]):
        if not isinstance(part, _Paragraph):
            break
        if _runs_on(part, line, column, spacing):
            part.lines.append(line)
            part.last_column = column
            return
        is_a_footnote = part.last_column is not column and part.lines[-1].size < 0.93 * line.size
        if not is_a_footnote:
            break
    parts.append(_Paragraph([line], column, column))


def _runs_on(paragraph: _Paragraph, line: Piece, column: Column, spacing: float) -> bool:
    first, last = paragraph.lines[0], paragraph.lines[-1]
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    is_full = last.right + next_word + 2 * line.size > paragraph.last_column.right
    is_unfinished = not ends_a_sentence(last.text)
    is_mid_sentence = is_unfinished and line.text[0].islower()
    if abs(line.size - last.size) > 0.08 * last.size:
        return False
    if line.is_bold != last.is_bold and not (is_mid_sentence and is_full):
        return False
    if bullet := BULLET.match(line.text):
        # "... on May" and "31. Then" are one sentence and the next.
        in_a_list = BULLET.match(first.text) or last.text.endswith(":")
        if in_a_list or not (is_full and is_unfinished and bullet[0][0].isdigit()):
            return False
    if column is not paragraph.last_column:
        return is_mid_sentence or (is_unfinished and is_full and not last.is_bold)
    if line.baseline - last.baseline > 1.2 * spacing * line.size:
        return False
    if is_mid_sentence:
        return True
    if BULLET.match(first.text) and line.left < first.left + 2:
        return False
    if is_unfinished:
        is_an_entry = _LABEL.match(line.text) and _LABEL.match(last.text)
        return (is_full and not is_an_entry) or last.text.endswith(",")
    is_indented = line.left > last.left + 0.8 * line.size and len(paragraph.lines) > 1
    is_a_question = last.text.endswith("?") and len(paragraph.lines) == 1
    return is_full and not is_indented and not is_a_question and not line.text.endswith("?")


def _block(paragraph: _Paragraph, text: str, usual_size: float) -> Block:
    first, column = paragraph.lines[0], paragraph.first_column
    where = f", page {column.page}"
    level = level_of_size(round(first.size, 1), usual_size)
    bullet = BULLET.match(text)
    is_bold = all(line.is_bold for line in paragraph.lines) and first.size > 0.9 * usual_size
    if level < LARGE_LEVEL or (is_bold and not (bullet and not text[0].isalnum())):
        return Block("prominent", text, where, level)
    if bullet:
        depth = 1 + round((first.left - column.left) / usual_size)
        return Block("item", text[bullet.end() :], where, depth)
    if text.isupper() and len(paragraph.lines) == 1:
        return Block("prominent", text, where, BOLD_LEVEL)
    return Block("paragraph", text, where)


def _whole_words(line: str) -> list[str]:
    """Those at the ends of a line may be halves."""
    return _WORD.findall(line.lower())[line[:1].islower() : -1 if line.endswith("-") else None]


def _unwrapped(lines: list[Piece], vocabulary: set[str], words: DocumentWords) -> str:
    texts = []
    for above, below in pairwise(line.text for line in lines):
        if not re.search(r"\w-$", above[-2:]):
            texts.append(f"{above} ")
        elif _is_one_word(above.split()[-1], below.split()[0], vocabulary, words):
            texts.append(above[:-1])
        else:
            texts.append(above)
    return "".join(texts) + lines[-1].text


def _is_one_word(start: str, end: str, vocabulary: set[str], words: DocumentWords) -> bool:
    """Whether the hyphen was only the typesetter's. The rest of the document is the dictionary."""
    if not (start[-2].isalpha() and end[0].isalpha() and end[0].islower() == start[-2].islower()):
        return False
    start, end = _WORD.findall(start.lower())[-1], _WORD.findall(end.lower())[0]
    if start + end in vocabulary:
        return True
    is_a_compound = (
        f"{start}-{end}" in vocabulary or {start, end} <= vocabulary or "-" in start + end
    )
    return not is_a_compound and start not in words.hyphenated
