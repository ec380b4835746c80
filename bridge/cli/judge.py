"""`turnbridge judge`: more judges for a comparison that is finished."""

from pathlib import Path
from typing import Annotated

import typer

from bridge.actions.printable import printable
from bridge.cli.options import ConfigFile
from bridge.config import load_config
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.progress import Progress
from bridge.engines.models.pull import pull
from bridge.errors import ConfigError
from bridge.harness.report import exchange
from bridge.harness.report.dossier import Dossier
from bridge.harness.report.page import read_report, write_report, write_whole
from bridge.harness.report.panel import panel
from bridge.harness.report.publishing import add_judges, check_judges

app = typer.Typer(no_args_is_help=True, help="Have the calls in a comparison's report judged.")

Report = Annotated[Path, typer.Argument(help="The HTML file that compare wrote.")]


@app.command()
def add(
    report: Report,
    judges: Annotated[
        list[str], typer.Argument(help="A local model's name or path, or URL#MODEL#KEY_VARIABLE.")
    ],
    config: ConfigFile = None,
) -> None:
    """Ask more judges, and add what they say to the report. No call is made again."""
    dossier, models = read_report(report), load_config(config).models
    check_judges(judges, models)
    added = add_judges(dossier, report, judges, models, lambda line: typer.echo(line, err=True))
    _sum_up(dossier)
    if any(each.failure for each in added):
        raise typer.Exit(1)


@app.command()
def export(
    report: Report,
    pairs: Annotated[Path, typer.Argument(help="The JSON lines file to write.")],
    key: Annotated[Path | None, typer.Option(help="Also write which side is X, here.")] = None,
) -> None:
    """Write each pair's transcripts, blind and in both orders, for a judge elsewhere."""
    dossier = read_report(report)
    files = [path.resolve() for path in (report, pairs, key) if path]
    if len(set(files)) < len(files):
        raise ConfigError("the report, the pairs and the key must be different files")
    write_whole(pairs, exchange.blind_pairs(dossier))
    if key:
        write_whole(key, exchange.key(dossier))
    typer.echo(f"Wrote {len(dossier.comparison.pairs)} pairs, each in both orders, to {pairs}.")


@app.command("import")
def import_verdicts(
    report: Report,
    verdicts: Annotated[list[Path], typer.Argument(help="JSON lines, by a judge or a listener.")],
) -> None:
    """Add verdicts to the report. After any mistake in them, it stays as it was."""
    dossier = read_report(report)
    taken = sum(exchange.take_verdicts(dossier, path) for path in verdicts)
    write_report(dossier, report)
    typer.echo(f"Imported {taken} verdicts into {report}.")
    _sum_up(dossier)


@app.command("pull")
def pull_judge(
    name: Annotated[str, typer.Argument(help="A name that models.llm would take.")],
    config: ConfigFile = None,
) -> None:
    """Fetch a local model to judge with."""
    if not name:
        raise ConfigError("a judge's name is empty")
    choice = ModelChoice(folder=load_config(config).models.folder, llm=name)
    typer.echo(f"ready in {pull(choice, 'llm', Progress(typer.echo))}")


def _sum_up(dossier: Dossier) -> None:
    judges = panel(dossier)
    for tally in judges.tallies:
        score = tally.score()
        wins = f"A {score.counts['A']}, B {score.counts['B']}, p = {score.p:.3g}."
        typer.echo(printable(" ".join([f"{tally.judgement.judge}:", wins, *tally.flags])))
    typer.echo(judges.conclusion)
