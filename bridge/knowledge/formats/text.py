"""Plain text: Markdown's marks count, and so do bare headings and lines that stand alone."""

import heapq
import re
from collections.abc import Iterator
from itertools import groupby

from bridge.knowledge.formats.blocks import BOLD_LEVEL, BULLET, Block, ends_a_sentence
from bridge.knowledge.formats.markdown import read_markdown
from bridge.knowledge.formats.tables import Row, read_table
from bridge.language import DocumentWords

_NARROWEST_WRAP = 40
_COLUMN_GAP = re.compile(r"\s{3,}|\t\s*")
_LABEL = re.compile(r"[A-Z][\w ]{0,24}: ")
_ENTRY = re.compile(r"[A-Z].*\d\D{0,8}(?<![.!?])")


def read(data: bytes, words: DocumentWords) -> Iterator[Block]:
    lines = re.split(r"\r\n?|\n", data.decode("utf-8-sig"))
    rows = [block for table in _take_tables(lines) for block in read_table(table, words)]
    prose = _prose("\n".join(lines), words)
    return heapq.merge(prose, rows, key=lambda block: int(block.where[1:] or 0))


def _take_tables(lines: list[str]) -> Iterator[list[Row]]:
    """Columns that are set apart by tabs or runs of spaces. Their lines are left empty."""
    rows = [Row(_COLUMN_GAP.split(line.strip()), f":{at + 1}") for at, line in enumerate(lines)]
    for is_tabular, group in groupby(enumerate(rows), lambda each: _is_tabular(each[1])):
        run = dict(group)
        table = [row for row in run.values() if len(row.cells) > 1 and not _is_a_rule(row)]
        if is_tabular and len(table) > 1 and len({len(row.cells) for row in table}) == 1:
            lines[min(run) : max(run) + 1] = [""] * len(run)
            yield table


def _is_tabular(row: Row) -> bool:
    first = row.cells[0]
    is_prose = BULLET.match(f"{first} ") or first.startswith(("|", "#")) or ends_a_sentence(first)
    is_marked = len(first) == 2 and first.endswith(":")  # "Q:", then a tab
    return _is_a_rule(row) or (len(row.cells) > 1 and not (is_prose or is_marked))


def _is_a_rule(row: Row) -> bool:
    return bool(re.fullmatch(r"[-=][-= ]{2,}", "".join(row.cells)))


def _prose(text: str, words: DocumentWords) -> Iterator[Block]:
    for block in read_markdown(text, words):
        if block.kind == "paragraph":
            yield from split_at_meant_breaks(block)
        elif block.kind == "item" and _is_a_numbered_heading(block):
            title, *rest = block.lines()
            yield title._replace(kind="prominent", level=BOLD_LEVEL - 1)
            if rest:
                yield _joined(rest)._replace(kind="paragraph")
        else:
            yield block


def split_at_meant_breaks(paragraph: Block) -> Iterator[Block]:
    """Lines that were only wrapped stay together."""
    lines = paragraph.lines()
    width = max([_NARROWEST_WRAP, *(len(line.text) for line in lines)])
    runs: list[list[Block]] = []
    for line in lines:
        if runs and _runs_on(runs[-1], line.text, width):
            runs[-1].append(line)
        else:
            runs.append([line])
    blocks = list(map(_joined, runs))
    for at, block in enumerate(blocks):
        follows_a_sentence = at == 0 or ends_a_sentence(blocks[at - 1].text)
        if at and not follows_a_sentence and not ends_a_sentence(block.text):
            block = block._replace(kind="item")
        if bullet := BULLET.match(block.text):
            yield block._replace(kind="item", text=block.text[bullet.end() :])
        elif follows_a_sentence and _may_be_a_heading(block.text):
            yield block._replace(kind="prominent", level=BOLD_LEVEL - block.text.isupper())
        else:
            yield block


def _runs_on(run: list[Block], line: str, width: int) -> bool:
    last = run[-1].text
    if BULLET.match(line) and not line[0].isdigit():
        return False
    if ends_a_sentence(last):
        stands_alone = not ends_a_sentence(line) and len(line) < 0.6 * width
        return line[0].islower() or not (stands_alone or BULLET.match(run[0].text))
    if line[0].islower() or last.endswith(","):
        return True
    if _LABEL.match(line) or last.endswith(":") or last.split()[0] == last:
        return False
    if len(run) == 1 and _ENTRY.fullmatch(last) and _ENTRY.fullmatch(line):
        return False  # "Monday 9 to 5", "Tuesday 9 to 6"
    return len(last) + 1 + len(line.split()[0]) > 0.85 * width


def _may_be_a_heading(text: str) -> bool:
    return text[0].isalnum() and not text[0].islower() and "\n" not in text and text[-1] != "?"


def _is_a_numbered_heading(item: Block) -> bool:
    title, _, rest = item.text.partition("\n")
    heads_text = rest[:1].isupper() and len(title) < _NARROWEST_WRAP and title[-1].isalpha()
    return heads_text or (title.isupper() and len(title) > 4)


def _joined(lines: list[Block]) -> Block:
    return lines[0]._replace(text="\n".join(line.text for line in lines))
