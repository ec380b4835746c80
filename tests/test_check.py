import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bridge import shipped
from bridge.cli import app


@pytest.fixture(autouse=True)
def vet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TURNBRIDGE_CONFIG", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = tmp_path / "vet"
    (folder / "documents").mkdir(parents=True)
    (folder / "agent.toml").write_text('greeting = "Hello."')
    (folder / "prompt.md").write_text("You are a vet's desk.")
    (folder / "answers.md").write_text("## Dogs?\nYes.")
    (folder / "README.md").write_text("Ask Sam before changing this.")
    (folder / "documents/fees.csv").write_text("Item,Price\nJab,$5\nChip,$6")
    return folder


def check(*arguments):
    result = CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)
    return result.exit_code, result.stdout.splitlines()


def test_a_sound_agent_gets_one_line(vet):
    assert check("vet") == (
        0,
        ["vet: 1 document, 2 passages, 1 own answer, 0 intents, 0 names to ask for"],
    )
    shutil.rmtree(vet / "documents")
    (vet / "answers.md").unlink()
    assert check("vet") == (
        0,
        ["vet: 0 documents, 0 passages, 0 own answers, 0 intents, 0 names to ask for"],
    )


def test_the_shipped_agents_have_no_mistake():
    assert check()[0] == check(*map(str, shipped.AGENTS.iterdir()))[0] == 0


def test_all_mistakes_come_in_one_go(vet, tmp_path):
    (tmp_path / "t.toml").write_text('vad = 1\n[agents]\nvet = "vet"\ngone = "gone"')
    (vet / "agent.toml").write_text('greeting = "Hi"\nregoin = "US"\n[timing]\nmin_wait = "x"')
    (vet / "prompt.md").write_bytes(b"Hi\n\xe9")
    (vet / "answers.md").write_text("## Dogs?")
    (vet / "documents/scan.pdf").write_text("no PDF")
    code, lines = check("--config", "t.toml")
    assert code == 1
    assert [line.removeprefix(f"{vet}/").split(": ")[0] for line in lines] == [
        "t.toml:1",
        "agent.toml:2",
        "agent.toml:4",
        "prompt.md:2",
        "answers.md:1",
        "documents/scan.pdf",
        "t.toml:4",
    ]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("answers.txt", "vet/answers.txt: ignored; name it answers.md"),
        ("Answers.md", "vet/Answers.md: ignored; name it answers.md"),
        ("answers.md.txt", "vet/answers.md.txt: ignored; name it answers.md"),
        ("docs/fees.md", "vet/docs: ignored; documents are read only from vet/documents"),
        ("fees.pdf", "vet/fees.pdf: ignored; move it into vet/documents"),
        ("documents/answers.md", "vet/documents/answers.md: read as a mere document"),
    ],
)
def test_a_file_that_would_be_ignored(vet, file, message):
    (vet / file).parent.mkdir(exist_ok=True)
    (vet / "answers.md").rename(vet / file)
    code, [line] = check("vet")
    assert code == 1
    assert line.startswith(message)


def test_a_folder_that_is_not_there():
    assert check("vat") == (1, ["vat: expected an agent's folder, with agent.toml in it"])


def test_no_parser_is_imported_for_a_kind_that_is_not_there():
    code = """import sys, bridge.checking
assert not bridge.checking.check([], None).mistakes
assert not {"pdfminer", "docx", "lxml", "llama_cpp"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
