import pytest
from typer.testing import CliRunner

from bridge import tomlfile
from bridge.cli.decisions import app
from bridge.decisions.examples import Example, read_examples
from bridge.decisions.fitting import fit_thresholds
from bridge.decisions.result import Decisions, Thresholds
from bridge.errors import ConfigError


def fitted(name, **chances_by_label):
    decided = [
        (
            Example(f"{label} {chance}", frozenset([label]), ""),
            Decisions({"book": chance}) if name == "intent" else Decisions(**{name: chance}),
        )
        for label, chances in chances_by_label.items()
        for chance in chances
    ]
    return next(fit for fit in fit_thresholds(decided, Thresholds()) if fit.name == name)


def test_a_threshold_moves_between_the_two_sides():
    fit = fitted("intent", book=[0.9] * 10, none=[0.1] * 8 + [0.7] * 2)
    assert fit.after == 0.8
    assert [each.words for each in fit.errors(fit.before).accepted] == ["none 0.7"] * 2
    assert fit.errors(fit.after) == ([], [])


def test_a_threshold_without_errors_stays():
    assert fitted("person", person=[0.9] * 10, none=[0.1] * 10).after == Thresholds().person


def test_too_few_examples_move_nothing():
    fit = fitted("intent", book=[0.9] * 9, none=[0.7] * 30)
    assert (fit.has_enough, fit.after) == (False, Thresholds().intent)


def test_danger_never_trades_an_emergency_for_false_alarms():
    fit = fitted("danger", danger=[0.9] * 9 + [0.1], none=[0.4] * 30)
    assert fit.after <= 0.1
    assert fit.errors(fit.after).missed == []


def test_an_emergency_that_no_threshold_catches_is_reported_and_loosens_nothing():
    fit = fitted("danger", danger=[0.9] * 9 + [0.001], none=[0.4] * 30)
    assert fit.after == Thresholds().danger
    assert [each.words for each in fit.errors(fit.after).missed] == ["danger 0.001"]


@pytest.mark.parametrize(
    "text",
    [
        'words,label\n"Yes, book it",book_visit\nHello,none\n',
        "\ufeffMarch calls;\r\n\r\nIntent;Text\r\nBook visit;Yes, book it\r\n;\r\nNONE;Hello\r\n",
        "id\twords\tlabel\n1\tYes, book it\tbook-visit\nid\twords\tlabel\n2\tHello\tnone",
    ],
)
def test_sheets_as_they_are_saved(tmp_path, english, text):
    (path := tmp_path / "examples.csv").write_text(text)
    examples = read_examples(path, ["book_visit"], english)
    assert [each[:2] for each in examples] == [
        ("Yes, book it", {"book_visit"}),
        ("Hello", {"none"}),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "expected a row that names one column words and one label"),
        (b"words,label\n", ":1: expected examples"),
        (b"words,label\nFire!,dangr\n", ":2: unknown label 'dangr': expected danger"),
        (b"words,label\n,none\n", ":2: expected the caller's words"),
        (b"words,label\nYes, please,none\n", ":2: the row has more cells"),
        (b'words,label\n"Hi,none\n', ":2: not valid CSV"),
        (b"words,label\nCaf\xe9,none\n", ":2: expected UTF-8"),
        (b"words,label\nHi,person\n", "rename the intent"),
    ],
)
def test_mistakes_name_their_line(tmp_path, english, data, message):
    (path := tmp_path / "examples.csv").write_bytes(data)
    with pytest.raises(ConfigError, match=message):
        read_examples(path, ["person"], english)


def test_the_command_reports_and_writes(tmp_path):
    (tmp_path / "agent.toml").write_text('greeting = "Hello."')
    (tmp_path / "prompt.md").write_text("You answer the phone.")
    rows = [f"Room {n} is on fire,danger\nIs room {n} free?,none" for n in range(10)]
    (path := tmp_path / "x.csv").write_text("\n".join(["words,label", "Code nine,danger", *rows]))
    command, written = ["fit", str(tmp_path), str(path)], tmp_path / "thresholds.toml"
    output = CliRunner().invoke(app, [*command, "--dry-run"], catch_exceptions=False).output
    assert f"danger, missed:\n  {path}:2: Code nine (danger)" in output
    assert "Too few examples to set intent, intent_ask, distress, person, recording." in output
    assert not written.exists()
    CliRunner().invoke(app, command, catch_exceptions=False)
    assert tomlfile.load(written, Thresholds) == Thresholds()
