"""From the core's command to what the runner needs."""

from datetime import datetime

from bridge.actions.definition import Request
from bridge.agent import Agent
from bridge.commands import Act


def request_for(command: Act, agent: Agent, call: str) -> Request:
    flow, now = agent.flow, datetime.now(agent.time_zone)
    step, action = flow.steps[command.step], flow.action_at(command.step)
    assert step.action
    names = (*action.arguments, *action.returns)
    kinds = {name: flow.values[name].expected(agent.region, now.date()) for name in names}
    outcomes, attempt = frozenset(step.on), command.changes_made
    return Request(
        agent.name,
        step.action,
        action,
        command.arguments,
        kinds,
        outcomes,
        call,
        attempt,
        now,
        command.unconfirmed,
    )
