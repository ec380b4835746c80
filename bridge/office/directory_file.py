"""Reading `directory.csv`: an admin's own list, or FreePBX's export of its extensions."""

import re
from dataclasses import dataclass
from pathlib import Path

from bridge.language import Language, load_language, plain
from bridge.office.pack import DirectorySheet
from bridge.office.sheet import CellError, Record, Sheet
from bridge.routes import LONGEST_NAME, LONGEST_RING_S, RING_S

_DIALLED = re.compile(r"[*#+]{0,2}[0-9][0-9*#]{0,31}")
_EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{}~-]+@[\w-]+(?:\.[\w-]+)*")
_LIST_MARK = re.compile(r"[,;|/\n]")


@dataclass(frozen=True)
class Entry:
    """One row."""

    name: str
    extensions: tuple[str, ...] = ()
    teams: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    pronunciation: str = ""
    schedule: str | None = ""  # as in Party
    ring: int = RING_S
    warm: bool = True
    is_device: bool = False  # a fax or a door phone, which no caller may ask for
    line: int = 0


def read_directory(path: Path, language: Language | None = None) -> tuple[Entry, ...]:
    pack = (language or load_language("en")).transfers.sheet
    needed = (("name", "first", "last"), ("extension", "email"))
    sheet = Sheet(path, pack.columns, needed, pack.secret_column)
    entries = [_Row(sheet, record, pack).entry() for record in sheet.records]
    sheet.raise_mistakes()
    return tuple(filter(None, entries))


class _Row:
    def __init__(self, sheet: Sheet, record: Record, pack: DirectorySheet) -> None:
        self._sheet, self._record, self._pack = sheet, record, pack

    def entry(self) -> Entry | None:
        """None for a remark, a spare extension or a row with a mistake."""
        with self._sheet.at(self._record.line):
            written = self._written_name()
            if self._pack.remark.match(written):
                return None
            teams, other_names = self._names("team"), self._names("other_names")
            if not written and not teams:
                if self._emails():
                    raise CellError("expected a name beside the email address")
                return None
            name = self._said(written) if written else teams[0]
            hours = self._cell("hours")
            return Entry(
                name=name,
                extensions=self._extensions(),
                teams=teams,
                emails=self._emails(),
                other_names=other_names,
                pronunciation=self._cell("pronunciation"),
                schedule=None if self._pack.always.fullmatch(hours) else hours.casefold(),
                ring=self._ring(),
                warm=self._is_warm(),
                is_device=bool(self._pack.device.search(plain(written))) and not other_names,
                line=self._record.line,
            )
        return None

    def _cell(self, field: str) -> str:
        cell = self._record.first(field)
        return "" if self._pack.nothing.fullmatch(cell) else cell

    def _listed(self, field: str) -> list[str]:
        return [cell for cell in self._record.all(field) if not self._pack.nothing.fullmatch(cell)]

    def _written_name(self) -> str:
        whole, first, last = map(self._cell, ("name", "first", "last"))
        if first and last:
            return f"{first} {last}"
        if last and last.casefold() not in whole.casefold():  # "Name" beside "Surname"
            return f"{whole} {last}".strip()
        return whole or first

    def _names(self, field: str) -> tuple[str, ...]:
        names = (name for cell in self._listed(field) for name in _LIST_MARK.split(cell))
        return tuple(self._said(name) for name in names if plain(name))

    def _said(self, written: str) -> str:
        """Maria Lopez, for "LOPEZ, MARIA (mobile)"."""
        name = re.sub(r"\(.*?\)|<.*?>", " ", written) if plain(written.split("(")[0]) else written
        last, _, first = self._pack.suffix.sub("", name.strip()).partition(",")
        name = " ".join(f"{first} {last}".replace("_", " ").replace(",", " ").split())
        if name.isupper():
            name = " ".join(map(self._recased, name.split()))
        if not plain(name) or len(name) > LONGEST_NAME:
            cause = f"expected a name of up to {LONGEST_NAME} characters that can be said"
            raise CellError(cause, written)
        return name

    def _recased(self, word: str) -> str:
        return word if word.replace(".", "").lower() in self._pack.initials else word.title()

    def _extensions(self) -> tuple[str, ...]:
        extensions = []
        for cell in self._listed("extension"):
            with self._sheet.at(self._record.line):
                extensions += self._extensions_in(cell)
        return tuple(dict.fromkeys(extensions))

    def _extensions_in(self, cell: str) -> list[str]:
        text = self._pack.extension_label.sub("", cell)
        text = re.sub(r"[.,]0{1,2}$", "", text.strip("=\"' "))  # saved as a number, or as text
        is_grouped = re.fullmatch(r"[1-9]\d?[,. ']\d{3}", text)
        is_a_phone_number = re.fullmatch(r"\+?\(?(?:\d[ ().-]{0,2}){10,15}", text)
        if is_grouped or is_a_phone_number:
            text = re.sub(r"[^\d+]", "", text)
        extensions = [each.strip() for each in _LIST_MARK.split(text)]
        if not all(map(_DIALLED.fullmatch, extensions)):
            raise CellError('expected an extension such as "205"', cell)
        return extensions

    def _emails(self) -> tuple[str, ...]:
        emails = []
        for cell in self._listed("email"):
            bare = re.sub(r"[^<>@]*<(.*?)>", r" \1 ", cell).replace("mailto:", "")
            for email in re.findall(r"[^\s,;|]+", bare):
                with self._sheet.at(self._record.line):
                    if not _EMAIL.fullmatch(email):
                        raise CellError("expected an email address", cell)
                    emails.append(email)
        return tuple(dict.fromkeys(emails))

    def _ring(self) -> int:
        cell = self._cell("ring")
        with self._sheet.at(self._record.line):
            seconds = re.fullmatch(r"(\d{1,3})(?:[.,]0+)? ?(?:s[a-z]*)?", cell or str(RING_S))
            if not seconds or not 1 <= int(seconds[1]) <= LONGEST_RING_S:
                raise CellError(f"ring: expected 1 to {LONGEST_RING_S} seconds", cell)
            return int(seconds[1])
        return RING_S

    def _is_warm(self) -> bool:
        cell = self._cell("warm").casefold()
        if cell and cell not in self._pack.yes | self._pack.no:
            raise CellError("warm: expected yes or no", cell)
        return cell not in self._pack.no
