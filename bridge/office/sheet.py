"""A CSV file with named columns that an admin keeps, and the mistakes in it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bridge.errors import ConfigError, DocumentError
from bridge.knowledge.formats.spreadsheet import rows_of
from bridge.knowledge.formats.tables import Row
from bridge.office.pack import Columns
from bridge.tomlfile import MAX_FILE_BYTES, undecodable_line

MAX_ROWS = 5_000
_MOST_TITLE_ROWS = 30
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class CellError(ValueError):
    """Keeps the cell apart from the cause, since some files must not be quoted."""

    def __init__(self, cause: str, cell: str = "") -> None:
        super().__init__(cause)
        self.cell = cell


class Record(NamedTuple):
    line: int
    cells: Mapping[str, Sequence[str]]  # by field; "Open" and "Open 2" are one field

    def all(self, field: str) -> Sequence[str]:
        return self.cells.get(field, ())

    def first(self, field: str) -> str:
        return " ".join(next(filter(None, self.all(field)), "").split())


class Sheet:
    """Only the cells of known columns are kept."""

    def __init__(
        self,
        path: Path,
        columns: Columns,
        needed: Sequence[Sequence[str]],
        secret_column: re.Pattern[str] | None = None,
    ) -> None:
        """The header is the first row that has one field from each group of `needed`."""
        self._path = path
        self._mistakes: list[tuple[int, str]] = []
        header, *rows = self._from_the_header(_rows(path), columns, needed)
        if len(rows) > MAX_ROWS:
            raise ConfigError(
                f"{path}{rows[MAX_ROWS].where}: more than the limit of {MAX_ROWS:,} rows"
            )
        # One stray comma would shift a password into a column that is quoted in a mistake.
        self._may_quote = not (secret_column and any(map(secret_column.search, header.cells)))
        self.records = list(self._records(header, rows, _places(header, columns)))

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Notes a CellError, and goes on."""
        try:
            yield
        except CellError as error:
            got = f", got {error.cell[:60]!r}" if error.cell and self._may_quote else ""
            self._mistakes.append((line, f"{error}{got}"))

    def raise_mistakes(self) -> None:
        if mistakes := sorted(set(self._mistakes)):
            raise ConfigError("\n".join(f"{self._path}:{line}: {why}" for line, why in mistakes))

    def _from_the_header(
        self, rows: list[Row], columns: Columns, needed: Sequence[Sequence[str]]
    ) -> list[Row]:
        for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            places = _places(row, columns)
            if all(places.keys() & group for group in needed):
                return rows[at:]
        wanted = " and ".join(f'"{group[0]}"' for group in needed)
        where = rows[0].where if rows else ":1"
        raise ConfigError(f"{self._path}{where}: expected a row that names the columns {wanted}")

    def _records(
        self, header: Row, rows: list[Row], places: dict[str, list[int]]
    ) -> Iterator[Record]:
        width = len(header.cells)
        for row in rows:
            line, cells = int(row.where.lstrip(":")), [*map(_as_typed, row.cells), *[""] * width]
            if any(cells[width:]):
                cause = "more cells than the header has; put quotation marks around each cell"
                self._mistakes.append((line, cause))
            elif row.cells != header.cells:
                yield Record(line, {field: [cells[at] for at in places[field]] for field in places})


def _rows(path: Path) -> list[Row]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ConfigError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        data = path.read_bytes()
        if data.startswith(_WORKBOOK_SIGNATURES):
            raise ConfigError(f"{path}: this is a workbook; save it as CSV UTF-8")
        rows = rows_of(data)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except DocumentError as error:
        raise ConfigError(f"{path}{error.where}: {error}") from None
    except UnicodeDecodeError as error:
        line = undecodable_line(error)
        raise ConfigError(f"{path}:{line}: expected UTF-8 text; save it as CSV UTF-8") from None
    return [row for row in rows if any(row.cells) and not _is_a_comment(row)]


def _as_typed(cell: str) -> str:
    """Without what autocorrection and input methods make of a keystroke."""
    return unicodedata.normalize("NFKC", cell).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _is_a_comment(row: Row) -> bool:
    return row.cells[0].startswith("# ")


def _places(header: Row, columns: Columns) -> dict[str, list[int]]:
    """Of a field's spellings the earliest counts, so "Phone" gives way to "Extension"."""
    names = [re.sub(r"\(.*\)|[\W\d_]", "", cell).casefold() for cell in header.cells]
    places = {}
    for field, spellings in columns.items():
        if spelling := next((each for each in spellings if each in names), None):
            places[field] = [at for at, name in enumerate(names) if name == spelling]
    return places
