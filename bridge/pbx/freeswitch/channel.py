"""What FreeSWITCH says of a call when it hands it over."""

import re
from collections.abc import Sequence

from bridge.config import Config
from bridge.errors import ProtocolError
from bridge.pbx import variables
from bridge.pbx.freeswitch.esl import EventSocket
from bridge.pbx.line import AgentPath, Caller, Stage

_ID = re.compile(r"[\w.-]{1,128}", re.ASCII)
_LAST_TRANSFER = "TRANSFER_SOURCE"
_RINGBACK = "%(2000,4000,440,480)"  # North America's, where the dialplan has set none


class Channel:
    def __init__(self, fields: dict[str, str], config: Config) -> None:
        self.id = fields.get("Unique-ID", "")
        if not _ID.fullmatch(self.id):
            raise ProtocolError("not FreeSWITCH's outbound socket: its reply names no channel")
        self.caller = Caller(
            fields.get("Caller-Caller-ID-Number", ""), fields.get("Caller-Caller-ID-Name", "")
        )
        self.variables = {
            name.removeprefix("variable_").upper(): value  # FreeSWITCH ignores their case
            for name, value in fields.items()
            if name.startswith("variable_")
        }
        path = AgentPath.parse(self.variables.get("SOCKET_PATH", ""))
        extension = fields.get("Caller-Destination-Number", "")
        self.stage, self.agent_name = path.stage, path.agent_name or config.agent_at(extension)
        has_a_watchdog = self.variables.keys() >= {variables.WATCHDOG, variables.FALLBACK}
        self.is_watched = has_a_watchdog and self.stage is not Stage.BRIEF
        # While we were frozen, the watchdog may have sent it on.
        self.is_waiting = self.variables.get("CURRENT_APPLICATION", "socket") == "socket"
        has_api = fields.get("Control") == "full"
        if fields.get("Socket-Mode") != "async" or (self.is_watched and not has_api):
            raise ProtocolError("in the dialplan, write `async full` after the socket's address")
        route = config.route(self.agent_name)
        self._defaults = {
            variables.CONTEXT: route.context or fields.get("Caller-Context", "default"),
            variables.FALLBACK: route.fallback,
            variables.FAX: route.fax,
            "RINGBACK": _RINGBACK,
        }

    async def complete(self, esl: EventSocket, wanted: Sequence[str]) -> None:
        """Adds global variables, and sets those that a dialplan written by hand has left out."""
        known = self.variables
        known |= await esl.get([n for n in (*wanted, "RINGBACK", "HOLD_MUSIC") if n not in known])
        missing = {n: value for n, value in self._defaults.items() if value and n not in known}
        known |= missing
        # These two are about this socket only, but FreeSWITCH would keep them for the next.
        esl.set(missing | {"socket_path": "", variables.WATCHDOG: ""})

    async def has_moved(self, esl: EventSocket) -> bool:
        """The event that tells of a transfer can come seconds after it."""
        latest = (await esl.get([_LAST_TRANSFER])).get(_LAST_TRANSFER)
        return esl.has_ended or latest != self.variables.get(_LAST_TRANSFER)
