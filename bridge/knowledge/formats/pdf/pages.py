"""A page's letters, gathered into pieces of lines and the cells of ruled tables."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import pdfplumber.page
from pdfminer.layout import LTChar, LTCurve, LTFigure, LTImage, LTItem
from pdfplumber.table import Table

from bridge.knowledge.formats.blocks import BULLET, superscript, tidy
from bridge.knowledge.formats.tables import Row

# In units of the type's size.
_WORD_GAP, _CELL_GAP, _BULLET_GAP = 0.15, 1.2, 4
_STRETCHED_GAP = 2  # of a space in a justified line
_MOST_RULES = 2000  # more is a drawing, in which looking for cells takes minutes
_FEWEST_LETTERS_OVER_A_PICTURE = 60  # a scanner's stamp is text too
_NO_LETTER = "\N{REPLACEMENT CHARACTER}"
_LEADER = re.compile(r"(?: ?[._…]){4,} ?")


@dataclass(slots=True)
class Piece:
    """Words on one line with no wide gap between them, or a whole ruled table."""

    text: str
    left: float
    right: float
    baseline: float  # from the top of the page
    size: float
    is_bold: bool
    drawn: int  # its turn in the file
    rows: list[Row] = field(default_factory=list)


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    pieces: list[Piece]
    is_scanned: bool
    is_garbled: bool


def read_page(page: pdfplumber.page.Page) -> Page:
    items = list(_flattened(page.layout))
    height = page.layout.height
    rules = [item for item in items if isinstance(item, LTCurve)]
    letters = _legible([item for item in items if isinstance(item, LTChar)], rules)
    pictured = sum(item.width * item.height for item in items if isinstance(item, LTImage))
    is_picture = pictured > 0.4 * page.width * height or (not letters and len(rules) > 200)
    is_scanned = (is_picture and len(letters) < _FEWEST_LETTERS_OVER_A_PICTURE) or (
        pictured > 0 and not letters
    )
    is_garbled = sum(_text(letter) == _NO_LETTER for letter in letters) > 0.2 * len(letters)
    numbered = dict(enumerate(letters))
    tables = page.find_tables() if letters and 4 <= len(rules) <= _MOST_RULES else []
    pieces = [piece for table in tables for piece in _take_table(table, numbered, page)]
    pieces += _pieces(numbered.items(), height)
    page.close()
    return Page(page.page_number, page.width, height, pieces, is_scanned, is_garbled)


def _flattened(container: Iterable[LTItem]) -> Iterator[LTItem]:
    for item in container:
        if isinstance(item, LTFigure):
            yield from _flattened(item)
        else:
            yield item


def _legible(letters: list[LTChar], rules: list[LTCurve]) -> list[LTChar]:
    """Without slanting watermarks, struck-out letters and the second print of false bold."""
    strokes = defaultdict(list)
    for rule in rules[:_MOST_RULES]:
        if rule.height < 1.5 < rule.width:
            strokes[round(rule.y0)].append(rule)
    kept = {}
    for letter in letters:
        across, up = letter.matrix[:2]
        if across <= 0 or abs(up) > 0.1 * across or letter.size < 1:
            continue
        middle, base = (letter.x0 + letter.x1) / 2, letter.matrix[5]
        heights = range(round(base + 0.15 * letter.size), round(base + 0.45 * letter.size) + 1)
        if strokes and any(
            rule.x0 < middle < rule.x1 for y in heights for rule in strokes.get(y, ())
        ):
            continue
        kept[letter.get_text(), round(letter.x0), round(letter.y0)] = letter
    return list(kept.values())


def _take_table(
    table: Table, letters: dict[int, LTChar], page: pdfplumber.page.Page
) -> Iterator[Piece]:
    """Removes its letters from the page's."""
    height, (shift_x, shift_y) = page.layout.height, page.mediabox[:2]

    def within(box: tuple[float, ...], among: Iterable[int]) -> list[int]:
        left, top, right, bottom = box
        return [
            at
            for at in among
            if left <= (letters[at].x0 + letters[at].x1) / 2 + shift_x < right
            and top <= height - (letters[at].y0 + letters[at].y1) / 2 + shift_y < bottom
        ]

    lefts, tops = (sorted({cell[side] for cell in table.cells}) for side in (0, 1))
    inside = within(table.bbox, letters)
    if len(lefts) < 2 or len(tops) < 2 or not inside:
        return  # a frame around a paragraph
    rows = []
    owned = {cell: within(cell, inside) for cell in table.cells}
    contents = {
        cell: _pieces(((at, letters[at]) for at in own), height) for cell, own in owned.items()
    }
    for top in tops:
        level = [cell for cell in table.cells if cell[1] <= top < cell[3]]
        covering = [next((cell for cell in level if cell[0] <= x < cell[2]), None) for x in lefts]
        cells = [contents[cell] if cell else [] for cell in covering]
        texts = [_cell_text(cell) for cell in (cells if len(set(covering)) > 1 else cells[:1])]
        is_header = all(piece.is_bold for cell in cells for piece in cell)
        rows.append(Row(texts, f", page {page.page_number}", is_header))
    for own in owned.values():
        for at in own:
            letters.pop(at, None)
    left, top, right, _ = table.bbox
    yield Piece("", left - shift_x, right - shift_x, top - shift_y + 5, 1, False, inside[0], rows)


