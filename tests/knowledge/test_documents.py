import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.knowledge import documents
from bridge.knowledge.documents import cut_into_passages, read_documents
from bridge.language import split_words


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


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


@pytest.mark.parametrize(
    ("markdown", "passages"),
    [
        (
            "# Elm\n## Pool\n### Hours\nAll day.\n## Gym\nNone.",
            ["Pool, Hours: All day.", "Gym: None."],
        ),
        ("# Pool\n## Hours\nAll day.\n# Gym\nNone.", ["Pool, Hours: All day.", "Gym: None."]),
        ("## Pool\n### Pool hours\nAll day.", ["Pool hours: All day."]),
        (
            "## FAQ\n**Can I park?**\nYes.\nIs it free?\nNo.",
            ["Can I park?: Yes.", "Is it free?: No."],
        ),
        (
            "Q: Can I park? A: Yes.\nQ: Is it\nfree?\nA: No.",
            ["Can I park?: Yes.", "Is it free?: No."],
        ),
        (
            "## Keys\nLost it?\n\nCall us.\n\nKeys are brass.",
            ["Keys, Lost it?: Call us.", "Keys: Keys are brass."],
        ),
        ("Lost it?\nCall us.\n\nQ: Dogs?\n\nA: No.", ["Lost it?: Call us.", "Dogs?: No."]),
        ("## Blocks\nA: north side.", ["Blocks: A: north side."]),
        (
            "**Parking**\n\nIt is free.\n\n**No dogs**\n\nSorry.",
            ["Parking: It is free.", "Parking: No dogs", "Parking: Sorry."],
        ),
        ("---\ntitle: Fees\ndraft: no\n---\nKeys are free.", ["Keys are free."]),
        ("Keys are free.\n---\nFobs too.", ["Keys are free.", "Fobs too."]),
    ],
)
def test_headings_and_questions(english, markdown, passages):
    assert [str(each) for each in cut_into_passages(markdown, english)] == passages


def test_passages_have_their_title_and_place_in_order(english, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/b.md").write_text("---\ntitle: 'Fees'\n---\n\nKeys are free.")
    (tmp_path / "a.md").write_bytes(
        b"\xef\xbb\xbf# Elm\r\n\r\n## Bins\r\nOn Monday.\r\n\r\n|A|\r\n|-|\r\n|x|"
    )
    assert [(each.title, each.place) for each in read_documents(tmp_path, english)] == [
        ("Elm", "a.md:4"),
        ("Elm", "a.md:8"),
        ("Fees", "more/b.md:5"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF", ": not read: damaged"),
        ("a.docx", b"PK", ": not read: damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", ": not read: has a password"),
        ("a.doc", b"x", ": not read: this kind of file is not supported; save it as .docx"),
        ("a.xlsx", b"x", ": not read: this kind of file is not supported; save each sheet as CSV"),
        ("a.md", "Hi.\nCafé".encode("latin-1"), ":2: not read: expected UTF-8"),
        ("a.txt", "Hi.".encode("utf-16-le"), ": not read: expected UTF-8"),
        ("a.md", b"", ": not read: it has no text"),
        ("a.md", b">" * 5000 + b" Hi.", ":1: not read: nested too deeply"),
        ("a.html", b"<div>" * 5000 + b"Hi.", ": not read: nested too deeply"),
        ("a.html", b"<meta charset=nonsense>Hi.", ": not read: declares the unknown charset"),
        ("a.csv", b'Item,Price\n"Key,5\nFob,6', ":2: not read: not valid CSV"),
        ("a.txt", b" " * 20_000_001, ": not read: larger than the limit"),
    ],
    ids=lambda each: str(each[:20]),
)
def test_a_bad_file_is_named_and_the_others_load(english, tmp_path, caplog, name, content, cause):
    (tmp_path / name).write_bytes(content)
    for litter in (".notes.md.swp", "~$fees.docx", "Thumbs.db"):
        (tmp_path / litter).write_bytes(b"\xff")
    (tmp_path / "NOTES.TXT").write_text("Open daily.")
    assert [str(each) for each in read_documents(tmp_path, english)] == ["Open daily."]
    [message] = caplog.messages
    assert message.startswith(f"{tmp_path / name}{cause}")


def test_an_overlong_sentence_costs_only_itself(english, tmp_path, caplog):
    (tmp_path / "a.md").write_text("Open daily.\n\n" + "Word " * 300 + "ends. Keys are free.")
    passages = read_documents(tmp_path, english)
    assert [str(each) for each in passages] == ["Open daily.", "Keys are free."]
    assert "a.md:3: not read: the sentence that starts 'Word" in caplog.text


def test_the_file_that_passes_the_limit_is_left_out(english, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(documents, "MAX_SENTENCES", 3)
    for name, text in (("a", "One."), ("b", "Two. Three. Four."), ("c", "Five.")):
        (tmp_path / f"{name}.md").write_text(text)
    assert [str(each) for each in read_documents(tmp_path, english)] == ["One.", "Five."]
    assert "b.md: not read: it would take the agent over the limit" in caplog.text


def test_links_are_followed_once_and_a_missing_folder_is_empty(english, tmp_path, caplog):
    assert read_documents(tmp_path / "none", english) == ()
    (tmp_path / "a.md").write_text("Open daily.")
    (tmp_path / "circle").symlink_to(tmp_path)
    (tmp_path / "gone.md").symlink_to("nowhere")
    assert len(read_documents(tmp_path, english)) == 1
    assert caplog.messages == [f"{tmp_path / 'gone.md'}: not read: No such file or directory"]
