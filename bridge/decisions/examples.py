"""An admin's labelled turns, from a sheet with a column of words and one of labels."""

import difflib
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from bridge import tomlfile
from bridge.decisions.pack import DecisionWords
from bridge.decisions.result import YES_OR_NO
from bridge.errors import ConfigError, DocumentError
from bridge.knowledge.formats.spreadsheet import rows_of
from bridge.knowledge.formats.tables import Row
from bridge.language import Language, plain

NONE = "none"
_MOST_MISTAKES_SHOWN = 10


class Example(NamedTuple):
    words: str
    labels: frozenset[str]  # several, if the same words are on several rows
    where: str  # what follows the file's name, such as ":12"


def read_examples(path: Path, intents: Collection[str], language: Language) -> list[Example]:
    try:
        rows = [row for row in rows_of(tomlfile.read_text(path).encode()) if any(row.cells)]
    except DocumentError as error:
        raise ConfigError(f"{path}{error.where}: {error}") from None
    header = next((row for row in rows if _columns(row, language.decisions)), None)
    if not (header and (columns := _columns(header, language.decisions))):
        raise ConfigError(f"{path}: expected a row that names one column words and one label")
    labels = [NONE, *YES_OR_NO, *intents]
    examples: dict[str, Example] = {}
    mistakes = []
    for row in rows[rows.index(header) + 1 :]:
        if row.cells == header.cells:
            continue
        words, label = (" ".join("".join(row.cells[at : at + 1]).split()) for at in columns)
        label = re.sub(r"[ -]", "_", label.lower())
        if any(row.cells[len(header.cells) :]):
            mistake = "the row has more cells than the header; put quotation marks around the words"
        else:
            mistake = _mistake_in(words, label, labels)
        if mistake:
            mistakes.append(f"{path}{row.where}: {mistake}")
        first = examples.setdefault(plain(words), Example(words, frozenset(), row.where))
        examples[plain(words)] = first._replace(labels=first.labels | {label})
    if mistakes or not examples:
        shown = "\n".join(mistakes[:_MOST_MISTAKES_SHOWN])
        raise ConfigError(shown or f"{path}{header.where}: expected examples under the header")
    return list(examples.values())


def _columns(row: Row, pack: DecisionWords) -> tuple[int, int] | None:
    """Those of the words and the label, if this is the header."""
    names = [plain(cell.replace("_", " ")) for cell in row.cells]
    words, label = (
        [at for at, name in enumerate(names) if pattern.fullmatch(name)]
        for pattern in (pack.words_column, pack.label_column)
    )
    return (words[0], label[0]) if len(words) == len(label) == 1 else None


def _mistake_in(words: str, label: str, labels: Sequence[str]) -> str:
    if not plain(words):
        return "expected the caller's words; fill them in or delete the row"
    if labels.count(label) > 1:
        return f"{label!r} is both an intent and a label of its own; rename the intent"
    if label in labels:
        return ""
    expected = difflib.get_close_matches(label, labels, 1) or ["one of " + ", ".join(labels)]
    return f"unknown label {label!r}: expected {expected[0]}"
