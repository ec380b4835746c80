import socket
from contextlib import closing
from itertools import count

import pytest
from llama_cpp import Llama
from report_samples import QUALITIES, better_call, choosing, comparison, completion, endpoint

from bridge.engines.models.choice import ModelChoice
from bridge.errors import ConfigError
from bridge.harness.report import check_judges, local_judge, publish
from bridge.harness.report.endpoint_judge import scores_in
from bridge.harness.report.local_judge import choice_from
from bridge.harness.report.page import read_report
from bridge.harness.report.panel import panel
from bridge.harness.report.tally import same_model

FAIR = choosing(better_call)
BY_MODEL = {
    "fair": FAIR,
    "sound": FAIR,
    "writer:2b": FAIR,
    "contrary": choosing(lambda prompt: "Y" if better_call(prompt) == "X" else "X"),
    "first": choosing(lambda _: "X"),
    "second": choosing(lambda _: "Y"),
    "even": choosing(lambda _: "tie"),
    "poet": lambda _: completion("Both calls are lovely."),
}


@pytest.fixture
def judged(tmp_path):
    def run(judges, compared=None):
        out = tmp_path / "report.html"
        publish(compared or comparison(), out, judges, ModelChoice(), lambda _: None)
        return panel(read_report(out))

    return run


@pytest.fixture
def served():
    with endpoint(lambda body: BY_MODEL[body["model"]](body)) as (url, requests):
        yield lambda *models: [f"{url}#{model}" for model in models], requests


def test_two_sound_judges_decide_and_flagged_ones_do_not_count(judged, served):
    named, _ = served
    result = judged(named("fair", "sound", "first", "second", "writer:2b", "poet"))
    fair, _, first, second, own, poet = result.tallies
    assert result.conclusion.startswith("The judges favour A: 2 of the 2 unflagged")
    assert (fair.flags, fair.score().counts, fair.score("closing").p) == ([], {"A": 6}, 1 / 32)
    assert (first.score().counts, first.score().p) == ({"flip": 6}, 1)
    assert first.flags == [
        "Follows the position: it chose the call shown first in 72 of 72 choices."
    ]
    assert "shown second" in second.flags[0]
    assert own.flags == ["Also writes the replies of A, and may favour its own wording."]
    assert poet.flags == ["Gave no usable answer to 72 of 72 questions."]
    with_fair = [(two.by_quality.agreed, two.by_quality.total) for two in result.agreements[:5]]
    assert with_fair == [(36, 36), (0, 36), (0, 36), (36, 36), (0, 0)]


@pytest.mark.parametrize(
    ("models", "pairs", "conclusion"),
    [
        (["fair", "even"], 6, "only one judge favours A"),
        (["fair", "contrary"], 6, "some unflagged judges favour A and others B"),
        (["fair", "sound"], 5, "no unflagged judge favours a side beyond chance"),
        (["first"], 1, "every judge is flagged"),
    ],
)
def test_what_is_no_conclusion(judged, served, models, pairs, conclusion):
    named, _ = served
    assert conclusion in judged(named(*models), comparison(pairs)).conclusion


def test_a_judge_sees_both_orders_and_nothing_of_the_sides(judged, served):
    named, requests = served
    judged(named("fair"), comparison(1))
    prompts = [body["messages"][0]["content"] for _, _, body in requests]
    assert sorted(map(better_call, prompts)) == ["X", "Y"]
    assert "4.0 Agent (after 3.0 s of silence): I understand." in prompts[0]
    for telltale in ("new.toml", "old.toml", "Writer", "never said nine"):
        assert telltale not in "".join(prompts)


def test_a_judge_that_dies_keeps_its_pairs_and_the_next_is_still_asked(judged, served):
    named, _ = served
    asked = count()
    with endpoint(lambda body: FAIR(body) if next(asked) < 5 else (503, "busy")) as (url, _):
        dead, fair = judged([f"{url}#dying", *named("fair")], comparison(3)).tallies
    assert (dead.flags, dead.score().counts) == (["Failed: it answered 503: busy"], {"A": 2})
    assert fair.score().counts == {"A": 3}


def test_an_interrupted_judge_leaves_the_report(tmp_path, served):
    def interrupt(line):
        if "pair 2" in line:
            raise KeyboardInterrupt

    named, _ = served
    with pytest.raises(KeyboardInterrupt):
        publish(comparison(), tmp_path / "r.html", named("fair"), ModelChoice(), interrupt)
    (fair,) = panel(read_report(tmp_path / "r.html")).tallies
    assert (fair.flags, fair.score().counts) == (["Failed: it was interrupted"], {"A": 2})


