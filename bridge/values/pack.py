"""The `[values]` table of a language pack. The English file explains each key."""

from bridge.tomlfile import Pattern, Table, WordSet
from bridge.values.expected import Kind

Rewrites = dict[Pattern, str]


class Numbers(Table):
    names: tuple[str, ...]
    unconverted: Pattern
    ordinal: Pattern
    open_ended: Pattern
    rewrites: Rewrites


class Corrections(Table):
    restart: Pattern
    undo: Pattern
    amend: Pattern


class Dictation(Table):
    glue: WordSet
    repeats: dict[str, int]
    plus: str
    zero: WordSet
    digit_homophones: dict[str, str]
    letter_homophones: dict[str, str]
    letter_words: WordSet
    alphabet: dict[str, tuple[str, ...]]
    example: Pattern
    clump: Pattern
    say_letter: str


class Answers(Table):
    yes: Pattern
    no: Pattern
    padding: Pattern
    doubt: Pattern
    say: dict[str, str]


class Dates(Table):
    months: tuple[tuple[str, ...], ...]
    weekdays: tuple[tuple[str, ...], ...]
    days_ahead: dict[Pattern, int]
    next_week: Pattern
    day_alone: Pattern
    month_first: WordSet
    glue: WordSet
    rewrites: Rewrites
    say_month_first: str
    say_day_first: str
    say_year: str


class Times(Table):
    morning: Pattern
    afternoon: Pattern
    clocks: tuple[Pattern, ...]
    rewrites: Rewrites
    say_hour: str
    say_few_minutes: str
    say_minutes: str
    say_halves: tuple[str, str]
    say_whole: dict[str, str]


class Currency(Table):
    heard: Pattern
    regions: WordSet
    unit: tuple[str, str]
    cent: tuple[str, str]


class Amounts(Table):
    sums: tuple[Pattern, ...]
    scales: dict[str, int]
    unfinished: Pattern
    finished: Pattern
    rewrites: Rewrites
    figures: Rewrites
    currencies: dict[str, Currency]
    cent: tuple[str, str]
    say_both: str


class Addresses(Table):
    padding: Pattern
    house: Pattern
    unit: Pattern
    box: Pattern
    street_type: Pattern
    unfinished: Pattern
    postal_code: Pattern
    rewrites: Rewrites
    say: Rewrites


class Values(Table):
    asides: Pattern
    numbers: Numbers
    corrections: Corrections
    dictation: Dictation
    answers: Answers
    dates: Dates
    times: Times
    amounts: Amounts
    addresses: Addresses
    rest: dict[Kind, str]
    missing: dict[str, str]
