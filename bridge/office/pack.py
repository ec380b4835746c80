"""The `[transfers]` and `[calendar]` tables of a language pack. The English files explain them."""

from bridge.tomlfile import Pattern, Table


class TransferPatterns(Table):
    opening: str
    who: str
    requests: tuple[str, ...]
    short_requests: tuple[str, ...]
    refusal: Pattern
    only_asks_about: Pattern
    gives_a_reason: Pattern
    try_again: Pattern
    withheld: Pattern
    spellings: dict[Pattern, str]


class CalendarWords(Table):
    pass
