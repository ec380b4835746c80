"""One reader for each kind of file. Each is imported only when a file of its kind is met."""

import hashlib
import json
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from bridge import tomlfile
from bridge.errors import DocumentError
from bridge.knowledge.formats.blocks import Block
from bridge.language import DocumentWords
from bridge.shelf import Shelf


class _Format(NamedTuple):
    module: str
    most_bytes: int = 20_000_000
    slow_libraries: tuple[str, ...] = ()  # their results are kept


_FORMATS = {
    **dict.fromkeys((".md", ".markdown"), _Format("markdown")),
    ".txt": _Format("text"),
    ".pdf": _Format("pdf", 100_000_000, ("pdfplumber", "pdfminer.six")),
    ".docx": _Format("word", 100_000_000, ("python-docx", "lxml")),
    **dict.fromkeys((".html", ".htm"), _Format("webpage")),
    **dict.fromkeys((".csv", ".tsv"), _Format("spreadsheet")),
}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".docm", ".odt", ".rtf", ".pages", ".wpd"), "save it as .docx"),
    **dict.fromkeys((".xls", ".xlsx", ".xlsm", ".ods", ".numbers"), "save each sheet as CSV UTF-8"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".key", ".pub", ".epub"), "export it as PDF"),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".tif", ".tiff"), "run OCR on it to get a PDF"),
    **dict.fromkeys((".zip", ".gz", ".7z", ".rar"), "unpack it"),
}


def is_a_document(path: Path) -> bool:
    """Whether it is read, or would be if it were saved another way."""
    return path.suffix.lower() in _FORMATS or _SAVE_AS.get(path.suffix.lower(), "")[:4] == "save"


def read_blocks(path: Path, words: DocumentWords) -> list[Block]:
    suffix = path.suffix.lower()
    if suffix not in _FORMATS:
        fix = _SAVE_AS.get(suffix, f"expected one of {', '.join(_FORMATS)}")
        raise DocumentError(f"this kind of file is not supported; {fix}")
    kind = _FORMATS[suffix]
    data = _contents(path, kind.most_bytes)
    if not kind.slow_libraries:
        return _parse(kind, data, words)
    key = repr((hashlib.sha256(data).hexdigest(), _reader_version(kind), _spelled_out(words)))
    kept = Shelf().kept_or_made(key, lambda: json.dumps(_parse(kind, data, words)).encode())
    return [Block(*fields) for fields in json.loads(kept)]


def _contents(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise DocumentError(f"larger than the limit of {most_bytes:,} bytes; split it")
        if not path.is_file():
            raise DocumentError("expected an ordinary file")
        return path.read_bytes()
    except OSError as error:
        raise DocumentError(str(error.strerror)) from None


def _parse(kind: _Format, data: bytes, words: DocumentWords) -> list[Block]:
    reader = import_module(f"{__name__}.{kind.module}")
    try:
        return list(reader.read(data, words))
    except DocumentError:
        raise
    except UnicodeDecodeError as error:
        raise DocumentError(tomlfile.NOT_UTF_8, f":{tomlfile.undecodable_line(error)}") from None
    except RecursionError:
        raise DocumentError("nested too deeply; save it again in a simpler form") from None
    except Exception as error:  # parsers raise every kind of error on a damaged file
        cause = " ".join(str(error).split())[:100] or type(error).__name__
        raise DocumentError(
            f"damaged, or not what its name says ({cause}); save it again"
        ) from error


@cache
def _reader_version(kind: _Format) -> tuple[str, ...]:
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return kind.module, hashlib.sha256(code).hexdigest(), *map(version, kind.slow_libraries)


def _spelled_out(words: DocumentWords) -> list[object]:
    """The same in every process, which a set's order is not."""
    tables = (getattr(each, "pattern", each) for _, each in words)
    return [sorted(each) if isinstance(each, frozenset) else each for each in tables]
