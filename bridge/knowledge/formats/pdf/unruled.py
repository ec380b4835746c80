"""Tables with no lines drawn, known by the gaps that line up."""

from collections.abc import Sequence

from bridge.knowledge.formats.pdf.order import Line
from bridge.knowledge.formats.tables import Row

_ROW_GAP = 3  # times the type's size
_WRAP_GAP = 1.35


def table_length(lines: Sequence[Line], start: int) -> int:
    """How many lines from there on are one table: none, or at least two."""
    if len(lines[start]) < 2:
        return 0
    end, rows, top = start + 1, 1, lines[start]
    while end < len(lines) and not any(piece.rows for piece in lines[end]):
        first = lines[end][0]
        gap = (first.baseline - lines[end - 1][0].baseline) / first.size
        spanned = sum(first.left < each.right and each.left < first.right for each in top)
        is_wrapped = gap < _WRAP_GAP and (first.left > top[0].right or first.text[:1].islower())
        if gap > _ROW_GAP or not (len(lines[end]) > 1 or (is_wrapped and spanned < 2)):
            break
        rows += len(lines[end]) > 1
        end += 1
    return end - start if rows > 1 else 0


def read_rows(lines: Sequence[Line], where: str) -> list[Row]:
    fullest = max(map(len, lines))
    full = [line for line in lines if len(line) == fullest]
    spans = [
        (min(piece.left for piece in column), max(piece.right for piece in column))
        for column in zip(*full, strict=True)
    ]
    rows: list[Row] = []
    above = 0.0
    for line in lines:
        cells = [""] * fullest
        for at, piece in enumerate(line):
            overlaps = [min(piece.right, right) - max(piece.left, left) for left, right in spans]
            column = at if len(line) == fullest else overlaps.index(max(overlaps))
            cells[column] = f"{cells[column]} {piece.text}".strip()
        is_close = line[0].baseline - above < _WRAP_GAP * line[0].size
        goes_on = not cells[0] or (cells[0][0].islower() and not all(cells))
        if rows and is_close and goes_on:
            joined = [" ".join(pair).strip() for pair in zip(rows[-1].cells, cells, strict=True)]
            rows[-1] = rows[-1]._replace(cells=joined)
        else:
            rows.append(Row(cells, where, all(piece.is_bold for piece in line)))
        above = line[0].baseline
    return rows
