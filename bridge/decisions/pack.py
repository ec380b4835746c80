"""The `[decisions]` table of a language pack. The English file explains each key."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from bridge.tomlfile import Pattern, Table


def _whole_words(lines: str, after: str = r"\b") -> re.Pattern[str]:
    return re.compile(rf"\b(?:{''.join(lines.splitlines())}){after}")


Wording = Annotated[re.Pattern[str], BeforeValidator(lambda lines: _whole_words(lines))]
LeadIn = Annotated[re.Pattern[str], BeforeValidator(lambda lines: _whole_words(lines, " $"))]


class DecisionWords(Table):
    clause_end: Pattern
    danger: Wording
    alarming: Wording
    harmless: Wording
    denied: LeadIn
    supposed: LeadIn
    past: Wording
    ongoing: Wording
    routine: Wording
    minor: Wording
    distress: Wording
    person: Wording
    not_for_a_person: Wording
    recording: Wording
    inquiry: Wording
    not_intents: tuple[str, ...]
    words_column: Wording
    label_column: Wording
