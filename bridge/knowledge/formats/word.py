"""DOCX, as it reads with its tracked changes accepted."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import docx
from lxml.etree import _Element as Element

from bridge.errors import DocumentError
from bridge.knowledge.formats.blocks import (
    BULLET,
    LARGE_LEVEL,
    Block,
    level_of_size,
    superscript,
    tidy_lines,
)
from bridge.knowledge.formats.tables import MAX_COLUMNS, Row, read_table
from bridge.knowledge.formats.text import split_at_meant_breaks
from bridge.language import DocumentWords

MAX_UNPACKED_BYTES = 200_000_000
MAX_XML_BYTES = 50_000_000
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_REMOVED = {f"{_W}del", f"{_W}moveFrom", _FALLBACK}
_SIGNS = {f"{_W}{tag}": sign for tag, sign in (("br", "\n"), ("cr", "\n"), ("tab", " "))}
_SIGNS[f"{_W}noBreakHyphen"] = "-"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
Properties = dict[str, str]


class _Run(NamedTuple):
    text: str
    is_bold: bool
    size: int


def read(data: bytes, words: DocumentWords) -> Iterator[Block]:
    _refuse_what_cannot_be_opened(data)
    document = docx.Document(io.BytesIO(data))
    return _Reader(document.styles.element, words).read(document.element.body)


def _refuse_what_cannot_be_opened(data: bytes) -> None:
    if data.startswith(_OLD_OR_ENCRYPTED):
        raise DocumentError("has a password or is an old .doc; save it as .docx with no password")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        xml = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
        for counted, limit in ((parts, MAX_UNPACKED_BYTES), (xml, MAX_XML_BYTES)):
            if sum(part.file_size for part in counted) > limit:
                raise DocumentError(f"unpacks to more than the limit of {limit:,} bytes; split it")
        if damaged := archive.testzip():  # which also finds a part larger than it claims
            raise zipfile.BadZipFile(damaged)


class _Reader:
    def __init__(self, styles: Element, words: DocumentWords) -> None:
        self._words = words
        self._defaults = _own(styles.find(f"{_W}docDefaults/{_W}rPrDefault/{_W}rPr"))
        self._styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}
        self._resolved: dict[str, Properties] = {}
        self._usual_size = 1

    def read(self, body: Element) -> Iterator[Block]:
        sizes: Counter[int] = Counter()
        for paragraph in body.iter(f"{_W}p"):
            for run in self._runs(paragraph):
                sizes[run.size] += len(run.text)
        self._usual_size = max(sizes, key=sizes.__getitem__, default=1)
        return self._blocks(body)

    def _blocks(self, container: Element) -> Iterator[Block]:
        runs: list[_Run] = []
        for element in _find(container, "p", "tbl"):
            if element.tag == f"{_W}tbl":
                yield from self._table(element)
                continue
            runs += self._runs(element)
            if element.find(f"{_W}pPr/{_W}rPr/{_W}del") is None or element.getnext() is None:
                yield from self._paragraph(self._of_paragraph(element), runs)
                runs = []
            for box in _find(element, "txbxContent"):
                yield from self._blocks(box)
        yield from self._paragraph({}, runs)

    def _paragraph(self, properties: Properties, runs: list[_Run]) -> Iterator[Block]:
        text = tidy_lines("".join(run.text for run in runs))
        worded = [run for run in runs if any(map(str.isalnum, run.text))]
        style = properties.get("name", "").lower()
        if not worded or style.startswith("toc "):
            return
        level = level_of_size(min(run.size for run in worded), self._usual_size)
        is_bold = all(run.is_bold for run in worded)
        is_listed = properties.get("numId", "0") != "0"
        depth = _number(properties.get("ilvl"), _number(style[-1:], 1) - 1) + 1
        if style == "title":
            yield Block("title", text)
        elif style.startswith("heading ") and style[-1].isdigit():
            yield Block("heading", text, level=int(style[-1]))
        elif (outline := _number(properties.get("outlineLvl"), 9)) < 9:
            yield Block("heading", text, level=outline + 1)
        elif style == "subtitle":
            yield Block("paragraph", text)
        elif is_listed and not (is_bold and depth == 1):
            yield Block("item", text, level=depth)
        elif is_bold or level < LARGE_LEVEL:
            yield Block("prominent", text, level=level)
        elif "\n" in text or BULLET.match(text):
            for block in split_at_meant_breaks(Block("paragraph", text)):
                is_plain = block.kind == "prominent" and not worded[0].is_bold
                yield block._replace(kind="paragraph") if is_plain else block
        else:
            yield Block("paragraph", text)

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row for row in _find(table, "tr") if row.find(f"{_W}trPr/{_W}del") is None]
        cells = [list(_find(row, "tc")) for row in rows]
        if all(len(each) < 2 for each in cells) or table.find(f".//{_W}tbl") is not None:
            for each in cells:  # it only lays the page out
                yield from (block for cell in each for block in self._blocks(cell))
            return
        grid: list[Row] = []
        for row, own in zip(rows, cells, strict=True):
            settings = _own(row.find(f"{_W}trPr"))
            texts = [""] * min(_number(settings.get("gridBefore"), 0), MAX_COLUMNS)
            for cell in own:
                merging = _own(cell.find(f"{_W}tcPr"))
                text = "\n".join(block.text for block in self._blocks(cell))
                if merging.get("vMerge", "restart") != "restart" and grid:
                    text = "".join(grid[-1].cells[len(texts) :][:1])
                span = _number(merging.get("gridSpan"), 1) if len(own) > 1 else 1
                texts += [text] * min(span, MAX_COLUMNS)
            runs = [run for each in _find(row, "p") for run in self._runs(each) if run.text.strip()]
            is_header = _is_on(settings, "tblHeader") or all(run.is_bold for run in runs)
            grid.append(Row(texts, is_header=is_header))
        yield from read_table(grid, self._words)

    def _runs(self, paragraph: Element) -> Iterator[_Run]:
        inherited = self._defaults | self._style(self._of_paragraph(paragraph).get("pStyle"))
        before = ""
        for run in _find(paragraph, "r"):
            own = _own(run.find(f"{_W}rPr"))
            properties = inherited | (self._style(own["rStyle"]) if "rStyle" in own else {}) | own
            if any(_is_on(properties, name) for name in ("vanish", "strike", "dstrike")):
                continue
            text = "".join(
                (part.text or "") if part.tag == f"{_W}t" else _SIGNS.get(part.tag, "")
                for part in run
            )
            if properties.get("vertAlign") == "superscript":
                text = superscript(text, before)
            before = before[-10:] + text
            yield _Run(text, _is_on(properties, "b"), _number(properties.get("sz"), 20) or 20)

    def _of_paragraph(self, paragraph: Element) -> Properties:
        own = _own(paragraph.find(f"{_W}pPr")) | _own(paragraph.find(f"{_W}pPr/{_W}numPr"))
        return self._style(own.get("pStyle")) | own

    def _style(self, identity: str | None) -> Properties:
        """With what it inherits."""
        identity = identity or "Normal"
        if identity not in self._resolved:
            self._resolved[identity] = {}  # styles may be based on each other
            if (style := self._styles.get(identity)) is not None:
                own = _own(style)
                for part in ("pPr", f"pPr/{_W}numPr", "rPr"):
                    own |= _own(style.find(_W + part))
                base = self._style(own["basedOn"]) if "basedOn" in own else {}
                self._resolved[identity] = base | own
        return self._resolved[identity]


def _find(element: Element, *names: str) -> Iterator[Element]:
    """The outermost, through links, insertions and content controls but not deletions."""
    for child in element:
        if str(child.tag).removeprefix(_W) in names:
            yield child
        elif child.tag not in _REMOVED:
            yield from _find(child, *names)


def _own(properties: Element | None) -> Properties:
    children = () if properties is None else properties
    return {str(each.tag).removeprefix(_W): each.get(f"{_W}val", "on") for each in children}


def _is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off")


def _number(written: str | None, default: int) -> int:
    return int(written) if written and written.isdecimal() else default
