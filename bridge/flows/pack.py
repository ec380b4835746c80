"""The `[flows]` table of a language pack. The English file explains each key."""

from bridge.tomlfile import Pattern, Table, WordSet
from bridge.values.expected import Kind


class FlowWords(Table):
    proposes: Pattern
    asks_for_options: Pattern
    dictates: Pattern
    clause_break: Pattern
    does_not_know: Pattern
    asks_why: Pattern
    earliest: Pattern
    the_same: Pattern
    recalls: Pattern
    asks_if_done: Pattern
    misdialled: Pattern
    reverses: Pattern
    refuses_to: Pattern
    read_backs: tuple[tuple[str, str], ...]
    open_then: str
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
