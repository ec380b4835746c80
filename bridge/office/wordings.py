"""The wordings by which a caller names someone, and the place of the name in them."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bridge.language import Language
from bridge.office.pack import filled_in

NAME = "NAME"
_ANY_NAME = r"(?P<name>[\w']+?(?: [\w']+?){0,3}?)"


class Force(Enum):
    """How plainly a wording asks for someone. The language pack has examples."""

    REQUEST = auto()
    SHORT_REQUEST = auto()
    MENTION = auto()


class Wording(NamedTuple):
    force: Force
    around_a_mark: re.Pattern[str]  # for words in which a listed name has been replaced by NAME
    around_anything: re.Pattern[str]


def wordings(patterns: Sequence[str], force: Force, language: Language) -> list[Wording]:
    polite = language.patterns.courtesy.pattern
    whole = [
        f"(?:{polite} )*(?:{filled_in(pattern, language.transfers.parts)})(?: {polite})*"
        for pattern in patterns
    ]
    return [
        Wording(force, re.compile(each), re.compile(each.replace(NAME, _ANY_NAME)))
        for each in whole
    ]


class Naming(NamedTuple):
    """A stretch of a sentence that stands where a name would."""

    name: str
    said: str  # the plain words around it
    sentence: str  # as it was recognised: Whisper gives a name its capital
    force: Force

    @property
    def word_before(self) -> str:
        return "".join(self._split(self.said)[0].split()[-1:])

    @property
    def words_after(self) -> str:
        return self._split(self.said)[-1].strip()

    @property
    def is_in_capitals(self) -> bool:
        return self._written().isupper()

    @property
    def is_in_lower_case(self) -> bool:
        return self._written().islower() and not self.sentence.islower()

    @property
    def opens_the_sentence(self) -> bool:
        return not self._split(self.sentence)[0].strip()

    @property
    def runs_on_into(self) -> str:
        """A capitalised word that follows with no comma, which may be the rest of the name."""
        following = re.match(r" ([A-Z](?:'[A-Z])?[a-z]+)\b", self._split(self.sentence)[-1])
        return following[1].lower() if following else ""

    def _written(self) -> str:
        return "".join(self._split(self.sentence)[1:2])

    def _split(self, text: str) -> list[str]:
        spelled = r"\W+".join(map(re.escape, self.name.split()))
        return re.split(rf"\b({spelled})\b", text, maxsplit=1, flags=re.IGNORECASE)
