"""Reading an agent's folder. All of its files are read before any mistake is raised."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from bridge import tomlfile
from bridge.agent import Agent
from bridge.agent_file import AgentFile
from bridge.config import Config
from bridge.decisions.result import Thresholds
from bridge.errors import ConfigError
from bridge.flows.definition import Flow
from bridge.flows.loading import built_in_flow, load_flow
from bridge.flows.mistakes import unknown, unlisted
from bridge.knowledge.answers import read_answers
from bridge.knowledge.documents import read_documents
from bridge.knowledge.finding import Passage
from bridge.language import load_language, plain
from bridge.office.calendar import Calendar
from bridge.office.calendar_file import read_calendar
from bridge.office.directory import Directory
from bridge.office.directory_file import Entry, read_directory
from bridge.routes import OPERATOR, Route
from bridge.turns.model import load_turn_model
from bridge.vocabulary import pronouncing

MAX_PROMPT_CHARACTERS = 12_000
LANGUAGE = "en"
PARTS = SETTINGS, PROMPT, FLOW, DIRECTORY, HOURS, THRESHOLDS, ANSWERS, DOCUMENTS, SCENARIOS = (
    "agent.toml",
    "prompt.md",
    "flow.toml",
    "directory.csv",
    "hours.csv",
    "thresholds.toml",
    "answers.md",
    "documents",
    "scenarios",
)


def configured_agent(name: str, config: Config) -> Agent:
    agent = load_agent(name, config.agent_folders[name], config.route(name), config.delivers)
    return agent.telling_of_the_recording() if config.records.audio else agent


def load_agent(
    name: str, folder: Path, route: Route | None = None, delivers: bool = False
) -> Agent:
    """`delivers` is whether anyone would be told of a message."""
    files = AgentFiles(folder, route or Route(), delivers)
    if files.mistakes:
        raise ConfigError("\n".join(files.mistakes))
    return files.agent(name, read_documents(folder / DOCUMENTS, files.language))


def agent_for_documents(folder: Path) -> Agent:
    """One with the default settings, that knows only these."""
    files = AgentFiles(None, Route(), delivers=False)
    if not (passages := read_documents(folder, files.language)):
        raise ConfigError(f"{folder} has no document that can be read")
    return files.agent("ask", passages)


class AgentFiles:
    """All but the documents. A part that is missing, or has a mistake, keeps its default."""

    def __init__(self, folder: Path | None, route: Route | None, delivers: bool) -> None:
        """Without a route, which has a mistake of its own, no name is taken to be unknown."""
        self._knows_every_name, route = route is not None, route or Route()
        self.mistakes: list[str] = []
        self.language = language = load_language(LANGUAGE)
        self._delivers = delivers
        self._settings = AgentFile(greeting=language.phrases.listening)
        self._prompt = language.phrases.automated
        self._thresholds = Thresholds()
        self._calendar: Calendar | None = None
        self.answers: tuple[Passage, ...] = ()
        self.directory = Directory((), tuple(route.targets.values()), language)
        self.flow: Flow = built_in_flow(language.code, takes_messages=False)
        if folder:
            self._read(folder, route)

    def agent(self, name: str, documents: Sequence[Passage]) -> Agent:
        settings = self._settings
        vocabulary = self.directory.terms | settings.vocabulary
        worked_out: dict[str, Any] = {
            "call_back": self._delivers if settings.call_back is None else settings.call_back,
            "messages": self._takes_messages,
            "vocabulary": vocabulary,
            "time_zone": ZoneInfo(settings.time_zone),
        }
        values = dict(settings) | worked_out
        del values["public_holidays"]
        return Agent(
            name,
            self._prompt,
            (*self.answers, *documents),
            pronouncing(self.language, vocabulary),
            load_turn_model(self.language.code),
            self.flow,
            self._thresholds,
            self.directory,
            self._calendar,
            **values,
        )

    @property
    def _takes_messages(self) -> bool:
        return self._delivers if self._settings.messages is None else self._settings.messages

    @contextlib.contextmanager
    def _noting_mistakes(self) -> Iterator[None]:
        try:
            yield
        except ConfigError as error:
            self.mistakes += str(error).splitlines()

    def _read(self, folder: Path, route: Route) -> None:
        has = {part for part in PARTS if os.path.lexists(folder / part)}
        with self._noting_mistakes():
            self._settings = tomlfile.load(folder / SETTINGS, AgentFile)
        with self._noting_mistakes():
            self._prompt = read_prompt(folder)
        with self._noting_mistakes():
            self.answers = read_answers(folder / ANSWERS, self.language) if ANSWERS in has else ()
        with self._noting_mistakes():
            if THRESHOLDS in has:
                self._thresholds = tomlfile.load(folder / THRESHOLDS, Thresholds)
        known = len(self.mistakes)
        self._read_office(folder, route, has)
        is_whole = (
            self._knows_every_name and len(self.mistakes) == known
        )  # or each name would be reported as well

        def is_listed(whom: str) -> bool:
            return bool(self.directory.party(whom) or plain(whom) == OPERATOR or not is_whole)

        built_in = built_in_flow(self.language.code, self._takes_messages)
        with self._noting_mistakes():
            self.flow = (
                load_flow(folder / FLOW, built_in, HOURS in has, is_listed)
                if FLOW in has
                else built_in
            )
        with self._noting_mistakes():
            tomlfile.refuse(folder / SETTINGS, list(self._in_settings(has)) if is_whole else [])

    def _read_office(self, folder: Path, route: Route, has: set[str]) -> None:
        settings, language = self._settings, self.language
        with self._noting_mistakes():
            if HOURS in has:
                zone, holidays = ZoneInfo(settings.time_zone), settings.public_holidays
                self._calendar = read_calendar(
                    folder / HOURS, zone, holidays, settings.region, language
                )
        with self._noting_mistakes():
            if DIRECTORY in has:
                entries = read_directory(folder / DIRECTORY, language)
                self.directory = Directory(entries, tuple(route.targets.values()), language)
                is_unread = HOURS in has and not self._calendar
                for entry in entries:
                    if cause := self._in_entry(entry, route, is_unread):
                        self.mistakes.append(f"{folder / DIRECTORY}:{entry.line}: {cause}")

    def _in_entry(self, entry: Entry, route: Route, hours_are_unread: bool) -> str:
        schedules = self._calendar.schedules if self._calendar else {""}
        if route.extension in entry.extensions and not entry.is_device:
            return f"{route.extension} is the agent itself: callers cannot be sent there"
        if entry.schedule and entry.schedule.casefold() not in schedules and not hours_are_unread:
            return f"{unknown('hours', entry.schedule, filter(None, schedules))} in {HOURS}"
        return ""

    def _in_settings(self, has: set[str]) -> Iterator[tuple[tuple[str, ...], str]]:
        for whom in self._settings.danger.on_call:
            if not (party := self.directory.party(whom)):
                yield ("danger", "on_call"), unlisted(whom)
            elif not party.targets:
                yield ("danger", "on_call"), f"{whom} has no extension to ring"
        if self._settings.public_holidays and HOURS not in has:
            yield ("public_holidays",), f"expected an {HOURS} beside this file"


def read_prompt(folder: Path) -> str:
    text = tomlfile.read_text(folder / PROMPT)
    prompt = text.strip()
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        line = text.count("\n", 0, text.index(prompt) + MAX_PROMPT_CHARACTERS) + 1
        raise ConfigError(
            f"{folder / PROMPT}:{line}: expected at most {MAX_PROMPT_CHARACTERS:,} "
            f"characters, got {len(prompt):,}; facts belong in {folder / DOCUMENTS}"
        )
    return prompt
