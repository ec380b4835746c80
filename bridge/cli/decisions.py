"""`turnbridge decisions`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from bridge import logs
from bridge.agent import Agent
from bridge.cli.options import ConfigFile, chosen_agent
from bridge.cli.tables import print_table
from bridge.config import Config, load_config
from bridge.decisions.examples import Example, read_examples
from bridge.decisions.fitting import FEWEST_EXAMPLES, Fit, fit_thresholds
from bridge.decisions.result import Decisions
from bridge.engines.models.store import locate_weights
from bridge.errors import StorageError

app = typer.Typer(no_args_is_help=True)


@app.callback()
def decisions() -> None:
    """Tune what an agent takes for an intent, an emergency or a request for a person."""


@app.command()
def fit(
    agent: Annotated[str, typer.Argument(help="An agent's name or its folder.")],
    examples: Annotated[Path, typer.Argument(help="A CSV file with the columns words and label.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Write nothing.")] = False,
    config: ConfigFile = None,
) -> None:
    """Set an agent's thresholds from labelled examples, and report both kinds of error."""
    logs.configure(verbose=False)
    settings = load_config(config)
    chosen = chosen_agent(agent, settings)
    labelled = read_examples(examples, chosen.flow.intents, chosen.language)
    fits = fit_thresholds(_decided(labelled, chosen, settings), chosen.thresholds)
    _report(fits, examples)
    if not any(each.has_enough for each in fits):
        typer.echo("\nNothing was written: no threshold has enough examples.")
    elif dry_run:
        typer.echo("\nNothing was written, as this is a dry run.")
    else:
        path = settings.agent_folders.get(agent, Path(agent)) / "thresholds.toml"
        _write(chosen.thresholds.model_dump() | {fit.name: fit.after for fit in fits}, path)
        typer.echo(f"\nWrote {path}. Restart the server to use it.")


def _decided(
    examples: Sequence[Example], agent: Agent, config: Config
) -> list[tuple[Example, Decisions]]:
    # Every command imports this module, and the server's own process must load no model library.
    from bridge.decisions.model import DecisionModel
    from bridge.engines.embedder import Embedder
    from bridge.knowledge.index import Index

    embedder = Embedder(locate_weights(config.models, "embedder"))
    model = DecisionModel.of(agent, Index(agent.passages, agent.language, embedder), embedder)
    return [(each, model.decide(each.words)) for each in examples]


def _report(fits: Sequence[Fit], path: Path) -> None:
    rows = [("", "yes", "no", "threshold", "missed", "falsely accepted")]
    for each in fits:
        counts = zip(each.errors(each.before), each.errors(each.after), strict=True)
        missed, accepted = (f"{len(before)} -> {len(after)}" for before, after in counts)
        yes, no = map(str, each.sides)
        rows.append((each.name, yes, no, f"{each.before} -> {each.after}", missed, accepted))
    print_table(rows)
    if too_few := ", ".join(each.name for each in fits if not each.has_enough):
        typer.echo(f"\nToo few examples to set {too_few}.")
        typer.echo(f"Each needs {FEWEST_EXAMPLES} under yes and {FEWEST_EXAMPLES} under no.")
    for each in fits:
        missed_ones, accepted_ones = each.errors(each.after)
        for kind, wrong in (("missed", missed_ones), ("falsely accepted", accepted_ones)):
            if wrong:
                typer.echo(f"\n{each.name}, {kind}:")
            for example in wrong:
                labels = ", ".join(sorted(example.labels))
                typer.echo(f"  {path}{example.where}: {example.words} ({labels})")
        if each.name == "danger" and missed_ones:
            typer.echo("Add each missed emergency to the agent's danger examples.")


def _write(thresholds: Mapping[str, float], path: Path) -> None:
    lines = [
        "# Written by turnbridge decisions fit.",
        *(f"{name} = {bar}" for name, bar in thresholds.items()),
    ]
    unfinished = path.with_suffix(".new")
    try:
        unfinished.write_text("\n".join(lines) + "\n")
        unfinished.replace(path)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
