"""What a question asks for, and how far an answer has got."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, StrEnum, auto


class Kind(StrEnum):
    YES_NO = auto()
    PHONE = auto()
    DIGITS = auto()
    ZIP = auto()
    POSTCODE = auto()
    CODE = auto()
    DATE = auto()
    TIME = auto()
    AMOUNT = auto()
    ADDRESS = auto()
    NAME = auto()
    EMAIL = auto()
    CHOICE = auto()
    TEXT = auto()  # anything at all, so it is never read


@dataclass(frozen=True)
class Expected:
    kind: Kind
    length: int | None = None  # of DIGITS or a CODE
    region: str = "US"  # decides phone lengths, and whether the day or the month comes first
    with_year: bool = False  # a date of birth, so a short year lies in the past
    today: date | None = None
    choices: tuple[tuple[str, ...], ...] = ()  # each is its name, then its other wordings
    between: tuple[str, str] | None = None  # the hours that "at three" is taken to lie in
    known: tuple[str, ...] = ()  # the agent's vocabulary
    short: bool = False  # DIGITS or a CODE that is not dictated in groups

    @property
    def dictated(self) -> bool:
        return self.kind not in (Kind.YES_NO, Kind.TEXT)

    @property
    def by_character(self) -> bool:
        return self.kind in (Kind.PHONE, Kind.DIGITS, Kind.ZIP, Kind.POSTCODE, Kind.CODE)

    @property
    def conversational(self) -> bool:
        """Whether it comes in an ordinary sentence, which nothing in the value ends."""
        is_a_coming_day = self.kind is Kind.DATE and not self.with_year
        return self.short or is_a_coming_day or self.kind in (Kind.TIME, Kind.NAME, Kind.CHOICE)


class Progress(Enum):
    NONE = auto()  # dictation has not begun
    PARTIAL = auto()  # more is certainly needed
    POSSIBLE = auto()  # whole as it stands, but could go on
    COMPLETE = auto()
    INVALID = auto()  # cannot become a value


@dataclass(frozen=True)
class Reading:
    progress: Progress
    value: str = ""  # in canonical form; if PARTIAL, what there is so far
    missing: str = ""  # if PARTIAL, a sentence that asks for the rest
    needs_asking: bool = False  # PARTIAL, but the caller thinks it whole: "at three"

    @property
    def whole(self) -> bool:
        return self.progress in (Progress.POSSIBLE, Progress.COMPLETE)


NOTHING = Reading(Progress.NONE)
INVALID = Reading(Progress.INVALID)
