import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from bridge.knowledge import formats
from bridge.knowledge.formats import word


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def saying(text):
    document = docx.Document()
    document.add_paragraph(text)
    return saved(document)


def test_headings_and_lists(read):
    document = docx.Document()
    document.add_heading("Elm Court", 0)
    document.add_heading("Pool", 1)
    document.add_paragraph().add_run("Rules").bold = True
    document.add_paragraph("Not allowed:")
    for item in ("glass", "dogs"):
        document.add_paragraph(item, "List Bullet")
    document.add_heading("Gym", 1)
    document.add_paragraph().add_run("It is closed.").bold = True
    assert [(each.title, str(each)) for each in read("a.docx", saved(document)).passages] == [
        ("Elm Court", "Pool, Rules: Not allowed: glass, dogs."),
        ("Elm Court", "Gym: It is closed."),
    ]


def test_deleted_hidden_and_struck_out_text_is_not_said(said):
    document = docx.Document()
    paragraph = document.add_paragraph("It costs ")
    for tag, text in (("del", "<w:delText>$4</w:delText>"), ("ins", "<w:t>$7</w:t>")):
        paragraph._p.append(parse_xml(f"<w:{tag} {nsdecls('w')}><w:r>{text}</w:r></w:{tag}>"))
    paragraph.add_run("1").font.superscript = True
    paragraph.add_run(" or $5").font.hidden = True
    paragraph.add_run(" or $6").font.strike = True
    paragraph.add_run(".")
    assert said("a.docx", saved(document)) == ["It costs $7."]


def test_merged_cells(said):
    document = docx.Document()
    rows = [
        ("Room", "Day", "Price"),
        ("Indoors", "", ""),
        ("Hall", "Monday", "$5"),
        ("", "Sunday", "$6"),
    ]
    table = document.add_table(4, 3)
    table.cell(1, 0).merge(table.cell(1, 2))
    table.cell(2, 0).merge(table.cell(3, 0))
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            table.cell(down, across).paragraphs[0].add_run(text)
    assert said("a.docx", saved(document)) == [
        "Indoors, Room: Hall, Day: Monday, Price: $5.",
        "Indoors, Room: Hall, Day: Sunday, Price: $6.",
    ]


def test_a_zip_bomb_is_not_unpacked(read, monkeypatch):
    monkeypatch.setattr(word, "MAX_XML_BYTES", 1000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2000)
    assert "unpacks to more than the limit" in read("a.docx", file.getvalue()).mistakes[0]


def test_a_file_is_parsed_again_only_if_it_or_the_reader_has_changed(said, monkeypatch):
    parsed, parse = [], word.read
    monkeypatch.setattr(word, "read", lambda *given: parsed.append(1) or parse(*given))
    first = saying("It is $5.")
    assert said("a.docx", first) == said("b.docx", first) == ["It is $5."]
    assert len(parsed) == 1
    assert said("a.docx", saying("It is $6.")) == ["It is $6."]
    monkeypatch.setattr(formats, "_reader_version", lambda kind: "newer")
    said("a.docx", first)
    assert len(parsed) == 3
