import json
from dataclasses import replace

import pytest
from report_samples import QUALITIES, better_call, choosing, comparison, endpoint, tones
from typer.testing import CliRunner

from bridge.cli.judge import app
from bridge.engines.models.choice import ModelChoice
from bridge.harness.report import publish
from bridge.harness.report.dossier import new_dossier
from bridge.harness.report.page import read_report


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "new folder" / "report.html"
    publish(comparison(), path, [], ModelChoice(), lambda _: None)
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def objects(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_exported_pairs_are_blind_and_their_verdicts_join_a_judge_added_later(report, tmp_path):
    pairs, key, verdicts = (tmp_path / name for name in ("pairs", "key", "verdicts"))
    report.chmod(0o600)
    sound = read_report(report).mp3
    assert run("export", report, pairs, "--key", key).exit_code == 0
    assert {tuple(each) for each in objects(pairs)} == {
        ("id", "instructions", "calls", "questions")
    }
    chosen = {each["id"]: better_call(each["calls"]) for each in objects(pairs)}
    assert [each[chosen[each["id"]]] for each in objects(key)] == ["A"] * 12
    verdicts.write_text(
        "\n".join(
            json.dumps({"id": shown, "judge": "far", "scores": dict.fromkeys(QUALITIES, choice)})
            for shown, choice in chosen.items()
        )
    )
    for _ in range(2):
        assert "far: A 6, B 0, p = 0.0312." in run("import", report, verdicts).output
    with endpoint(choosing(better_call)) as (url, _):
        assert "The judges favour A" in run("add", report, f"{url}#near").output
    assert read_report(report).mp3 == sound
    assert report.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": "another"}, "this report has no pair with the id 'another'"),
        ({"scores": {"rhythm": "A"}}, "scores.rhythm: Input should be 'X', 'Y' or 'tie'"),
        ({"scores": {"charm": "X"}}, "expected one of rhythm"),
        ({"judge": " "}, "judge: "),
        ({}, "a second verdict"),
    ],
)
def test_a_mistake_in_verdicts_names_its_line_and_changes_nothing(report, tmp_path, change, cause):
    before = report.read_bytes()
    good = {"id": read_report(report).for_judges[0].id, "judge": "me", "scores": {"rhythm": "X"}}
    verdicts = tmp_path / "verdicts"
    verdicts.write_text(f"{json.dumps(good)}\n\n{json.dumps(good | change)}")
    assert f"{verdicts}:3: {cause}" in str(run("import", report, verdicts).exception)
    assert report.read_bytes() == before


def test_the_wrong_file_is_refused(report, tmp_path):
    assert "must be different files" in str(run("export", report, report).exception)
    assert "expected a report" in str(run("export", __file__, tmp_path / "pairs").exception)
    assert "cannot write" in str(run("export", report, tmp_path).exception)


def test_the_order_and_the_sides_are_drawn_anew_and_any_recording_is_taken():
    compared = comparison(40)
    pairs = tuple(
        replace(pair, a=replace(pair.a, wav=b""), b=replace(pair.b, wav=tones(700, 0.01, 96000)))
        for pair in compared.pairs
    )
    one, other = (new_dossier(replace(compared, pairs=pairs)).for_listeners for _ in range(2))
    assert sorted(each.pair for each in one) == list(range(40))
    assert [each.pair for each in one] != [each.pair for each in other]
    assert [each.x for each in one].count("A") == 20
