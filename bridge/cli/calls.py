"""`turnbridge calls`: the record of each call."""

import io
import json
from datetime import datetime
from pathlib import Path
from typing import Annotated

import soundfile
import typer

from bridge.cli.options import ConfigFile, chosen_agent
from bridge.cli.tables import print_table
from bridge.config import load_config
from bridge.errors import StorageError
from bridge.records.calls import bundle, drawing
from bridge.records.calls import replay as replaying
from bridge.records.calls.archive import Archive
from bridge.records.calls.files import Files
from bridge.records.calls.recording import CALLER
from bridge.records.calls.steps import Json
from bridge.records.wording import plain

app = typer.Typer(no_args_is_help=True, help="See what happened in a call, and why.")

CallId = Annotated[
    str, typer.Argument(metavar="ID", help="The start of a record's or a call's id, or `last`.")
]
Source = Annotated[
    str, typer.Argument(metavar="ID", help="The start of an id, `last`, or a .json.gz file.")
]
_STEPS_OF_CONTEXT = 5
_LONGEST_LINE = 300


@app.command("list")
def list_calls(
    as_json: Annotated[bool, typer.Option("--json", help="An object a line.")] = False,
    limit: Annotated[int, typer.Option(min=0, max=10**9, help="The latest N; 0 for all.")] = 50,
    config: ConfigFile = None,
) -> None:
    """List calls, oldest first."""
    with Archive(load_config(config).data_folder) as archive:
        summaries = archive.summaries(limit)
    if not summaries:
        typer.echo(f"There are none in {archive.folder}.", err=True)
    elif as_json:
        typer.echo("\n".join(map(json.dumps, summaries)))
    else:
        heads = ("id", "began", "agent", "caller", "s", "turns", "gap ms", "longest", "outcome")
        print_table([heads, *map(_row, summaries)])


@app.command()
def show(call: Source, config: ConfigFile = None) -> None:
    """Draw a call: who spoke when, each decision, and where each reply's time went."""
    typer.echo("\n".join(drawing.drawn(_record(call, config))))


@app.command()
def replay(
    call: Source,
    config: ConfigFile = None,
    agent: Annotated[
        str | None,
        typer.Option(help="An agent's name or its folder.", show_default="the one that answered"),
    ] = None,
    data_folder: Annotated[
        Path | None, typer.Option(help="Where the record is, if that configuration names another.")
    ] = None,
) -> None:
    """Feed a call's events through the core, and show where it would first do otherwise."""
    record = _record(call, config, data_folder)
    result = replaying.replay(record, chosen_agent(agent or record["agent"], load_config(config)))
    steps, masked_from = record["steps"], result.masked_from
    if not (difference := result.difference):
        typer.echo(f"The same commands, for all {len(steps):,} events.")
        if masked_from is not None:
            typer.echo(f"From {masked_from:.2f} s on, what is masked could not be compared.")
        return
    number = difference.number
    typer.echo(f"It first differs at {difference.at:.2f} s, event {number + 1} of {len(steps):,}.")
    for step in steps[max(0, number - _STEPS_OF_CONTEXT) : number + 1]:
        if step["at"] <= difference.at:
            typer.echo(f"{step['at']:8.2f}  {_line(step['event'])}")
        for command in step.get("commands", ()) if step is not steps[number] else ():
            typer.echo(f"{'':12}-> {_line(command)}")
    for title, commands in (("recorded", difference.recorded), ("replayed", difference.replayed)):
        for line in list(map(_line, commands)) or ["nothing"]:
            typer.echo(f"{title}:   -> {line}")
    if masked_from is not None:
        typer.echo(f"The record is masked from {masked_from:.2f} s on, which may be the cause.")
    raise typer.Exit(1)


@app.command()
def export(
    call: CallId,
    json_file: Annotated[Path | None, typer.Option("--json", help="Save the record there.")] = None,
    wav: Annotated[Path | None, typer.Option(help="Save the stereo recording there.")] = None,
    caller_wav: Annotated[
        Path | None, typer.Option(help="Save the caller's side there, for a scenario to play.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Save a record or its recording. With no option, print the record."""
    with Archive(load_config(config).data_folder) as archive:
        files = archive.find(call)
        text = json.dumps(archive.record(files), indent=1)
    if wav:
        _save(wav, _recording(files, slice(None)))
    if caller_wav:
        _save(caller_wav, _recording(files, CALLER))
    if json_file:
        _save(json_file, text.encode())
    elif not (wav or caller_wav):
        typer.echo(text)


@app.command()
def delete(call: CallId, config: ConfigFile = None) -> None:
    """Remove a record and its recording. Copies that have been sent elsewhere stay there."""
    with Archive(load_config(config).data_folder) as archive:
        archive.delete(files := archive.find(call))
    typer.echo(f"Deleted record {files.id}.")


def _record(call: str, config: Path | None, folder: Path | None = None) -> Json:
    if call.endswith(".gz"):
        return bundle.read(Path(call))
    with Archive(folder or load_config(config).data_folder) as archive:
        return archive.record(archive.find(call))


def _row(summary: Json) -> tuple[object, ...]:
    began = f"{datetime.fromisoformat(summary['began']).astimezone():%Y-%m-%d %H:%M}"
    who = (summary["agent"], drawing.who_called(summary)[:30])
    figures = (summary[key] for key in ("turns", "median_gap_ms", "longest_gap_ms", "outcome"))
    return summary["id"][:8], began, *who, round(summary["seconds"]), *figures


def _line(item: Json) -> str:
    item = item | ({"transcript": item["transcript"]["text"]} if "transcript" in item else {})
    fields = (f"{key}={value!r}" for key, value in item.items() if key not in ("type", "encoder"))
    return plain(" ".join([item["type"], *fields]))[:_LONGEST_LINE]


def _recording(files: Files, channels: int | slice) -> bytes:
    try:
        samples, rate = soundfile.read(files.recording, dtype="int16")
    except soundfile.LibsndfileError:
        raise StorageError(f"record {files.id} has no recording; see records.audio") from None
    soundfile.write(wav := io.BytesIO(), samples[:, channels], rate, format="WAV")
    return wav.getvalue()


def _save(path: Path, content: bytes) -> None:
    try:
        path.touch(0o600)
        path.write_bytes(content)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
