"""`turnbridge bench turns`"""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from bridge.agent_folder import load_agent
from bridge.cli.options import ConfigFile
from bridge.cli.tables import print_plot, print_table
from bridge.config import load_config
from bridge.harness import turntaking
from bridge.harness.corpus import RATE, Pause, read_pauses
from bridge.harness.smartturn import SmartTurn
from bridge.harness.turntaking import Score

_MARKS = {"fixed_timer": "-", "smart_turn": "s", "turnbridge": "o"}


def turns(
    corpus: Annotated[Path, typer.Option(help="A folder with speech.tsv, pauses.tsv and clips.")],
    smart_turn: Annotated[
        Path | None, typer.Option(help="Smart Turn's ONNX file, to draw its curve too.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One object, with the curves.")] = False,
    config: ConfigFile = None,
) -> None:
    """Score the default agent's turn-taking on recorded pauses, through the code that calls use."""
    from bridge.harness.replay import Replay  # Whisper is slow to import

    settings, pauses = load_config(config), read_pauses(corpus)
    agent = load_agent(settings.default_agent, settings.agent_folders[settings.default_agent])
    rival = SmartTurn(smart_turn) if smart_turn else None
    replay = Replay(settings, agent, threads=2)
    judged, rivals = [], []
    with typer.progressbar(pauses, label="Listening", file=sys.stderr) as each_pause:
        for pause in each_pause:
            audio = pause.audio()
            moment = replay.moment(audio, pause.question.expected)
            judged.append(turntaking.judge(agent, moment, pause.question))
            rivals += [rival.probability(audio, RATE)] if rival else []
    are_ends = [pause.is_end for pause in pauses]
    curves = {"fixed_timer": turntaking.timer_curve(are_ends)}
    if rival:
        curves["smart_turn"] = turntaking.threshold_curve(rivals, are_ends)
    curves["turnbridge"] = turntaking.own_curve(agent, judged, are_ends)
    waits = [turntaking.wait_of(agent, each) for each in judged]
    overall, by_kind = turntaking.score(waits, are_ends), _by_kind(pauses, waits)
    if as_json:
        kinds = {kind: each._asdict() for kind, each in by_kind.items()}
        points = {name: [each._asdict() for each in curve] for name, curve in curves.items()}
        typer.echo(json.dumps(overall._asdict() | {"by_kind": kinds, "curves": points}))
    else:
        _show(by_kind | {"all": overall}, curves)


def _by_kind(pauses: Sequence[Pause], waits: Sequence[float]) -> dict[str, Score]:
    return {
        kind: turntaking.score(
            [wait for pause, wait in zip(pauses, waits, strict=True) if pause.kind == kind],
            [pause.is_end for pause in pauses if pause.kind == kind],
        )
        for kind in sorted({pause.kind for pause in pauses})
    }


def _show(scores: Mapping[str, Score], curves: Mapping[str, Sequence[Score]]) -> None:
    heading = ("kind", "holds", "ends", "cut in", "cut in at 2 s", "mean wait ms", "median")
    rows = [
        (
            kind,
            holds,
            ends,
            *(rate if rate is None else f"{rate:.1%}" for rate in (at_1, at_2)),
            *ms,
        )
        for kind, (holds, ends, at_1, at_2, *ms) in scores.items()
    ]
    print_table([heading, *rows])
    typer.echo("\nHolds of 1 s cut in on, against the mean wait at ends in ms\n")
    drawn = {_MARKS[name]: curve for name, curve in curves.items()} | {"@": [scores["all"]]}
    points = {
        mark: [(each.mean_wait_ms or 0, each.cutoff_rate or 0) for each in curve]
        for mark, curve in drawn.items()
    }
    print_plot(points, 250, 1000)
    rival = "s Smart Turn" if "smart_turn" in curves else "(add Smart Turn with --smart-turn FILE)"
    typer.echo(f"\n@ this agent   o its model, made bolder or warier   - a fixed timer   {rival}")
