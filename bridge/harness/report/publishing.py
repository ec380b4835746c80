"""From a comparison and the names of judges to a report on disk."""

from collections.abc import Callable, Sequence
from pathlib import Path

from bridge.engines.models.choice import ModelChoice
from bridge.errors import ConfigError, TurnbridgeError
from bridge.harness.heard import Comparison
from bridge.harness.report.dossier import Dossier, Judgement, new_dossier
from bridge.harness.report.judging import ask, named_judge
from bridge.harness.report.page import write_report


def check_judges(judges: Sequence[str], models: ModelChoice) -> None:
    """Before any call is made. An endpoint is sent one line, which holds nothing of any call."""
    seen = set()
    for judge in [named_judge(name, models) for name in judges]:
        name = judge.blank_judgement().judge
        if name in seen:
            raise ConfigError(f"judge {name} is named twice")
        seen.add(name)
        try:
            judge.check()
        except TurnbridgeError as error:
            raise ConfigError(f"judge {name}: {error}") from None


def publish(
    comparison: Comparison,
    out: Path,
    judges: Sequence[str],
    models: ModelChoice,
    progress: Callable[[str], None],
) -> None:
    """`out` is the HTML file. It is written before any judge is asked, and again after each."""
    progress(f"compressing {2 * len(comparison.pairs)} recordings")
    dossier = new_dossier(comparison)
    write_report(dossier, out)
    add_judges(dossier, out, judges, models, progress)


def add_judges(
    dossier: Dossier,
    out: Path,
    judges: Sequence[str],
    models: ModelChoice,
    progress: Callable[[str], None],
) -> list[Judgement]:
    added = []
    for name in judges:
        try:
            added.append(ask(named_judge(name, models), dossier, progress))
        finally:
            write_report(dossier, out)
    return added
