"""What an admin pastes into each PBX. The files in dialplan/ are these, for the defaults."""

import itertools
from dataclasses import dataclass
from enum import StrEnum

import jinja2

from bridge.config import Config
from bridge.dialogue import briefing
from bridge.errors import ConfigError
from bridge.pbx import variables
from bridge.pbx.freeswitch import watchdog

FIRST_EXTENSION = 7000


class Pbx(StrEnum):
    ASTERISK = "asterisk"
    FREEPBX = "freepbx"
    FREESWITCH = "freeswitch"
    FUSIONPBX = "fusionpbx"


@dataclass(frozen=True)
class Entry:
    agent: str
    extension: str
    context: str | None
    fallback: str
    mailbox: str
    fax: str | None
    is_example: bool  # its fallback is only a placeholder


def render(
    pbx: Pbx, config: Config, host: str | None = None, plain: bool = False, ulaw: bool = False
) -> str:
    """`host` is this machine as the PBX reaches it. `plain` and `ulaw` are for a WebSocket."""
    host = host or config.listen.host
    if host == "0.0.0.0":
        raise ConfigError("listen.host is every address: name the one for the PBX with --host")
    is_asterisk = pbx in (Pbx.ASTERISK, Pbx.FREEPBX)
    port = "agi_port" if is_asterisk else "esl_port"
    if not getattr(config.listen, port):
        raise ConfigError(f"listen.{port} is 0, which takes any port: a dialplan needs a fixed one")
    if (plain or ulaw) and not config.websocket:
        raise ConfigError("--plain and --ulaw need a [websocket] table in the configuration")
    audio = "&audio=websocket" + "&control=plain" * plain + "&codec=ulaw" * ulaw
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(f"{pbx}.jinja").render(
        entries=_entries(config, example="1000" if pbx is Pbx.FREESWITCH else "100"),
        config=config,
        host=host,
        audio=audio if config.websocket else "",
        most_visits=variables.MOST_VISITS,
        watchdog=watchdog,
        briefing_seconds=round(briefing.LONGEST_SECONDS),
        watchdog_seconds=variables.WATCHDOG_SECONDS,
    )


def _entries(config: Config, example: str) -> list[Entry]:
    routes = {name: config.route(name) for name in config.agent_folders}
    taken = {each for route in routes.values() for each in (route.extension, *route.destinations)}
    for name, route in routes.items():
        if route.extension == example and not route.fallback:
            raise ConfigError(
                f"routes.{name}: expected a fallback, as the usual {example} is taken"
            )
    free = (each for each in map(str, itertools.count(FIRST_EXTENSION)) if each not in taken)
    return [
        Entry(
            name,
            route.extension or next(free),
            route.context,
            route.fallback or example,
            route.voicemail or example,
            route.fax,
            is_example=not route.fallback,
        )
        for name, route in routes.items()
    ]
