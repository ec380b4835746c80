"""PDF, which holds only letters and where they are drawn: its structure has to be inferred."""

import io
import logging
from collections.abc import Iterator
from itertools import groupby

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.utils.exceptions import PdfminerException

from bridge.errors import DocumentError
from bridge.knowledge.formats.blocks import Block
from bridge.knowledge.formats.pdf.margins import without_margins
from bridge.knowledge.formats.pdf.order import in_reading_order
from bridge.knowledge.formats.pdf.pages import Page, read_page
from bridge.knowledge.formats.pdf.paragraphs import read_columns
from bridge.language import DocumentWords

MAX_PAGES = 5000
_RUN_OCR = "run OCR on it, such as ocrmypdf"

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it remarks on every odd font


def read(data: bytes, words: DocumentWords) -> Iterator[Block]:
    pages = without_margins(_pages(data), words)
    scanned = [page.number for page in pages if page.is_scanned]
    garbled = [page.number for page in pages if page.is_garbled]
    readable = [page for page in pages if not (page.is_scanned or page.is_garbled)]
    for numbers, cause in ((scanned, "scanned, with no text"), (garbled, "in a font with no text")):
        if numbers and not any(page.pieces for page in readable):
            raise DocumentError(f"it is {cause}; {_RUN_OCR}")
        if numbers:
            where = f", page{'s' * (len(numbers) > 1)} {_ranges(numbers)}"
            yield Block("unread", f"{cause}; {_RUN_OCR}", where)
    yield from read_columns([each for page in readable for each in in_reading_order(page)], words)


def _pages(data: bytes) -> list[Page]:
    try:
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            if len(pdf.pages) > MAX_PAGES:
                raise DocumentError(f"more than the limit of {MAX_PAGES:,} pages; split it")
            return list(map(read_page, pdf.pages))
    except PdfminerException as error:
        if error.args and isinstance(error.args[0], PDFEncryptionError):
            raise DocumentError("it needs a password; save a copy without one") from None
        raise


def _ranges(numbers: list[int]) -> str:
    """ "2, 5-9" """
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
