"""HTML: what a reader of the page sees, less its menus."""

import codecs
import re
from collections.abc import Iterator

import lxml.html
from lxml.etree import _Element as Element

from bridge.errors import DocumentError
from bridge.knowledge.formats import unseen
from bridge.knowledge.formats.blocks import (
    BOLD_LEVEL,
    Block,
    Kind,
    superscript,
    tidy,
    tidy_lines,
    with_full_stop,
)
from bridge.knowledge.formats.tables import MAX_COLUMNS, Row, read_table
from bridge.knowledge.formats.text import split_at_meant_breaks
from bridge.language import DocumentWords

_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.I)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SCOPES = ("details", "aside", "article", "section")  # their headings end with them
_BLOCKS = {
    *_HEADINGS,
    *_SCOPES,
    *("address", "blockquote", "body", "caption", "center", "dd", "div", "dl", "dt", "fieldset"),
    *("figcaption", "figure", "form", "header", "hr", "li", "main", "ol", "p", "pre", "summary"),
    *("table", "td", "th", "tr", "ul"),
}


def read(data: bytes, words: DocumentWords) -> list[Block]:
    declared = None if data.startswith(codecs.BOM_UTF8) else _CHARSET.search(data[:4096])
    charset = declared[1].decode() if declared else "utf-8-sig"
    try:
        is_latin = codecs.lookup(charset).name in ("iso8859-1", "ascii")
    except LookupError:
        raise DocumentError(f"declares the unknown charset {charset}; save it as UTF-8") from None
    return read_html(data.decode("cp1252" if is_latin else charset), words)  # as HTML prescribes


def read_html(html: str, words: DocumentWords, first_line: int = 1) -> list[Block]:
    if "\0" in html:
        raise DocumentError("expected UTF-8 text; save it as UTF-8")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = lxml.etree.fromstring(re.sub(r"\r\n?", "\n", html).encode() or b" ", parser)
    if any("depth" in str(error) for error in parser.error_log):
        raise RecursionError  # the parser has dropped the rest
    if root is None:
        return []
    name = Block("name", tidy(root.findtext("head/title") or ""))
    unseen.remove(root)
    return [name, *_Walk(words, first_line).blocks_in(root)]