def test_a_rate_limit_and_a_refused_temperature_are_got_past(judged):
    asked = count()

    def fussy(body):
        if next(asked) == 0:
            return 429, "slow down"
        return (400, "no temperature") if "temperature" in body else FAIR(body)

    with endpoint(fussy) as (url, _):
        (tally,) = judged([f"{url}#fussy"], comparison(1)).tallies
    assert (tally.flags, tally.score().counts) == ([], {"A": 1})


def test_only_a_named_key_is_sent_and_a_refusal_does_not_repeat_it(judged, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", "made-up-key")
    with endpoint(lambda _: (401, "wrong key made-up-key")) as (url, requests):
        result = judged([f"{url}#one#JUDGE_KEY", f"{url}/#two"], comparison(1))
    assert [request[:2] for request in requests] == [
        ("/v1/chat/completions", "Bearer made-up-key"),
        ("/v1/chat/completions", None),
    ]
    assert result.tallies[0].flags == ["Failed: it answered 401: wrong key [key]"]


def test_check_names_the_cause(tmp_path, served):
    named, _ = served
    (tmp_path / "broken.gguf").write_text("no model")
    with endpoint(lambda _: (200, "<html>")) as (website, _), socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for judges, cause in [
            ([website], "expected a judge such as"),
            ([website.replace("//", "//me:word@") + "#m"], "no password"),
            ([f"{website}#m#NO_SUCH_JUDGE_KEY"], "variable is unset"),
            ([f"{website}#m"], "expected a chat completion, got: <html>"),
            ([f"http://127.0.0.1:{deaf.getsockname()[1]}#m"], "cannot connect"),
            (named("fair", "fair"), "is named twice"),
            (["acme/absent"], "is missing; run: turnbridge judge pull acme/absent"),
            ([str(tmp_path / "broken.gguf")], "cannot load"),
            ([""], "name is empty"),
        ]:
            with pytest.raises(ConfigError, match=cause):
                check_judges(judges, ModelChoice(folder=tmp_path))


def test_scores_are_found_among_a_models_other_words():
    reply = """Maybe {"rhythm": "Y"}. ```json
    {"Rhythm": "call x", "listening": "Tie", "closing": ["X"], "repetition": "y"}``` {done}"""
    expected = {"rhythm": "X", "listening": "tie", "repetition": "Y"}
    assert scores_in(reply) == dict.fromkeys(QUALITIES) | expected


def test_a_first_tokens_chances_make_a_choice():
    chances = [(0.7, 0.2), (0.2, 0.7), (0.46, 0.44), (0.2, 0.01), (float("nan"), 0)]
    assert [choice_from(*each) for each in chances] == ["X", "Y", "tie", None, None]


@pytest.mark.parametrize(
    ("name", "same"),
    [
        ("bartowski/SmolLM2-1.7B-Instruct-GGUF:SmolLM2-1.7B-Instruct-Q4_K_M.gguf", True),
        ("/models/llm/HuggingFaceTB--SmolLM2-1.7B-Instruct/model.gguf", True),
        ("smollm2:1.7b", True),
        ("HuggingFaceTB/SmolLM2-360M-Instruct", False),
        ("", False),
    ],
)
def test_a_model_is_known_under_its_other_names(name, same):
    assert same_model(name, "HuggingFaceTB/SmolLM2-1.7B-Instruct") is same


def test_the_real_model_reads_the_calls_once_and_skips_what_it_cannot_hold(monkeypatch):
    monkeypatch.setattr(local_judge, "_USUAL_CONTEXT", 120)  # so that it has to grow
    read, evaluate = [], Llama.eval
    monkeypatch.setattr(Llama, "eval", lambda llm, new: (read.append(len(new)), evaluate(llm, new)))
    calls = "Call X:\n0.5 Agent: Hello.\n\nCall Y:\n9.0 Agent: What?"
    with closing(local_judge.LocalJudge(ModelChoice().llm, ModelChoice())) as judge:
        scores = judge.score(calls)
        assert judge.score("1" * 9000) == dict.fromkeys(QUALITIES)
    assert tuple(scores) == QUALITIES
    assert set(scores.values()) <= {"X", "Y", "tie"}
    assert len(read) == 6
    assert max(read[1:]) < 40 < 120 < read[0]
