"""A table's rows as sentences: "Item: Key, Price: $5." """

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from bridge.knowledge.formats.blocks import QUESTION_LEVEL, Block, tidy, with_full_stop
from bridge.language import DocumentWords, split_words

MAX_COLUMNS = 200
_VALUE = re.compile(r"(?i)(?!(19|20)\d\d$)\W*\d[\d\W]*([ap]\.?m\b.*)?|.*[$£€] ?\d.*|\S+@\S+")


class Row(NamedTuple):
    """A merged cell is repeated in each place it covers, unless it is the whole row."""

    cells: Sequence[str]
    where: str = ""
    is_header: bool = False  # by its markup or type


def read_table(rows: Sequence[Row], words: DocumentWords) -> Iterator[Block]:
    rows = [row for row in rows if any(row.cells)]
    full = [row for row in rows if len(row.cells) > 1]
    header = _header(full, words)
    names = [
        " ".join(dict.fromkeys(filter(None, map(tidy, stacked)))).rstrip(":")
        for stacked in zip_longest(*(row.cells for row in header), fillvalue="")
    ]
    asking = _question_and_answer_columns(names, full[len(header) :], words)
    header_cells = [row.cells for row in header]
    group = ""
    for row, following in zip_longest(rows, rows[1:]):
        if len(row.cells) == 1 and following and len(following.cells) > 1:
            group = _in_one_line(row.cells[0]).rstrip(":.")
        elif len(row.cells) == 1:
            yield Block("paragraph", row.cells[0], row.where)
        elif row.cells in header_cells:  # it is repeated on each page
            continue
        elif asking:
            yield from _question_and_answer(row, names, asking, group, words)
        else:
            yield say_row(row, names, words, group)


def say_row(row: Row, names: Sequence[str], words: DocumentWords, group: str = "") -> Block:
    cells = [words.signs.get(cell, cell) for cell in map(_in_one_line, row.cells)]
    filled = [(name, cell) for name, cell in zip_longest(names, cells, fillvalue="") if cell]
    parts = list(dict.fromkeys(f"{name}: {cell}" if name else cell for name, cell in filled))
    if len(parts) > 1 and not filled[0][0]:
        joint = ", " if filled[1][0] else ": "
        parts[:2] = [parts[0].rstrip(":") + joint + parts[1]]
    text = ", ".join(filter(None, (group, *parts))).replace("., ", ", ")
    return Block("row", with_full_stop(text), row.where, subject=next(filter(None, cells), ""))


def names_columns(cells: Sequence[str], words: DocumentWords) -> bool:
    """Whether it could be nothing but a header."""
    return not any(map(is_a_value, cells)) and all(
        words.column_names.intersection(split_words(cell)) for cell in cells if cell
    )


def is_a_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


def _header(rows: Sequence[Row], words: DocumentWords) -> Sequence[Row]:
    if len(rows) < 2:
        return []
    first, second = rows[:2]
    if not ((first.is_header and not rows[-1].is_header) or _reads_like_a_header(rows, words)):
        return []
    filled = list(filter(None, first.cells))
    has_merged_cells = len(set(filled)) < len(filled)
    continues = second.is_header or not any(map(is_a_value, second.cells))
    return rows[:2] if has_merged_cells and continues and len(rows) > 2 else rows[:1]


def _reads_like_a_header(rows: Sequence[Row], words: DocumentWords) -> bool:
    """Taking "Monday | 9 to 5" for one would make every other row false."""
    corner, *names = rows[0].cells
    if corner.endswith("?") or any(name.lower() in words.values for name in names):
        return False
    if len(names) > 1:
        return corner.lower() in words.column_names or not any(map(is_a_value, names))
    if any(map(str.isdigit, names[0])) or is_a_value(names[0]):
        return rows[0].is_header and corner.lower() in words.column_names
    with_digits = sum(any(map(str.isdigit, row.cells[1])) for row in rows[1:])
    return bool(
        words.answer_column.fullmatch(names[0])
        or words.column_names.intersection(split_words(names[0])[-1:])
        or (with_digits == len(rows) - 1 and with_digits > 1)
    )


def _question_and_answer_columns(
    names: Sequence[str], body: Sequence[Row], words: DocumentWords
) -> tuple[int, int] | None:
    questions = [at for at, name in enumerate(names) if words.question_column.fullmatch(name)]
    answers = [at for at, name in enumerate(names) if words.answer_column.fullmatch(name)]
    if questions and answers:
        return questions[0], answers[0]
    asked = sum(len(row.cells) == 2 and row.cells[0].endswith("?") for row in body)
    return (0, 1) if asked > len(body) / 2 else None


def _question_and_answer(
    row: Row, names: Sequence[str], columns: tuple[int, int], topic: str, words: DocumentWords
) -> Iterator[Block]:
    cells = dict(enumerate(row.cells))
    question, answer = (cells.pop(at, "") for at in columns)
    if not answer:
        cause = f"the question {tidy(question)!r} has no answer; write one"
        yield Block("unread", cause, row.where)
        return
    others = []
    for at, cell in cells.items():
        name = names[at] if at < len(names) else ""
        if words.topic_column.fullmatch(name):
            topic = cell
        elif any(map(str.isalpha, cell)):  # a bare number is the row's own
            others.append(say_row(Row([cell], row.where), [name], words))
    yield Block("heading", topic, row.where, QUESTION_LEVEL - 1)
    yield Block("question", question, row.where, QUESTION_LEVEL)
    yield Block("paragraph", _in_one_line(answer), row.where)
    yield from others
    yield Block("end", "", row.where, QUESTION_LEVEL - 1)


def _in_one_line(cell: str) -> str:
    """Lines of a cell that each start afresh are a list."""
    return tidy(re.sub(r"(?<=[^\W_])\n+(?=[A-Z])", ", ", cell))
