"""Running headers, footers and page numbers, which would land in the middle of sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bridge.knowledge.formats.pdf.order import in_lines
from bridge.knowledge.formats.pdf.pages import Page, Piece
from bridge.language import DocumentWords

_MARGIN = 0.13  # of the page's height
_MOST_LINES = 3
_NEARBY_PAGES = 2  # a chapter's header runs only through the chapter, and on every other page


def without_margins(pages: list[Page], words: DocumentWords) -> list[Page]:
    candidates = [list(_in_the_margins(page)) for page in pages]
    seen_on = defaultdict(set)
    for page, pieces in zip(pages, candidates, strict=True):
        for piece in pieces:
            for likeness in _likenesses(piece, page):
                seen_on[likeness].add(page.number)

    def recurs(piece: Piece, page: Page) -> bool:
        nearby = set(range(page.number - _NEARBY_PAGES, page.number + _NEARBY_PAGES + 1))
        return any(len(seen_on[each] & nearby) > 1 for each in _likenesses(piece, page))

    cleared = []
    for page, pieces in zip(pages, candidates, strict=True):
        dropped = set()
        for line in in_lines(pieces):
            is_a_number = words.page_number.fullmatch(" ".join(piece.text for piece in line))
            if is_a_number or any(recurs(piece, page) for piece in line):
                dropped |= set(map(id, line))
        kept = [piece for piece in page.pieces if id(piece) not in dropped]
        cleared.append(replace(page, pieces=kept))
    return cleared


def _in_the_margins(page: Page) -> Iterator[Piece]:
    """The outermost lines, if a gap parts them from the text and they are no larger than it."""
    lines = in_lines(page.pieces)
    sizes = sorted(piece.size for piece in page.pieces for _ in piece.text[::10])
    for inwards, edge in ((lines, 0), (lines[::-1], page.height)):
        waiting: list[Piece] = []
        for at, line in enumerate(inwards[:_MOST_LINES]):
            first = line[0]
            if abs(first.baseline - edge) > _MARGIN * page.height * (1.3 if edge else 1):
                break
            if first.rows or first.size > 1.25 * sizes[len(sizes) // 2]:
                break
            waiting += line
            beyond = inwards[at + 1][0].baseline if at + 1 < len(inwards) else page.height - edge
            if abs(beyond - first.baseline) > 1.9 * first.size:
                yield from waiting
                break


def _likenesses(piece: Piece, page: Page) -> Iterator[tuple[object, ...]]:
    """The same words at the same height, but for a number that counts with the pages."""
    height = round(piece.baseline / 4)
    yield height, piece.text
    for number in re.finditer(r"\d{1,4}", piece.text):
        around = piece.text[: number.start()], piece.text[number.end() :]
        if not piece.text.endswith("."):
            yield height, around, int(number[0]) - page.number
