"""What is known of a call as it is answered, which is all that a new core needs."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from bridge.agent import Agent
from bridge.pbx.line import Caller


@dataclass(frozen=True)
class Heading:
    id: str  # the record's own, as a PBX chooses the call's and may repeat it
    call: str  # as in the log and in messages
    agent: str
    language: str
    began: datetime
    caller: Caller
    can_transfer: bool
    passed_in: dict[str, str]

    @staticmethod
    def of(
        agent: Agent, call: str, began: datetime, caller: Caller, can_transfer: bool
    ) -> "Heading":
        own_id, code, passed_in = secrets.token_hex(16), agent.language.code, dict(agent.passed_in)
        return Heading(own_id, call, agent.name, code, began, caller, can_transfer, passed_in)
