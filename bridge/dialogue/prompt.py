"""What the LLM reads: a prefix that is fixed for each agent, then this turn."""

from collections.abc import Sequence

from bridge.agent import Agent
from bridge.commands import Message
from bridge.dialogue.cleaner import cleaned
from bridge.dialogue.variety import Variety
from bridge.knowledge.finding import Match

_LONGEST_INSTRUCTIONS_CHARACTERS = 3000  # they share the context with the facts and the question
_LONGEST_NOTED_FACT_WORDS = 12  # the caller waits while the LLM reads it


def instructions_of(agent: Agent) -> str:
    """The model's copy of the prompt."""
    text = (
        cleaned(agent.prompt, agent.language.code) if agent.switches.clean_prompt else agent.prompt
    )
    if len(text) <= _LONGEST_INSTRUCTIONS_CHARACTERS:
        return text
    return " ".join(agent.language.sentences(text[:_LONGEST_INSTRUCTIONS_CHARACTERS])[:-1])


def prefix_for(agent: Agent) -> list[Message]:
    writer = agent.language.writer
    prefix = [Message("system", f"{instructions_of(agent)}\n{writer.rules}")]
    for question, reply in writer.examples:
        prefix += [Message("user", question), Message("assistant", reply)]
    return prefix


def turn_for(words: str, sources: Sequence[Match], variety: Variety, agent: Agent) -> Message:
    """The facts come after the caller's latest words, where a small model still uses them."""
    writer = agent.language.writer
    lines = [writer.caller.format(words=words)]
    if agent.switches.note:
        given = [" ".join(each.split()[:_LONGEST_NOTED_FACT_WORDS]) for each in variety.facts_given]
        lines[:0] = [writer.note_given.format(facts=" ".join(given))] * bool(given)
        openers = ", ".join(variety.openers)
        lines[:0] = [writer.note_openers.format(openers=openers)] * bool(openers)
    if sources:
        facts = dict.fromkeys(line for match in sources for line in match.quote)
        lines.append(writer.facts.format(facts=" ".join(facts)))
    return Message("user", "\n".join(lines))
