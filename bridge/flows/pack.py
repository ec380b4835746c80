"""The `[flows]` table of a language pack. The English file explains each key."""

from bridge.tomlfile import Pattern, Table, WordSet
from bridge.values.expected import Kind


class FlowWords(Table):
    proposes: Pattern
    asks_for_options: Pattern
    dictates: Pattern
    skips: Pattern
    this_number: Pattern
    finds_fault: Pattern
    wants_no_change: Pattern
    spells: Pattern
    no_danger: Pattern
    is_human: Pattern
    no_text: str
    only_goodbye: str
    agreeing: WordSet
    unspecific: WordSet
    called: dict[Kind, tuple[str, ...]]
    keypad: dict[Kind, str]
    spell_it: dict[Kind, str]
