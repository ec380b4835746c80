"""The tables of a flow.toml."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from bridge.actions.definition import Action
from bridge.tomlfile import Table, matching
from bridge.values.expected import Expected, Kind

TALK = "talk"  # the step in which the caller leads, and questions are answered

Name = Annotated[str, matching(r"[a-z][a-z0-9_]{0,39}", "lower-case letters, digits and _")]
Sentence = Annotated[str, Field(pattern=r"\w", max_length=1000)]
_one_needs_no_list = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
Names = Annotated[tuple[Name, ...], _one_needs_no_list, Field(max_length=20)]
Wordings = Annotated[tuple[Sentence, ...], _one_needs_no_list, Field(max_length=200)]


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
    past: StrictBool = False  # a date with a year, such as a birthday
    when_open: StrictBool = False
    optional: StrictBool = False
    keep: StrictBool = False  # for the rest of the call

    def expected(self, region: str, today: date | None = None) -> Expected:
        choices = tuple((choice, *wordings) for choice, wordings in self.choices.items())
        return Expected(self.kind, self.length, region, self.past, today, choices)

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> Self:
        kinds = {
            "length": (Kind.DIGITS, Kind.CODE),
            "choices": (Kind.CHOICE,),
            "past": (Kind.DATE,),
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
    ask: Names = ()
    branch: Name | None = None
    confirm: Sentence | None = None
    action: Name | None = None
    leave: Literal["message", "call_back", "urgent"] | None = None
    to: Sentence | None = None  # whom it is left for
    transfer: Sentence | None = None
    end: StrictBool = False
    on: dict[str, Name] = Field(default_factory=dict, max_length=50)  # by branch or outcome
    amend: Name | None = None  # for a correction that comes just after the action
    then: Name = TALK


class Flow(Table):
    start: Name = TALK
    intents: dict[Name, Intent] = Field(default_factory=dict, max_length=200)
    values: dict[Name, Value] = Field(default_factory=dict, max_length=200)
    actions: dict[Name, Action] = Field(default_factory=dict, max_length=100)
    steps: dict[Name, Step] = Field(default_factory=dict, max_length=500)
