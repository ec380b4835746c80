"""The tables of a flow.toml."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from bridge.actions.definition import Action
from bridge.records.memo import MemoKind
from bridge.tomlfile import Table, matching, one_or_more, unquoted
from bridge.values.expected import Expected, Kind

TALK = "talk"  # the step in which the caller leads, and questions are answered
MESSAGE, CALL_BACK, URGENT = "message", "call_back", "urgent"  # built-in steps that rules lead to
HOURS, OPENS = "hours", "opens"  # a branch and a blank that come from the calendar
DIALPLAN = "dialplan."  # opens a branch on a variable that is passed in
DECLINED = "no"  # the outcome of a `confirm` that the caller turns down
BLANK = re.compile(r"\{([^{}]*)\}")
_DEEDS = ("branch", "action", "leave", "transfer", "end")

Name = Annotated[str, matching(r"[a-z][a-z0-9_]{0,39}", "lower-case letters, digits and _")]
Sentence = Annotated[str, Field(pattern=r"\w", max_length=1000)]
Whom = Annotated[Sentence, unquoted]  # a name, a team or an extension
Names = Annotated[tuple[Name, ...], one_or_more, Field(max_length=20)]
Wordings = Annotated[tuple[Sentence, ...], one_or_more, Field(max_length=200)]


def blanks(template: str | None) -> set[str]:
    return {name.strip() for name in BLANK.findall(template or "")}


class Intent(Table):
    description: Sentence  # what follows "Would you like to"
    examples: Annotated[Wordings, Field(min_length=1)]
    then: Name


def _with_no_other_wordings(choices: Any) -> Any:
    is_a_list = isinstance(choices, list) and all(isinstance(each, str) for each in choices)
    return {choice: [] for choice in choices} if is_a_list else choices


class Value(Table):
    kind: Kind
    ask: Sentence | None = None  # an action's result needs none
    called: Wordings = ()  # by callers, besides its name
    length: Annotated[int, Field(ge=1, le=40, strict=True)] | None = None
    choices: Annotated[dict[Sentence, Wordings], BeforeValidator(_with_no_other_wordings)] = Field(
        default_factory=dict, max_length=50
    )
    short: StrictBool = False  # such as a flat's number, which is said in one breath
    past: StrictBool = False  # a date with a year, such as a birthday
    when_open: StrictBool = False
    from_request: StrictBool = False  # the words that began the flow may be this text
    keep: StrictBool = False  # for the rest of the call
    secret: StrictBool = False  # masked in records, logs and recordings

    def expected(self, region: str, today: date | None = None) -> Expected:
        choices = tuple((choice, *wordings) for choice, wordings in self.choices.items())
        return Expected(self.kind, self.length, region, self.past, today, choices, short=self.short)

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> Self:
        kinds = {
            "length": (Kind.DIGITS, Kind.CODE),
            "short": (Kind.DIGITS, Kind.CODE, Kind.TEXT),
            "choices": (Kind.CHOICE,),
            "past": (Kind.DATE,),
            "from_request": (Kind.TEXT,),
            "when_open": (Kind.DATE, Kind.TIME),
        }
        for key, suited in kinds.items():
            if getattr(self, key) and self.kind not in suited:
                raise ValueError(f"{key}: expected only where kind is {' or '.join(suited)}")
        if self.kind is Kind.CHOICE and len(self.choices) < 2:
            raise ValueError("expected two or more choices")
        return self


class Step(Table):
    say: Sentence | None = None
    forget: Names = ()
    use: dict[Name, Name] = Field(default_factory=dict)  # each value takes that of another
    ask: Names = ()
    optional: Names = ()
    wording: dict[Name, Sentence] = Field(default_factory=dict)  # in place of a value's `ask`
    branch: Sentence | None = None
    confirm: Sentence | None = None
    action: Name | None = None
    leave: MemoKind | None = None
    to: Whom | None = None  # whom it is left for
    transfer: Whom | None = None
    end: StrictBool = False
    on: dict[str, Name] = Field(default_factory=dict, max_length=50)  # by branch or outcome
    amend: Name | None = None  # for a correction that comes just after the action
    then: Name = TALK

    @property
    def deed(self) -> str | None:
        return next((key for key in _DEEDS if getattr(self, key)), None)

    @property
    def leads_to(self) -> list[str]:
        usual = [] if self.transfer or self.end else [self.then]
        return [*usual, *self.on.values(), *filter(None, [self.amend])]

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        deeds = [key for key in _DEEDS if getattr(self, key)]
        if len(deeds) > 1:
            raise ValueError(f"expected {deeds[0]} or {deeds[1]}: give each a step of its own")
        needs = {
            "to": ("leave",),
            "amend": ("action",),
            "on": ("branch", "action", "confirm"),
            "branch": ("on",),
        }
        for key, others in needs.items():
            if getattr(self, key) and not any(getattr(self, other) for other in others):
                raise ValueError(f"{key}: expected {' or '.join(others)} beside it")
        if "then" in self.model_fields_set and (self.transfer or self.end):
            raise ValueError(f"then: nothing can follow {deeds[0]}")
        for key in ("optional", "wording"):
            if stray := [name for name in getattr(self, key) if name not in self.ask]:
                raise ValueError(f"{key}: expected only what ask lists, got {stray[0]!r}")
        return self


class Flow(Table):
    start: Name = TALK
    intents: dict[Name, Intent] = Field(default_factory=dict, max_length=200)
    values: dict[Name, Value] = Field(default_factory=dict, max_length=200)
    actions: dict[Name, Action] = Field(default_factory=dict, max_length=100)
    steps: dict[Name, Step] = Field(default_factory=dict, max_length=500)

    def ahead(self, name: str) -> Iterator[Step]:
        """That step, and those that follow if all goes well."""
        seen = set()
        while name in self.steps and name not in seen:
            seen.add(name)
            yield (step := self.steps[name])
            name = step.then

    def action_at(self, step: str) -> Action:
        return self.actions[self.steps[step].action or ""]

    def over(self, other: "Flow") -> "Flow":
        tables = ("intents", "values", "actions", "steps")
        return self.model_copy(update={t: getattr(other, t) | getattr(self, t) for t in tables})
