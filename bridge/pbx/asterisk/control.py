"""The text messages of Asterisk's WebSocket channel, which come as plain words or as JSON."""

import json
from dataclasses import dataclass, field

from bridge.errors import ProtocolError


@dataclass(frozen=True)
class Notice:
    event: str
    is_json: bool
    fields: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)  # only JSON has any

    def command(self, name: str) -> str:
        """In the same format, as Asterisk takes only one on a connection."""
        return json.dumps({"command": name}) if self.is_json else name


def parse_notice(text: str) -> Notice:
    if not text.lstrip().startswith("{"):
        event, *pairs = text.split() or [""]
        return Notice(event, False, dict(pair.partition(":")[::2] for pair in pairs))
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        raise ProtocolError("a control message is not valid JSON") from None
    fields, variables = _texts(message), _texts(message.get("channel_variables"))
    # A variable that is inherited without end keeps its two underscores.
    variables = {name.lstrip("_"): value for name, value in variables.items()}
    return Notice(fields.get("event", ""), True, fields, variables)


def _texts(table: object) -> dict[str, str]:
    items = table.items() if isinstance(table, dict) else ()
    return {name: value for name, value in items if isinstance(value, str)}
