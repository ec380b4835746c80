import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.knowledge.documents import cut_into_passages, read_documents
from bridge.language import split_words


@pytest.mark.parametrize(
    ("markdown", "passages"),
    [
        ("# Bins\nPut **them** out\non [Monday](x).", ["Bins: Put them out on Monday."]),
        ("Bins\n====\n\n    Put them out.\r\n", ["Bins: Put them out."]),
        ("#\xa0Bins\nPut\xa0them out.", ["Bins: Put them out."]),
        ("It is ~~5~~ 6 dollars.", ["It is 6 dollars."]),
        ("One. Two. Three. Four.", ["One. Two.", "Three. Four."]),
        ("Not allowed:\n- dogs\n- fires", ["Not allowed: dogs, fires."]),
        ("Banned:\n" + "- open fires\n" * 40, ["Banned: open fires"] * 40),
        ("|Item|Price|\n|-|-|\n|Key|$5|\n|Fob||", ["Item: Key, Price: $5.", "Item: Fob."]),
        ("<!-- a note to self -->\n\nOpen daily.", ["Open daily."]),
    ],
)
def test_markup_becomes_plain_passages(english, markdown, passages):
    assert [str(each) for each in cut_into_passages(markdown, english)] == passages


@given(st.lists(st.sampled_from([*"#*-|:>`\n.", "\n\n", " ", "Word", "1", "|-|-|\n"]), max_size=60))
def test_any_markdown_gives_short_passages_of_sentences_with_words(english, pieces):
    for passage in cut_into_passages("".join(pieces), english):
        assert 1 <= len(passage.sentences) <= 3
        assert all(map(split_words, passage.sentences))


def test_a_file_that_is_not_read_is_named_and_the_others_still_load(english, tmp_path, caplog):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF")
    (tmp_path / ".notes.md.swp").write_bytes(b"\xff")
    (tmp_path / "NOTES.TXT").write_text("Open daily.")
    assert [str(each) for each in read_documents(tmp_path, english)] == ["Open daily."]
    assert len(caplog.messages) == 1
    assert "scan.pdf is not read" in caplog.text
