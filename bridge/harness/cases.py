"""Finding scenarios, and preparing their callers before any call takes the cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge import shipped
from bridge.errors import ConfigError
from bridge.harness.caller import SyntheticCaller
from bridge.harness.mouth import Mouth
from bridge.harness.recorded import RecordedCaller
from bridge.harness.scenario import Scenario, Step, load_scenario
from bridge.harness.transcript import Transcriber

FOLDER = "scenarios"  # in an agent's own


@dataclass(frozen=True)
class Case:
    name: str
    repeat: int  # from 1
    scenario: Scenario
    caller: SyntheticCaller | RecordedCaller


def scenario_files(chosen: Sequence[str], agent: Path | None) -> list[Path]:
    """Each choice is a file, a folder, or the name of one of the agent's. With none, all of its."""
    own = (agent or shipped.AGENTS / "desk") / FOLDER
    files: list[Path] = []
    for choice in chosen or [str(own)]:
        if (named := own / f"{choice}.toml").is_file():
            files.append(named)
        elif Path(choice).is_file():
            files.append(Path(choice))
        elif found := sorted([*Path(choice).glob("*.toml"), *Path(choice).glob("*.wav")]):
            files += found
        else:
            names = ", ".join(sorted(each.stem for each in own.glob("*.toml")))
            raise ConfigError(
                f"{choice}: expected a scenario's file or a folder of them"
                + (f", or one of {names}" if names else "")
            )
    return list(dict.fromkeys(files))


def prepare(
    files: Sequence[Path],
    repeats: int,
    voices: Sequence[str],
    mouth: Mouth,
    transcriber: Transcriber,
) -> list[Case]:
    """A file that is no TOML is a recorded call."""
    written = {path: load_scenario(path) for path in files if path.suffix.lower() == ".toml"}
    stems = [path.stem for path in files]
    cases = []
    for path in files:
        name = path.stem if stems.count(path.stem) == 1 else str(path)
        recorded = None if path in written else RecordedCaller(path, transcriber)
        for take in range(repeats):
            scenario = written.get(path) or Scenario(step=(Step(pause=0),))
            if voices:
                scenario = scenario.model_copy(update={"voice": voices[take % len(voices)]})
            caller = recorded or SyntheticCaller(scenario, mouth, take)
            cases.append(Case(name, take + 1, scenario, caller))
    return cases
