"""The report's one file: drawing it from a dossier, and getting the dossier back out."""

import hashlib
import os
import re
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import jinja2
from pydantic import ValidationError

from bridge.errors import ConfigError, StorageError
from bridge.harness.report.dossier import Dossier
from bridge.harness.report.panel import panel
from bridge.harness.report.questions import questions
from bridge.harness.report.scenarios import by_scenario
from bridge.harness.report.transcript import lines

_TEMPLATES = Path(__file__).with_name("templates")
_EMBEDDED = re.compile(rb'<script type="application/json" id="dossier">([^<]*)</script>')


def write_report(dossier: Dossier, path: Path) -> None:
    write_whole(path, _render(dossier))


def read_report(path: Path) -> Dossier:
    try:
        embedded = _EMBEDDED.search(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    if not embedded:
        raise ConfigError(f"{path}: expected a report that turnbridge compare wrote")
    try:
        return Dossier.model_validate_json(embedded[1])
    except ValidationError:
        raise ConfigError(f"{path}: the report is damaged, or is of another version") from None


def write_whole(path: Path, text: str) -> None:
    """The report is the only copy of its calls, so a full disk must leave the old one as it was."""
    partial = path.parent / f".{path.name}.{os.getpid()}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(path.stat().st_mode if path.exists() else 0o666)
        partial.write_text(text, encoding="utf-8")
        partial.replace(path)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def _render(dossier: Dossier) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    return environment.get_template("report.html").render(
        comparison=dossier.comparison,
        scenarios=by_scenario(dossier.comparison),
        panel=panel(dossier),
        questions=questions(),
        lines=lines,
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Without "<", no text can end the element that holds it.
        dossier_json=dossier.model_dump_json().replace("<", r"\u003c"),
    )
