"""What an agent may say whatever its documents hold, so that it can be rendered beforehand."""

from collections.abc import Iterator

from bridge.agent import Agent
from bridge.dialogue.transfer import announcement


def fixed_phrases(agent: Agent) -> Iterator[str]:
    phrases = agent.language.phrases
    openings = [opening for by_value in agent.when.values() for opening in by_value.values()]
    yield from (agent.notice, agent.greeting)
    for opening in openings:
        yield from filter(None, (opening.notice, opening.greeting))
    variants = (text for texts in agent.language.variants.values() for text in texts)
    yield from (text for text in (*dict(phrases).values(), *variants) if "{" not in text)
    for target in (None, *agent.targets):
        for warm in {False, bool(target and target.warm)}:
            yield announcement(target, warm, agent.language)
