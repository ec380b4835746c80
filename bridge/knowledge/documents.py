"""A folder of documents as passages. A file that cannot be read costs only itself."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bridge.errors import DocumentError
from bridge.knowledge.finding import Passage
from bridge.knowledge.formats import read_blocks
from bridge.knowledge.formats.blocks import Block
from bridge.knowledge.formats.markdown import read_markdown
from bridge.knowledge.passages import cut
from bridge.language import Language

log = logging.getLogger(__name__)

MAX_SENTENCES = 200_000
_LITTER = re.compile(r"(?i)\..*|~\$.*|~.*\.tmp|.*~|thumbs\.db|desktop\.ini|__MACOSX")


@dataclass
class Reading:
    passages: list[Passage] = field(default_factory=list)
    documents: int = 0
    mistakes: list[str] = field(default_factory=list)  # each starts with its file


def read_documents(folder: Path, language: Language) -> tuple[Passage, ...]:
    """Logs what it cannot read. A folder that is not there has no documents."""
    reading = read_folder(folder, language)
    for mistake in reading.mistakes:
        log.warning("%s", mistake)
    return tuple(reading.passages)


def cut_into_passages(markdown: str, language: Language) -> Iterator[Passage]:
    passages, unread = cut(list(read_markdown(markdown, language.documents)), "", language)
    for block in unread:
        log.warning("not read: %s", block.text)
    return iter(passages)


def read_folder(folder: Path, language: Language) -> Reading:
    reading, room = Reading(), MAX_SENTENCES
    for path in sorted(_files(folder, reading.mistakes)) if os.path.lexists(folder) else ():
        try:
            blocks = read_blocks(path, language.documents)
            passages, unread = cut(blocks, path.relative_to(folder).as_posix(), language)
            room -= _sentences_within(room, passages, unread)
        except DocumentError as error:
            reading.mistakes.append(f"{path}{error.where}: not read: {error}")
            continue
        reading.documents += bool(passages)
        reading.passages += passages
        reading.mistakes += (f"{path}{block.where}: not read: {block.text}" for block in unread)
    reading.passages = list(dict.fromkeys(reading.passages))
    return reading


def is_litter(name: str) -> bool:
    """Hidden files, Office's locks, editors' backups and what file managers leave behind."""
    return bool(_LITTER.fullmatch(name))


def _sentences_within(room: int, passages: list[Passage], unread: list[Block]) -> int:
    count = sum(len(passage.sentences) for passage in passages)
    if not count and not unread:
        raise DocumentError("it has no text to say; add some, or remove the file")
    if count > room:
        raise DocumentError(
            f"it would take the agent over the limit of {MAX_SENTENCES:,} sentences; "
            "remove or shorten some documents"
        )
    return count


def _files(folder: Path, mistakes: list[str]) -> Iterator[Path]:
    def name_it(error: OSError) -> None:
        mistakes.append(f"{error.filename}: not read: {error.strerror}")

    visited = set()
    for parent, folders, files in os.walk(folder, onerror=name_it, followlinks=True):
        if (real := Path(parent).resolve()) in visited:  # links may lead in a circle
            folders.clear()
            continue
        visited.add(real)
        # A browser saves a page's pictures and scripts in a folder beside it.
        assets = {f"{Path(name).stem}_files" for name in files if name.endswith((".htm", ".html"))}
        folders[:] = sorted(name for name in folders if not is_litter(name) and name not in assets)
        yield from (Path(parent, name) for name in files if not is_litter(name))
