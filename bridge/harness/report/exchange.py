"""Pairs out and verdicts in, as JSON lines, for judges that are not asked from here."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from bridge.errors import ConfigError
from bridge.harness.report.dossier import Choice, Dossier, Judgement, Verdict
from bridge.harness.report.questions import OVERALL, questions
from bridge.harness.report.transcript import blind_text
from bridge.tomlfile import read_text


class _Line(BaseModel):
    id: str
    judge: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    scores: dict[str, Choice] = Field(min_length=1)
    blind: bool = True
    note: str = ""


def blind_pairs(dossier: Dossier) -> str:
    asked = questions()
    return _json_lines(
        {
            "id": showing.id,
            "instructions": asked.role,
            "calls": blind_text(dossier.comparison, showing),
            "questions": asked.qualities,
        }
        for showing in dossier.for_judges
    )


def key(dossier: Dossier) -> str:
    pairs = dossier.comparison.pairs
    return _json_lines(
        {
            "id": showing.id,
            "scenario": pairs[showing.pair].scenario,
            "repeat": pairs[showing.pair].repeat,
            "X": showing.x,
            "Y": showing.y,
        }
        for showing in dossier.for_judges
    )


def take_verdicts(dossier: Dossier, path: Path) -> int:
    """Returns how many. A verdict replaces what its judge said before under the same id."""
    showings, seen = dossier.showings, set()
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        where = f"{path}:{number}"
        line = _parse(text, where)
        if line.id not in showings:
            raise ConfigError(f"{where}: this report has no pair with the id {line.id!r}")
        if (line.judge, line.id) in seen:
            raise ConfigError(f"{where}: a second verdict of {line.judge!r} on {line.id!r}")
        seen.add((line.judge, line.id))
        blank = Judgement(judge=line.judge, kind="imported", model=line.judge)
        judgement = dossier.judgements.setdefault(line.judge, blank)
        if judgement.kind != "imported":
            raise ConfigError(f"{where}: {line.judge!r} has judged already; give another name")
        judgement.verdicts[line.id] = Verdict.model_validate(line.model_dump())
    if not seen:
        raise ConfigError(f"{path}: it holds no verdicts")
    return len(seen)


def _parse(text: str, where: str) -> _Line:
    try:
        line = _Line.model_validate_json(text)
    except ValidationError as error:
        mistake = error.errors()[0]
        field = ".".join(map(str, mistake["loc"]))
        raise ConfigError(": ".join(filter(None, (where, field, mistake["msg"])))) from None
    known = [*questions().qualities, OVERALL]
    for quality in line.scores:
        if quality not in known:
            raise ConfigError(f"{where}: expected one of {', '.join(known)}, got {quality!r}")
    return line


def _json_lines(objects: Iterable[object]) -> str:
    return "".join(json.dumps(each) + "\n" for each in objects)
