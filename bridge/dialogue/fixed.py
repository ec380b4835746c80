"""What an agent may say whatever its documents hold, so that it can be rendered beforehand."""

from collections.abc import Iterator

from bridge.agent import Agent
from bridge.dialogue.transfer import spoken_name


def fixed_phrases(agent: Agent) -> Iterator[str]:
    phrases = agent.language.phrases
    openings = [opening for by_value in agent.when.values() for opening in by_value.values()]
    yield from (agent.notice, agent.greeting)
    for opening in openings:
        yield from filter(None, (opening.notice, opening.greeting))
    yield from (text for _, text in phrases if "{" not in text)
    for target in (None, *agent.targets):
        name = spoken_name(target, agent.language)
        yield phrases.transferring_to.format(name=name)
        if target and target.warm:
            yield phrases.trying.format(name=name)