class _Walk:
    """Gathers inline text until a block starts or ends."""

    def __init__(self, words: DocumentWords, first_line: int, depth: int = 0) -> None:
        self._words, self._first_line = words, first_line
        self._depth = depth  # in lists
        self._blocks: list[Block] = []
        self._pieces: list[tuple[str, frozenset[str]]] = []  # each with the tags around it
        self._where = ""

    def blocks_in(self, element: Element) -> list[Block]:
        self._children(element, frozenset())
        self._end_paragraph()
        return self._blocks

    def _children(self, element: Element, around: frozenset[str]) -> None:
        self._add(element.text, element, around)
        for child in element:
            self._visit(child, around | {child.tag})
            self._add(child.tail, child, around)

    def _add(self, text: str | None, element: Element, around: frozenset[str]) -> None:
        if text and text.strip() and not self._where:
            self._where = self._place(element)
        if text:
            self._pieces.append((text if "pre" in around else text.replace("\n", " "), around))

    def _visit(self, element: Element, around: frozenset[str]) -> None:
        if element.tag == "br":
            self._pieces.append(("\n", around))
        elif element.tag == "sup":
            before = self._pieces[-1][0] if self._pieces else ""
            self._add(superscript(tidy(unseen.text_of(element)), before), element, around)
        elif element.tag in _BLOCKS:
            self._end_paragraph()
            self._block(element, around)
        else:
            self._children(element, around)

    def _block(self, element: Element, around: frozenset[str]) -> None:
        where, start = self._place(element), len(self._blocks)
        if element.tag in _HEADINGS:
            self._blocks.append(Block("heading", self._text(element), where, int(element.tag[1])))
        elif element.tag == "summary":
            self._blocks.append(Block("heading", self._text(element), where, BOLD_LEVEL - 1))
        elif element.tag == "dl":
            self._blocks += self._definitions(element)
        elif element.tag == "table" and _holds_data(element):
            self._blocks += read_table(list(self._rows(element)), self._words)
        else:
            self._depth += element.tag == "li"
            self._children(element, around)
            self._end_paragraph()
            self._depth -= element.tag == "li"
        if element.tag in _SCOPES:
            inside = self._blocks[start:]
            levels = [block.level for block in inside if block.kind == "heading"]
            if levels and min(levels) > 1 and inside[-1].kind != "heading":
                self._blocks.append(Block("end", "", where, min(levels)))

    def _end_paragraph(self) -> None:
        text = tidy_lines("".join(piece for piece, _ in self._pieces))
        worded = [around for piece, around in self._pieces if any(map(str.isalnum, piece))]
        where, self._pieces, self._where = self._where, [], ""
        if not worded or (all("a" in around for around in worded) and _is_a_menu_entry(text)):
            return
        kind: Kind = "item" if self._depth else "paragraph"
        if kind == "paragraph" and all(around & {"b", "strong"} for around in worded):
            self._blocks.append(Block("prominent", text, where, BOLD_LEVEL))
        elif kind == "paragraph" and "\n" in text:
            starts_bold = bool(worded[0] & {"b", "strong"})
            for block in split_at_meant_breaks(Block(kind, text)):
                is_plain = block.kind == "prominent" and not starts_bold
                self._blocks.append(
                    block._replace(kind=kind if is_plain else block.kind, where=where)
                )
        else:
            self._blocks.append(Block(kind, text, where, self._depth))

    def _definitions(self, element: Element) -> Iterator[Block]:
        terms: list[str] = []
        is_defined = False
        for child in element.iter("dt", "dd"):
            if next(child.iterancestors("dl")) is not element:
                continue
            if child.tag == "dt":
                terms = [*([] if is_defined else terms), self._text(child).rstrip(":")]
            is_defined = child.tag == "dd"
            if is_defined:
                yield from self._definition(", ".join(terms), child)

    def _definition(self, term: str, element: Element) -> Iterator[Block]:
        inside, where = self._apart(element), self._place(element)
        if len(inside) == 1 and term and not term.endswith("?"):
            yield Block("row", with_full_stop(f"{term}: {inside[0].text}"), where, subject=term)
        else:
            yield Block("heading", term, where, BOLD_LEVEL + 1)
            yield from inside
            yield Block("end", "", where, BOLD_LEVEL + 1)

    def _rows(self, table: Element) -> Iterator[Row]:
        for caption in table.findall("caption"):
            yield Row([self._text(caption)], self._place(caption))
        from_above: dict[int, tuple[str, int]] = {}  # by column: the text, and its last row
        for number, row in enumerate(table.iter("tr")):
            cells = {at: text for at, (text, last) in from_above.items() if last >= number}
            own = [cell for cell in row if cell.tag in ("td", "th")]
            is_one_cell = len(own) == 1 and not cells
            at = 0
            for cell in own:
                text = self._text(cell)
                for _ in range(1 if is_one_cell else _span(cell, "colspan")):
                    while at in cells:
                        at += 1
                    cells[at] = text
                    from_above[at] = text, number + _span(cell, "rowspan") - 1
            is_header = all(map(_is_a_header_cell, own))
            width = min(max(cells, default=-1) + 1, MAX_COLUMNS)
            yield Row([cells.get(at, "") for at in range(width)], self._place(row), is_header)

    def _apart(self, element: Element) -> list[Block]:
        walk = _Walk(self._words, self._first_line)
        return [block for block in walk.blocks_in(element) if block.text]

    def _text(self, element: Element) -> str:
        lxml.etree.strip_tags(element, "a")  # a link in a heading or a cell is no menu
        return "\n".join(block.text for block in self._apart(element))

    def _place(self, element: Element) -> str:
        return f":{int(str(element.sourceline or 1)) + self._first_line - 1}"


def _holds_data(table: Element) -> bool:
    """Old pages and e-mails lay their text out with tables."""
    is_layout = any(True for _ in table.iterdescendants("table", "h1", "h2"))
    has_columns = any(len(row) > 1 for row in table.iter("tr"))
    return has_columns and not is_layout and table.get("role") != "presentation"


def _is_a_header_cell(cell: Element) -> bool:
    bold = "".join(map(unseen.text_of, cell.iter("b", "strong")))
    in_head = any(True for _ in cell.iterancestors("thead"))
    return cell.tag == "th" or in_head or tidy(bold) == tidy(unseen.text_of(cell))


def _is_a_menu_entry(link: str) -> bool:
    """A phone number, an address and a sentence are facts even as links."""
    return not re.search(r"\d{3}|@|\.$", link)


def _span(cell: Element, attribute: str) -> int:
    written = cell.get(attribute, "").strip()
    return min(max(int(written), 1), MAX_COLUMNS) if re.fullmatch("[0-9]{1,9}", written) else 1
