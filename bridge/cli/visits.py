"""`turnbridge visits`"""

import json
import time
from typing import Annotated, Any

import typer

from bridge.actions import diary
from bridge.actions.printable import printable
from bridge.cli.options import ConfigFile
from bridge.config import load_config


def visits(
    as_json: Annotated[bool, typer.Option("--json", help="An object a line.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Past and cancelled ones too.")] = False,
    config: ConfigFile = None,
) -> None:
    """List the coming visits that callers have booked, earliest first."""
    folder = load_config(config).data_folder
    rows = diary.listed(folder, coming_at=None if everything else time.time())
    for row in rows:
        visit = dict(row, details=json.loads(row["details"]), cancelled=bool(row["cancelled"]))
        typer.echo(json.dumps(visit) if as_json else _line(visit))
    if not rows:
        which = "visits" if everything else "coming visits"
        typer.echo(f"There are no {which} in {folder / diary.FILE_NAME}.", err=True)


def _line(visit: dict[str, Any]) -> str:
    cells = [
        f"{visit['day']} {visit['time']}",
        "CANCELLED" if visit["cancelled"] else "",
        *(visit[key] for key in ("agent", "reference", "phone", "name")),
        *(f"{name}: {value}" for name, value in visit["details"].items() if value is not None),
    ]
    return "  ".join(printable(cell) for cell in cells if cell)
