"""CSV and TSV, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice

from bridge.errors import DocumentError
from bridge.knowledge.formats.blocks import Block, tidy_lines
from bridge.knowledge.formats.tables import MAX_COLUMNS, Row, is_a_value, names_columns, read_table
from bridge.language import DocumentWords

_DELIMITERS = "\t;,|"  # the first wins a tie: a decimal comma splits every row too
_SAMPLE_ROWS = 100


def rows_of(data: bytes) -> list[Row]:
    """Every row after any opening comments. Raises DocumentError or UnicodeDecodeError."""
    text = data.decode("utf-8-sig")
    if "\0" in text:
        raise DocumentError("expected UTF-8 text; save it as CSV UTF-8")
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text)
    text = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda each: _fit(text, each))
    return list(dropwhile(_is_a_comment, _rows(text, delimiter)))


def read(data: bytes, words: DocumentWords) -> Iterator[Block]:
    rows = rows_of(data)
    widest = max(map(_filled, rows), default=0)
    if widest < 2:
        yield from (Block("paragraph", "".join(row.cells), row.where) for row in rows)
        return
    start = next(at for at, row in enumerate(rows) if _filled(row) > max(1, (widest - 1) // 2))
    for at, row in enumerate(filter(_filled, rows[:start])):
        note = " ".join(filter(None, row.cells))
        yield Block("paragraph" if at else "title", note, row.where)
    for table in _tables(_without_empty_columns(rows[start:]), words):
        yield from _read_one(_with_merged_names(table, words), words)


def _fit(text: str, delimiter: str) -> int:
    """How many rows it cuts into the same number of cells. csv.Sniffer trips on a title row."""
    reader = csv.reader(io.StringIO(text[:100_000], newline=None), delimiter=delimiter)
    widths = Counter(len(row) for row in islice(reader, _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cells[MAX_COLUMNS:]):
                raise DocumentError(f"more than the limit of {MAX_COLUMNS} columns", f":{line}")
            yield Row(list(map(tidy_lines, cells[:MAX_COLUMNS])), f":{line}")
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"not valid CSV ({error}); close the quotation mark, or double one inside a cell"
        raise DocumentError(cause, f":{line}") from None


def _is_a_comment(row: Row) -> bool:
    return "".join(row.cells[:1]).startswith("# ") and not row.cells[1:]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = {at for row in rows for at, cell in enumerate(row.cells) if cell}
    return [
        row._replace(cells=[cell for at, cell in enumerate(row.cells) if at in used])
        for row in rows
    ]


def _tables(rows: list[Row], words: DocumentWords) -> Iterator[list[Row]]:
    """A sheet may hold several, with an empty row between, and labels over groups of rows."""
    table = rows[:1]
    has_groups = False
    for before, row, after in zip(rows, rows[1:], [*rows[2:], Row([])], strict=False):
        if _filled(row) == 1 and row.cells[0] and _filled(after) > 1:
            label = row.cells[0]
            has_groups |= not _filled(before) or before is rows[0] or label.endswith(":")
            table.append(row._replace(cells=[label]) if has_groups else row)
        elif _filled(row) > 1 and _filled(before) < 2 and names_columns(row.cells, words):
            label_row = [table.pop()] if len(table[-1].cells) == 1 else []
            yield table
            table = [*label_row, row]
        elif _filled(row):
            table.append(row._replace(cells=[*row.cells, ""][: max(2, len(row.cells))]))
    yield table


def _with_merged_names(table: list[Row], words: DocumentWords) -> list[Row]:
    """A name that is merged over several columns is saved only in the first of them."""
    if len(table) < 3 or len({len(row.cells) for row in table[:3]}) > 1:
        return table
    upper, lower, first = (row.cells for row in table[:3])
    gaps = [at for at, cell in enumerate(upper) if not cell and any(upper[:at])]
    are_names = not any(map(is_a_value, (*upper, *lower))) and all(
        is_a_value(first[at]) or names_columns([lower[at]], words) for at in gaps
    )
    if not (gaps and are_names and all(lower[at] for at in gaps)):
        return table
    spread = [next(filter(None, upper[at::-1]), "") for at in range(len(upper))]
    return [table[0]._replace(cells=spread), *table[1:]]


def _read_one(table: list[Row], words: DocumentWords) -> Iterator[Block]:
    header = next((row for row in table if len(row.cells) > 1), Row([]))
    is_header = not _holds_values(header.cells, words)
    rows = []
    for row in table:
        if any(row.cells[len(header.cells) :]):
            cause = "the row has more cells than the first; put quotation marks around each cell"
            yield Block("unread", cause, row.where)
        else:
            rows.append(row._replace(is_header=is_header and row is header))
    if len(rows) > is_header:
        yield from read_table(rows, words)


def _holds_values(cells: Sequence[str], words: DocumentWords) -> bool:
    """A sheet's first row names its columns, unless it shows otherwise."""
    if len(cells) == 2 and (cells[0].endswith("?") or re.search(r"\d", cells[1])):
        return True
    return any(
        is_a_value(cell)
        or cell.lower() in words.values
        or (cell.count(" ") > 2 and cell[-1] == ".")
        for cell in cells
    )
