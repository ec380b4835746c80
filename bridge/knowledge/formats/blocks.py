"""The one form that every reader gives: a document as a run of blocks of plain text."""

import re
from typing import Literal, NamedTuple

Kind = Literal[
    "name",  # the title in a file's metadata, which stands over no text
    "title",
    "heading",
    "prominent",  # bold, large or alone on its line: a heading, if it reads like one
    "question",
    "end",  # of the headings of its level and below
    "paragraph",
    "item",
    "row",
    "unread",  # its text says what was left out, and why
]

BOLD_LEVEL = 100  # below every declared heading; larger type has a smaller number
LARGE_LEVEL = 92  # type with a smaller number stands out even if it is not bold
QUESTION_LEVEL = 200
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃·➢►✓✔\ue000-\uf8ff]\s*|(?:[-–*]|\(?\d{1,2}[.)]|\(?[a-z]\))\s+")  # noqa: RUF001
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*$""")  # noqa: RUF001
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, *range(9), 0x1A, 0x7F])
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


class Block(NamedTuple):
    kind: Kind
    text: str  # with the source's line breaks, if they may mean something
    where: str = ""  # what follows the file's name: ":12", ", page 3"
    level: int = 0  # of a heading, or of an item in nested lists
    subject: str = ""  # of a row

    def lines(self) -> list["Block"]:
        first = int(self.where[1:]) if self.where.startswith(":") else 0
        return [
            self._replace(text=line, where=f":{first + offset}" if first else self.where)
            for offset, line in enumerate(self.text.split("\n"))
            if line
        ]


def tidy(text: str) -> str:
    """On one line, without what cannot be seen."""
    return " ".join(text.translate(_INVISIBLE).translate(_LIGATURES).split())


def tidy_lines(text: str) -> str:
    return "\n".join(map(tidy, text.split("\n"))).strip()


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-5:]))


def with_full_stop(text: str) -> str:
    return text if ends_a_sentence(text) else text.rstrip(",;:") + "."


def level_of_size(size: float, usual_size: float) -> int:
    return max(10, min(BOLD_LEVEL, round(BOLD_LEVEL * usual_size / size)))


def superscript(raised: str, before: str) -> str:
    """What to keep of raised text: a footnote's mark must not become a digit of the price."""
    if raised in ("2", "3") and re.search(r"[\d ](?:[ck]?m|ft)$", before[-4:]):
        return "²" if raised == "2" else "³"
    if re.fullmatch(r"\d\d", raised) and re.search(r"[$£€]\d+$", before[-8:]):
        return f".{raised}"
    return raised if any(map(str.isalpha, raised)) else ""
