"""Reading an agent's flow.toml, which is laid over the language's built-in steps."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from bridge import shipped, tomlfile
from bridge.actions import checking
from bridge.flows import mistakes
from bridge.flows.definition import CALL_BACK, MESSAGE, URGENT, Flow


@cache
def built_in_flow(language_code: str, takes_messages: bool) -> Flow:
    flow = tomlfile.load(shipped.LANGUAGES / language_code / "flows" / "built_in.toml", Flow)
    return flow if takes_messages else flow.model_copy(update={"intents": {}})


def load_flow(
    path: Path, built_in: Flow, has_calendar: bool, is_listed: Callable[[str], bool]
) -> Flow:
    flow = tomlfile.load(path, Flow).over(built_in)
    found = list(mistakes.in_names(flow, has_calendar))
    found += [] if found else mistakes.in_paths(flow, built_in, (MESSAGE, CALL_BACK, URGENT))
    found += mistakes.in_targets(flow, is_listed)
    for name, action in flow.actions.items():
        found += [(("actions", name), cause) for cause in checking.mistakes(action)]
    tomlfile.refuse(path, found)
    return flow
