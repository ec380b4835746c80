"""The order in which a page is read: down each column, and across the rows of a table."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from bridge.knowledge.formats.blocks import ends_a_sentence
from bridge.knowledge.formats.pdf.pages import Page, Piece

Line = list[Piece]
_MOST_GUTTERS_TRIED = 6


class Column(NamedTuple):
    lines: list[Line]
    page: int
    left: float
    right: float  # where its lines wrap


def in_reading_order(page: Page) -> Iterator[Column]:
    columns = list(_columns(page.pieces)) if page.pieces else []
    for pieces in columns:
        left, right = min(each.left for each in pieces), max(each.right for each in pieces)
        if len(columns) == 1:  # on a page of short lines, the longest has not wrapped
            right = max(right, 0.6 * page.width)
        yield Column(in_lines(pieces), page.number, left, right)


def in_lines(pieces: list[Piece]) -> list[Line]:
    lines: list[Line] = []
    for piece in sorted(pieces, key=lambda each: each.baseline):
        if lines and piece.baseline - lines[-1][0].baseline < 0.4 * piece.size:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda each: each.left) for line in lines]


def _columns(pieces: list[Piece]) -> Iterator[list[Piece]]:
    lines = in_lines(pieces)
    leftmost = min(piece.left for piece in pieces)
    starts = Counter(round(piece.left) for piece in pieces if piece.left > leftmost + 60)
    common = [x for x, count in starts.most_common(_MOST_GUTTERS_TRIED) if count > 1]
    for gutter in (x - 2 for x in common):
        parts: list[list[Piece]] = [[]]
        for is_crossed, band in groupby(lines, lambda line: _crosses(line, gutter)):  # noqa: B023
            inside = [piece for line in band for piece in line]
            if not is_crossed and (sides := _sides(inside, gutter)):
                parts += [*sides, []]
            else:
                parts[-1] += inside
        if len(parts) > 1:
            for part in filter(None, parts):
                yield from _columns(part)
            return
    yield pieces


def _crosses(line: Line, gutter: float) -> bool:
    return any(piece.left < gutter < piece.right for piece in line)


def _sides(band: list[Piece], gutter: float) -> list[list[Piece]]:
    """None, if they are the columns of a table."""
    left = [piece for piece in band if piece.left < gutter]
    right = [piece for piece in band if piece.left >= gutter]
    if len(left) < 2 or len(right) < 2:
        return []
    as_drawn = sorted(band, key=lambda piece: piece.drawn)
    turns = [list(turn) for _, turn in groupby(as_drawn, lambda piece: piece.left < gutter)]
    # A table is drawn row by row, or else each of its values stands beside a label.
    if len(turns) <= 3:
        heights = {round(piece.baseline) for piece in left}
        is_paired = all(round(piece.baseline) in heights for piece in right)
        if not is_paired or (_is_prose(left) and _is_prose(right)):
            return turns if turns[0][0].left < gutter else [left, right]
    return [left, right] if _wraps(left) and _wraps(right) else []


def _is_prose(side: list[Piece]) -> bool:
    return _wraps(side) or sum(ends_a_sentence(each.text) for each in side) > len(side) / 3


def _wraps(side: list[Piece]) -> bool:
    running_on = sum(
        above.text.count(" ") > 2 and below.text[:1].islower() for above, below in pairwise(side)
    )
    return running_on >= len(side) / 3
