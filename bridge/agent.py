"""An agent, as its calls need it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bridge.agent_file import Danger, Depth, Openings
from bridge.decisions.result import Thresholds
from bridge.flows.definition import DIALPLAN, HOURS, Flow
from bridge.knowledge.finding import Passage
from bridge.language import Language
from bridge.office.calendar import Calendar
from bridge.office.directory import Directory
from bridge.turns.model import TurnModel
from bridge.turns.settings import Switches, Timing


@dataclass(frozen=True)
class Agent:
    name: str
    prompt: str
    passages: tuple[Passage, ...]
    language: Language
    turn_model: TurnModel
    flow: Flow
    thresholds: Thresholds
    directory: Directory
    calendar: Calendar | None
    greeting: str
    notice: str
    when: Openings
    call_back: bool
    messages: bool
    messages_to: tuple[str, ...]
    danger: Danger
    vocabulary: Mapping[str, str]  # each term, and how it is said
    region: str
    time_zone: ZoneInfo
    search: Depth
    hold_music: Path
    timing: Timing
    switches: Switches
    passed_in: Mapping[str, str] = field(default_factory=dict)

    @property
    def takes_memos(self) -> bool:
        return self.messages or self.call_back

    @property
    def dialplan_names(self) -> set[str]:
        """Of the values that it would act on."""
        branches = (step.branch or "" for step in self.flow.steps.values())
        passed = (each for each in branches if each == HOURS or each.startswith(DIALPLAN))
        return {*self.when, *(each.removeprefix(DIALPLAN) for each in passed)}

    def telling_of_the_recording(self) -> "Agent":
        """No opening is left without a notice."""
        notice = self.notice.strip() or self.language.phrases.recording_notice
        when = {
            name: {
                value: each.model_copy(update={"notice": (each.notice or "").strip() or None})
                for value, each in openings.items()
            }
            for name, openings in self.when.items()
        }
        return replace(self, notice=notice, when=when)

    def given(self, values: Mapping[str, str], now: datetime) -> "Agent":
        """As it answers a call whose dialplan passed these in. Their names are in lower case."""
        values = {name: value.strip() for name, value in values.items() if value.strip()}
        if self.calendar:
            values.setdefault(HOURS, "open" if self.calendar.is_open(now) else "closed")
        agent = replace(self, passed_in=values)
        for name, openings in self.when.items():
            for value, opening in openings.items():
                if values.get(name.lower(), "").casefold() == value.casefold():
                    agent = replace(agent, **opening.model_dump(exclude_none=True))
        return agent
