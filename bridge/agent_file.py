"""The tables of an agent.toml."""

from pathlib import Path
from typing import Annotated, Any, Literal

from phonenumbers import SUPPORTED_REGIONS
from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, field_validator
from tzlocal import get_localzone_name

from bridge import shipped
from bridge.audio.music import read_music
from bridge.flows.definition import Whom, Wordings
from bridge.language import split_words
from bridge.office.locality import PublicHolidays, TimeZoneName
from bridge.records.settings import Address
from bridge.tomlfile import RelativePath, Table, matching, one_or_more
from bridge.turns.settings import Switches, Timing

MAX_TERMS = 5000


def _has_words(greeting: str) -> str:
    if not split_words(greeting):
        raise ValueError(f"expected some words to say, got {greeting!r}")
    return greeting


def _is_music(path: Path) -> Path:
    read_music(path)
    return path


def _said_as_written(terms: Any) -> Any:
    is_a_list = isinstance(terms, list) and all(isinstance(term, str) for term in terms)
    return dict.fromkeys(terms, "") if is_a_list else terms


Depth = Literal["deep", "fast"]
Notice = Annotated[str, Field(max_length=1000)]
Greeting = Annotated[Notice, AfterValidator(_has_words)]
Term = Annotated[str, Field(max_length=100)]
VariableName = Annotated[
    str, matching(r"(?i)(?!agent_)\w{1,32}", 'what follows AGENT_IN_, such as "hours"')
]


class Opening(Table):
    """What differs from the agent's own when the dialplan passes in a certain value."""

    greeting: Greeting | None = None
    notice: Notice | None = None


Openings = dict[VariableName, dict[str, Opening]]


class Danger(Table):
    enabled: StrictBool = True
    say: Greeting | None = None
    on_call: Annotated[tuple[Whom, ...], one_or_more, Field(max_length=20)] = ()
    examples: Wordings = ()  # of this trade's own emergencies


class AgentFile(Table):
    greeting: Greeting
    notice: Notice = ""
    when: Openings = Field(default_factory=dict, max_length=20)
    call_back: StrictBool | None = None  # these two default to whether anyone would be told
    messages: StrictBool | None = None
    messages_to: Annotated[tuple[Address, ...], one_or_more, Field(max_length=20)] = ()
    danger: Danger = Danger()
    vocabulary: Annotated[dict[Term, Term], BeforeValidator(_said_as_written)] = Field(
        default_factory=dict, max_length=MAX_TERMS
    )
    region: str = "US"
    time_zone: TimeZoneName = Field(default_factory=lambda: get_localzone_name() or "UTC")
    public_holidays: PublicHolidays | None = None
    search: Depth = "deep"
    hold_music: Annotated[RelativePath, AfterValidator(_is_music)] = shipped.HOLD_MUSIC
    timing: Timing = Timing()
    switches: Switches = Switches()

    @field_validator("region")
    @classmethod
    def _is_a_country(cls, region: str) -> str:
        if region.upper() not in SUPPORTED_REGIONS:
            raise ValueError(f'expected a country code such as "US" or "GB", got {region!r}')
        return region.upper()
