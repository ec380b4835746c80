import io
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

SCAN = "scan"
RULE = (
    "Rule {} says that residents of Elm Court must always tell the Management Office about any "
    "alteration to their apartment before the work begins."
)


def drawn(*pages, **options):
    """A line is its text, or a list of (text, left, size, font)."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for page in pages:
        if page == SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
        for at, line in enumerate(() if page == SCAN else page):
            for text, left, size, font in [(line, 72, 11, "")] if isinstance(line, str) else line:
                canvas.setFont(f"Helvetica{font}", size)
                canvas.drawString(left, 700 - 14 * at, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def typeset(flowables, columns=1):
    def margins(canvas, document):
        canvas.drawString(72, 800, "Elm Court handbook")
        canvas.drawString(280, 30, f"Page {document.page}")

    file = io.BytesIO()
    width = 480 / columns
    frames = [platypus.Frame(60 + at * width, 60, width - 10, 700) for at in range(columns)]
    template = platypus.PageTemplate(frames=frames, onPage=margins)
    platypus.BaseDocTemplate(file, pageTemplates=[template]).build(flowables)
    return file.getvalue()


def test_headings_hyphens_and_lists(read):
    page = [
        [("Elm Court", 72, 20, "")],
        "",
        [("Pool", 72, 15, "")],
        "",
        [("Fees", 72, 11, "-Bold")],
        "Each resident pays towards the main-",
        "tenance, and the payment is non-",
        "refundable.",
        "",
        "Not allowed:",
        "• glass",
        "• dogs",
    ]
    assert [(each.title, str(each)) for each in read("a.pdf", drawn(page)).passages] == [
        (
            "Elm Court",
            "Pool, Fees: Each resident pays towards the maintenance, "
            "and the payment is non-refundable.",
        ),
        ("Elm Court", "Pool, Fees: Not allowed: glass, dogs."),
    ]


@settings(max_examples=8)
@given(st.integers(1, 3), st.integers(11, 14), st.booleans())
def test_sentences_survive_columns_pages_and_margins(read, columns, size, is_justified):
    style = ParagraphStyle("", fontSize=size, leading=1.3 * size, spaceAfter=8, allowOrphans=1)
    style.alignment = 4 * is_justified
    rules = [RULE.format(number) for number in range(30)]
    reading = read("a.pdf", typeset([platypus.Paragraph(rule, style) for rule in rules], columns))
    assert [sentence for each in reading.passages for sentence in each.sentences] == rules
    assert reading.passages[-1].place != reading.passages[0].place == "a.pdf, page 1"


def test_two_columns_that_are_drawn_across(said):
    sides = [textwrap.wrap(RULE.format(number), 40) for number in (1, 2)]
    page = [[(left, 72, 11, ""), (right, 320, 11, "")] for left, right in zip(*sides, strict=True)]
    assert said("a.pdf", drawn(page)) == [RULE.format(1), RULE.format(2)]


@pytest.mark.parametrize("rules", [[], [("GRID", (0, 0), (-1, -1), 1, "black")]])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_over_two_pages(said, rules, repeated):
    rows = [(f"Key {number}", f"${number}") for number in range(50)]
    table = platypus.Table([("Item", "Price"), *rows], 120, style=rules, repeatRows=repeated)
    assert said("a.pdf", typeset([table])) == [f"Item: {a}, Price: {b}." for a, b in rows]


def test_struck_out_prices_and_footnote_marks_are_not_said(said):
    text = "A key costs <strike>$4</strike> $5<super size=6>1</super> today."
    assert said("a.pdf", typeset([platypus.Paragraph(text)]))[-1].endswith("A key costs $5 today.")


def test_scanned_pages_are_named_and_the_others_read(read):
    reading = read("a.pdf", drawn(["Open daily."], SCAN, SCAN, [], SCAN))
    assert [str(each) for each in reading.passages] == ["Open daily."]
    assert reading.mistakes[0].startswith("a.pdf, pages 2-3, 5: not read: scanned")
    assert read("a.pdf", drawn(SCAN)).mistakes[0].startswith("a.pdf: not read: it is scanned")


def test_a_password(read):
    assert "needs a password" in read("a.pdf", drawn(["Hi."], encrypt="secret")).mistakes[0]
