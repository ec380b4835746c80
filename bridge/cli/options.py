"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from bridge.agent import Agent
from bridge.agent_folder import configured_agent, load_agent
from bridge.config import Config
from bridge.errors import ConfigError

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", "-c", envvar="TURNBRIDGE_CONFIG", help="The configuration file."),
]
AgentChoice = Annotated[
    str | None,
    typer.Option(help="An agent's name or its folder.", show_default="the default agent"),
]


def chosen_agent(name_or_folder: str | None, config: Config) -> Agent:
    name = name_or_folder or config.default_agent
    if name in config.agent_folders:
        return configured_agent(name, config)
    if not Path(name).is_dir():
        names = ", ".join(config.agent_folders)
        raise ConfigError(
            f"expected an agent's folder or one of {names}, got {name!r}; "
            "an agent of your own needs its configuration: --config FILE"
        )
    return load_agent(Path(name).resolve().name, Path(name), delivers=config.delivers)
