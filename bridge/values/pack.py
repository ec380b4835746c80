"""The `[values]` table of a language pack. The English file explains each key."""

import re
from typing import Any, Literal

from pydantic import model_validator

from bridge.tomlfile import Pattern, Table, WordSet
from bridge.values.expected import Kind

Rewrites = dict[Pattern, str]
Topic = Literal[
    "email", "date", "time", "amount", "unit", "introduced_phone", "phone", "figures", "choice"
]
_SHORTHAND = re.compile(r"%(\w+)%")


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
    parts: dict[Literal["area", "start", "end"], Pattern]
    swaps: tuple[Pattern, ...]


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
    this_week: Pattern
    following: Pattern
    days_back: Pattern
    day_alone: Pattern
    month_first: WordSet
    glue: WordSet
    rewrites: Rewrites
    say_month_first: str
    say_day_first: str
    say_year: str
    say_weekday: str
    other_weekday: str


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


class Spelling(Table):
    double_u: Pattern
    homophones: dict[str, str]
    also_names: WordSet
    never: WordSet
    confusable: WordSet
    say_marks: dict[str, str]


class Names(Table):
    introduction: Pattern
    volunteered: Pattern
    first: Pattern
    last: Pattern
    next_word: Pattern
    respelling: Pattern
    correction: Pattern
    padding: Pattern
    unfinished: Pattern
    hint: Pattern
    title_stop: Pattern
    initial: Pattern
    titles: dict[str, str]
    particles: WordSet
    joiners: WordSet
    common: WordSet
    hints: dict[str, Rewrites]
    same_sound: Rewrites


class Emails(Table):
    mailboxes: WordSet
    endings: WordSet
    providers: dict[str, str]
    say_labels: dict[str, str]
    rewrites: Rewrites
    signs: Rewrites


class Choices(Table):
    other: Pattern
    which: str
    places: dict[Pattern, int]


class Mentions(Table):
    refused: Pattern
    past: Pattern
    corrects: Pattern
    lead_up: Pattern
    link: Pattern
    next_subject: Pattern
    characters: Pattern
    openings: dict[Kind, Pattern]
    beside_the_point: dict[Topic, tuple[Pattern, ...]]
    topics: dict[Topic, tuple[Pattern, ...]]


class Values(Table):
    asides: Pattern
    trailing: Pattern
    contexts: dict[Kind, str]
    spelling: Spelling
    names: Names
    emails: Emails
    choices: Choices
    mentions: Mentions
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

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthands(cls, table: dict[str, Any]) -> Any:
        rest = {key: value for key, value in table.items() if key != "shorthands"}
        return _expanded(rest, table.get("shorthands", {}))


def _expanded(value: Any, shorthands: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {_expanded(key, shorthands): _expanded(value[key], shorthands) for key in value}
    if isinstance(value, list):
        return [_expanded(each, shorthands) for each in value]
    if isinstance(value, str):
        return _SHORTHAND.sub(
            lambda name: f"(?-x:{_expanded(shorthands[name[1]], shorthands)})", value
        )
    return value
