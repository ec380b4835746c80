"""`turnbridge init`"""

import json
import re
import shutil
from pathlib import Path
from typing import Annotated

import typer

from bridge import shipped
from bridge.errors import ConfigError

_SHIPPED = sorted(path.name for path in shipped.AGENTS.iterdir())


def init(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    start: Annotated[
        str, typer.Option("--from", help=f"One of {', '.join(_SHIPPED)}.")
    ] = "receptionist",
) -> None:
    """Start a new agent as a copy of a shipped one."""
    if start not in _SHIPPED:
        raise ConfigError(f"--from: expected one of {', '.join(_SHIPPED)}, got {start!r}")
    try:
        if folder.exists() and any(folder.iterdir()):
            raise ConfigError(f"{folder} is not empty: name a new folder")
        # Without their modes, as an installed copy may be read-only.
        for path in sorted((shipped.AGENTS / start).rglob("*")):
            if path.is_file():
                copy = folder / path.relative_to(shipped.AGENTS / start)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
    except OSError as error:
        raise ConfigError(f"{error.filename}: {error.strerror}") from None
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", folder.resolve().name)[:64]
    files = ", ".join(sorted(path.name for path in folder.iterdir()))
    path_in_toml = json.dumps(str(folder.resolve()), ensure_ascii=False)
    typer.echo(
        f"Made {folder}: {files}.\n"
        "Edit those, and put this in a file such as turnbridge.toml. The fallback takes over.\n\n"
        f'    default_agent = "{name}"\n\n'
        f"    [agents]\n    {name} = {path_in_toml}\n\n"
        f'    [routes.{name}]\n    fallback = "100"\n\n'
        "Then run each of these, with --config turnbridge.toml after it:\n"
    )
    for command in ("check", "chat", "dialplan asterisk", "serve"):
        typer.echo(f"    turnbridge {command}")
