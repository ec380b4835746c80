"""`turnbridge messages`: what callers have left, and whether it has reached anyone."""

import asyncio
import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bridge.audio.pcm import silence
from bridge.cli.options import ConfigFile
from bridge.config import load_config
from bridge.errors import ConfigError, StorageError
from bridge.records.delivery import routing
from bridge.records.delivery.parcel import DeliveryError, Parcel
from bridge.records.memo import Memo, MemoKind
from bridge.records.record import Destination, Origin, Record, to_wav
from bridge.records.store import Store
from bridge.records.wording import details, headline, plain

app = typer.Typer(no_args_is_help=True, help="See what callers have left, and test its delivery.")

MemoId = Annotated[int, typer.Argument(metavar="ID", min=1, max=2**63 - 1, help="From the list.")]


@app.command("list")
def list_messages(
    as_json: Annotated[bool, typer.Option("--json", help="An object a line.")] = False,
    limit: Annotated[int, typer.Option(min=0, max=10**9, help="The latest N; 0 for all.")] = 50,
    undelivered: Annotated[bool, typer.Option("--undelivered", help="Only those.")] = False,
    config: ConfigFile = None,
) -> None:
    """List messages, call-back requests and urgent alerts, oldest first."""
    with Store(load_config(config).data_folder) as store:
        total = store.count(undelivered=undelivered)
        for record in store.records(limit, undelivered=undelivered):
            if as_json:
                deliveries = [asdict(each) for each in record.deliveries]
                print(json.dumps({"id": record.id} | record.as_json() | {"deliveries": deliveries}))
            else:
                when = f"{record.at.astimezone():%Y-%m-%d %H:%M}"
                print(f"{record.id}  {when}  {headline(record)}\n{_progress(record)}")
    if not total:
        typer.echo(f"There are none in {store.path}.", err=True)
    elif 0 < limit < total:
        typer.echo(f"These are the latest {limit} of {total:,}; --limit 0 lists all.", err=True)


@app.command()
def show(
    memo_id: MemoId,
    audio: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the recording there, as WAV.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Print one in full."""
    with Store(load_config(config).data_folder) as store:
        record, wav = store.record(memo_id), store.wav(memo_id)
    if not record:
        raise _missing(store, memo_id)
    typer.echo(f"{headline(record)}\n\n{details(record)}\n\nDelivery:\n{_progress(record)}")
    if audio:
        if not wav:
            raise StorageError(f"message {memo_id} has no recording")
        try:
            audio.touch(0o600)
            audio.write_bytes(wav)
        except OSError as error:
            raise StorageError(f"cannot write {audio}: {error.strerror}") from None


@app.command()
def delete(memo_id: MemoId, config: ConfigFile = None) -> None:
    """Remove one and its recording. If it has not been sent, it never will be."""
    with Store(load_config(config).data_folder) as store:
        if not store.delete(memo_id):
            raise _missing(store, memo_id)
    typer.echo(f"Deleted message {memo_id}.")


@app.command("test")
def send_test(config: ConfigFile = None) -> None:
    """Send a test message through each configured channel. It is not stored."""
    settings = load_config(config)
    if not settings.delivers:
        raise ConfigError("expected [mail] or [webhook] in the configuration file")
    values = {"name": "Turnbridge test", "message": "Delivery works. The recording is silent."}
    record = Record(Memo(1, MemoKind.MESSAGE, values=values), Origin("test", "test", "", ""))
    parcel = Parcel(record, to_wav(silence(1, 8000), 8000))
    failed = False
    for channel in routing.channels(settings):
        try:
            asyncio.run(routing.send(parcel, channel, settings))
            typer.echo(f"{channel}: sent")
        except DeliveryError as error:
            typer.echo(f"{channel}: failed: {error.in_full}")
            failed = True
    raise typer.Exit(int(failed))


def _missing(store: Store, memo_id: int) -> StorageError:
    return StorageError(f"there is no message {memo_id} in {store.path}")


def _progress(record: Record) -> str:
    lines = [
        f"{Destination(each.channel, each.recipient)}: {each.state}"
        + (f"; failure {each.failures}: {each.error}" if each.error else "")
        for each in record.deliveries
    ]
    return "\n".join(f"    {plain(line)}" for line in lines or ["not sent"])
