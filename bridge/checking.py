"""Finding every mistake in a configuration and its agents, without loading a model."""

import contextlib
import difflib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bridge import tomlfile
from bridge.agent_folder import DOCUMENTS, PARTS, AgentFiles
from bridge.config import Config, load_config
from bridge.errors import ConfigError
from bridge.knowledge.documents import is_litter, read_folder
from bridge.knowledge.formats import is_a_document
from bridge.tomllines import KeyLines

_NOTES = (
    "readme",
    "license",
    "licence",
    "changelog",
    "notes",
    "todo",
    "examples",
)  # not for callers


@dataclass
class Report:
    mistakes: list[str] = field(default_factory=list)
    summaries: list[str] = field(default_factory=list)  # of the agents that have no mistake

    @contextlib.contextmanager
    def noting_mistakes(self) -> Iterator[None]:
        try:
            yield
        except ConfigError as error:
            self.mistakes += str(error).splitlines()


def check(folders: Sequence[Path], config: Path | None) -> Report:
    """With no folders, the configuration's agents."""
    report = Report()
    settings, configured = _configured_agents(config, report)
    if folders:
        names = {folder.resolve(): name for name, folder in configured.items()}
        agents = [(names.get(each.resolve(), each.resolve().name), each) for each in folders]
    else:
        agents = list(configured.items())
    for name, folder in agents:
        if os.path.isdir(folder):  # noqa: PTH112 - Path's raises if it may not look
            _check_agent(name, folder, settings, report)
        elif config and not folders:
            line = KeyLines(tomlfile.read_text(config)).nearest(("agents", name))
            report.mistakes.append(f"{config}:{line}: agents.{name}: there is no folder {folder}")
        else:
            report.mistakes.append(f"{folder}: expected an agent's folder, with agent.toml in it")
    report.mistakes = list(dict.fromkeys(report.mistakes))  # two agents may share a folder
    return report


def _configured_agents(
    config: Path | None, report: Report
) -> tuple[Config | None, dict[str, Path]]:
    with report.noting_mistakes():
        settings = load_config(config)
        return settings, settings.agent_folders
    assert config
    with contextlib.suppress(ConfigError):  # a mistake in another key must not hide the agents'
        only_agents = {"agents": tomlfile.parse(config).get("agents", {})}
        return None, tomlfile.validate(only_agents, Config, config).agents
    return None, {}


def _check_agent(name: str, folder: Path, config: Config | None, report: Report) -> None:
    known = len(report.mistakes)
    route, delivers = (config.route(name), config.delivers) if config else (None, False)
    files = AgentFiles(folder, route, delivers)
    reading = read_folder(folder / DOCUMENTS, files.language)
    report.mistakes += files.mistakes + reading.mistakes
    with contextlib.suppress(OSError):  # reading agent.toml has already said so
        report.mistakes += _slips(folder)
    if len(report.mistakes) == known:
        counts = [
            counted(reading.documents, "document"),
            counted(len(reading.passages), "passage"),
            counted(len(files.answers), "own answer"),
            counted(len(files.flow.intents), "intent"),
            counted(len(files.directory.parties), "name") + " to ask for",
        ]
        report.summaries.append(f"{name}: {', '.join(counts)}")


def _slips(folder: Path) -> Iterator[str]:
    """What was probably meant for the agent, and is not read where it is."""
    if (folder / "documents" / "answers.md").is_file():
        yield (
            f"{folder / 'documents' / 'answers.md'}: read as a mere document; "
            "move it beside agent.toml, or rename it"
        )
    if not (folder / "agent.toml").exists() and not (folder / "prompt.md").exists():
        return  # some other folder, whose files are not our business
    for path in sorted(folder.iterdir()):
        if path.name in PARTS or is_litter(path.name) or path.stem.lower() in _NOTES:
            continue
        if path.is_dir():
            if path.name.lower() in ("docs", "documents") or _holds_stray_documents(path):
                yield f"{path}: ignored; documents are read only from {folder / 'documents'}"
        elif (meant := _meant_file(path)) and not (folder / meant).exists():
            yield f"{path}: ignored; name it {meant}"
        elif is_a_document(path):
            yield f"{path}: ignored; move it into {folder / 'documents'}, or out of the agent"


def _meant_file(path: Path) -> str | None:
    parts = {Path(part).stem: part for part in PARTS if "." in part}
    close = difflib.get_close_matches(path.name.split(".")[0].lower(), parts, 1, cutoff=0.8)
    return parts[close[0]] if close else None


def _holds_stray_documents(folder: Path) -> bool:
    return not (folder / "agent.toml").exists() and any(map(is_a_document, folder.rglob("*")))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
