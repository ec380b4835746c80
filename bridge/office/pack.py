"""The `[transfers]` and `[calendar]` tables of a language pack. The English files explain them."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from bridge.tomlfile import Pattern, Table, WordSet

Columns = dict[str, Annotated[tuple[str, ...], BeforeValidator(str.split)]]
Rewrites = dict[Pattern, str]
Asks = Literal["next_opening", "closing", "opening", "hours", "is_open", "is_closed"]


class DirectorySheet(Table):
    columns: Columns
    secret_column: Pattern
    nothing: Pattern
    extension_label: Pattern
    always: Pattern
    yes: WordSet
    no: WordSet
    device: Pattern
    remark: Pattern
    suffix: Pattern
    initials: WordSet


class NameWords(Table):
    titles: WordSet
    particles: WordSet
    articles: WordSet
    operators: tuple[str, ...]
    teams: WordSet
    groups: WordSet
    nobody: WordSet
    ordinary: WordSet
    given: WordSet
    nicknames: tuple[WordSet, ...]
    sounds: Rewrites
    say_in_team: str
    say_at_extension: str


class Choosing(Table):
    places: tuple[Pattern, ...]
    last: Pattern
    neither: Pattern
    rejected: Pattern


class TransferPatterns(Table):
    parts: dict[str, str]
    requests: tuple[str, ...]
    short_requests: tuple[str, ...]
    mentions: tuple[str, ...]
    messages: tuple[str, ...]
    addressees: tuple[str, ...]
    extension: Pattern
    second_thought: Pattern
    refusal: Pattern
    only_asks_about: Pattern
    gives_a_reason: Pattern
    try_again: Pattern
    leaves_word: Pattern
    withheld: Pattern
    spellings: Rewrites
    choosing: Choosing
    names: NameWords
    sheet: DirectorySheet


class HoursSheet(Table):
    columns: Columns
    closed: Pattern
    all_day: Pattern
    public_holidays: Pattern
    whole_office: Pattern
    through: Pattern
    also: Pattern
    shortest_weekday: int
    days: Rewrites
    times: Rewrites
    reasons: Rewrites


class NamedDays(Table):
    fixed: dict[str, tuple[int, int]]
    after_easter: dict[str, int]
    spellings: Rewrites


class HoursQuestions(Table):
    topic: Pattern
    parts: dict[str, str]
    asks: dict[Asks, str]
    no_verdict: Pattern
    day: Pattern
    next_day: Pattern
    this_day: Pattern
    named_day: str
    joins_days: Pattern
    clock: Pattern
    parts_of_day: dict[Pattern, tuple[int, int]]
    weekend: tuple[int, ...]
    spellings: Rewrites


class HoursPhrases(Table):
    yes: str
    no: str
    open: str
    closed: str
    closed_for: str
    open_now: str
    open_now_for_good: str
    closed_now: str
    closed_since: str
    opens: str
    opens_again: str
    closes: str
    today: str
    tomorrow: str
    on_days: str
    on_date: str
    each_weekday: str
    day_range: str
    every_day: str
    on_holidays: str
    moment: str
    period: str
    all_day: str
    pair: str
    hour: str
    hour_and_minutes: str
    halves: tuple[str, str]


class CalendarWords(Table):
    sheet: HoursSheet
    named_days: NamedDays
    questions: HoursQuestions
    say: HoursPhrases


def filled_in(pattern: str, parts: dict[str, str]) -> str:
    """A part may use the parts that are listed after it."""
    for name, part in parts.items():
        pattern = pattern.replace(name, f"(?:{part})")
    return pattern
