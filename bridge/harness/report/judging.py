"""Putting every pair before a judge, in both orders."""

import time
from collections.abc import Callable
from contextlib import closing
from typing import Protocol

from bridge.engines.models.choice import ModelChoice
from bridge.errors import ConfigError, TurnbridgeError
from bridge.harness.report.dossier import Dossier, Judgement, Scores, Showing, Verdict
from bridge.harness.report.transcript import blind_text


class Judge(Protocol):
    def blank_judgement(self) -> Judgement: ...
    def check(self) -> None: ...
    def score(self, calls: str) -> Scores: ...
    def close(self) -> None: ...


def named_judge(name: str, models: ModelChoice) -> Judge:
    # Imported late: every command would otherwise wait for their libraries.
    from bridge.harness.report.endpoint_judge import EndpointJudge
    from bridge.harness.report.local_judge import LocalJudge

    if not name.strip():
        raise ConfigError("a judge's name is empty")
    if "://" in name:
        return EndpointJudge(name)
    return LocalJudge(name, models)


def ask(judge: Judge, dossier: Dossier, progress: Callable[[str], None]) -> Judgement:
    """The dossier gains each pair as it is judged, so a failure keeps what came before."""
    judgement = judge.blank_judgement()
    dossier.judgements[judgement.judge] = judgement
    by_pair: dict[int, list[Showing]] = {}
    for showing in dossier.for_judges:
        by_pair.setdefault(showing.pair, []).append(showing)
    began = time.monotonic()
    try:
        with closing(judge):
            for done, orders in enumerate(by_pair.values(), 1):
                judgement.verdicts |= {
                    each.id: Verdict(scores=judge.score(blind_text(dossier.comparison, each)))
                    for each in orders
                }
                judgement.seconds = time.monotonic() - began
                left = judgement.seconds / done * (len(by_pair) - done)
                progress(f"{judgement.judge}: pair {done} of {len(by_pair)}, {left:.0f} s to go")
    except KeyboardInterrupt:
        judgement.failure = "it was interrupted"
        raise
    except Exception as error:  # noqa: BLE001 - whatever a model does, the others are still heard
        judgement.failure = str(error) if isinstance(error, TurnbridgeError) else repr(error)
        progress(f"{judgement.judge} failed: {judgement.failure}")
    return judgement