def _cell_text(pieces: list[Piece]) -> str:
    return tidy(re.sub(r"(?<=\w-)\n", "", "\n".join(piece.text for piece in pieces)))


def _pieces(letters: Iterable[tuple[int, LTChar]], height: float) -> list[Piece]:
    pieces: list[Piece] = []
    raised, is_spaced = "", False
    for drawn, letter in letters:
        text, size, baseline = _text(letter), letter.size, height - letter.matrix[5]
        if text.isspace() or not text:
            is_spaced = True
            continue
        last = pieces[-1] if pieces else None
        gap = letter.x0 - last.right if last else 0
        widest = _STRETCHED_GAP if is_spaced and text.islower() else _CELL_GAP
        goes_on = last is not None and _goes_on(last, gap, widest, baseline, size)
        if last and goes_on and size < 0.85 * last.size and height - letter.y0 < last.baseline:
            raised, last.right = raised + text, letter.x1
            continue
        if last and raised:
            last.text += superscript(raised, last.text)
        is_bold = _is_bold(str(letter.fontname))
        if last and goes_on:
            if not any(map(str.isalnum, last.text[:3])) and len(last.text) < 3:
                last.size, last.is_bold = size, is_bold  # a bullet has its own font
            is_spaced = (is_spaced and gap > 0.05 * size) or gap > _WORD_GAP * size
            last.text += " " * is_spaced + text
            last.right, last.size = letter.x1, max(last.size, size)
            last.is_bold &= is_bold or not text.isalnum()
        else:
            pieces.append(Piece(text, letter.x0, letter.x1, baseline, size, is_bold, drawn))
        raised, is_spaced = "", False
    if raised:
        pieces[-1].text += superscript(raised, pieces[-1].text)
    return [part for piece in pieces for part in _cleaned(piece) if part.text]


def _goes_on(last: Piece, gap: float, widest: float, baseline: float, size: float) -> bool:
    size = max(size, last.size)
    if abs(baseline - last.baseline) > 0.55 * size or gap < -size:
        return False
    if gap < widest * size:
        return True
    is_a_bullet = last.text in (_NO_LETTER, "o") or BULLET.fullmatch(f"{last.text} ")
    return bool(is_a_bullet) and gap < _BULLET_GAP * size


def _cleaned(piece: Piece) -> list[Piece]:
    """A row of dots is a gap between cells."""
    text = re.sub(f"^(?:{_NO_LETTER}|o(?= ))", "•", re.sub("\xad$", "-", piece.text))
    piece.text, *rest = _LEADER.split(tidy(text.replace(_NO_LETTER, "")), maxsplit=1)
    if not any(rest):
        return [piece]
    label = replace(piece, right=piece.left + len(piece.text) * piece.size / 2)
    left = max(label.right + 1, piece.right - len(rest[0]) * piece.size / 2)
    return [label, replace(piece, text=rest[0], left=left)]


def _text(letter: LTChar) -> str:
    text = letter.get_text()
    return _NO_LETTER if text.startswith("(cid:") else text


@lru_cache(maxsize=1000)
def _is_bold(font: str) -> bool:
    return bool(re.search(r"(?i)bold|black|heavy|demi|-medi(?!um)|cmbx|sfbx", font))
