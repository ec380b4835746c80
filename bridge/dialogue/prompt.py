"""What the LLM reads: a prefix that is fixed for each agent, then this turn."""

from collections.abc import Sequence

from bridge.agent import Agent
from bridge.commands import Message
from bridge.language import Language


def prefix_for(agent: Agent) -> list[Message]:
    writer = agent.language.writer
    prefix = [Message("system", f"{agent.prompt}\n{writer.rules}")]
    for question, reply in writer.examples:
        prefix += [Message("user", question), Message("assistant", reply)]
    return prefix


def with_facts(question: str, facts: Sequence[str], language: Language) -> Message:
    template = language.writer.with_facts
    return Message("user", template.format(facts=" ".join(facts), question=question))
