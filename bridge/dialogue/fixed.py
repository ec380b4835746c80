"""What an agent may say whatever its documents hold, so that it can be rendered beforehand."""

from collections.abc import Iterator
from itertools import islice

from bridge.agent import Agent
from bridge.dialogue.transfer import announcement, is_warm

_MOST_PARTIES = 30  # the names of the rest are rendered when they are asked for


def fixed_phrases(agent: Agent) -> Iterator[str]:
    language, flow = agent.language, agent.flow
    openings = [opening for by_value in agent.when.values() for opening in by_value.values()]
    texts = [
        agent.notice,
        agent.greeting,
        *(text for each in openings for text in (each.notice, each.greeting)),
        agent.danger.say,
        *dict(language.phrases).values(),
        *(text for texts in language.variants.values() for text in texts),
        *(question for _, question in language.flows.read_backs),
        *language.flows.keypad.values(),
        *language.flows.spell_it.values(),
        *(value.ask for value in flow.values.values()),
        *(text for s in flow.steps.values() for text in (s.say, s.confirm, *s.wording.values())),
    ]
    sentences = (sentence for text in texts for sentence in language.sentences(text or ""))
    yield from (sentence for sentence in sentences if "{" not in sentence)
    for party in (None, *islice(agent.directory.parties, _MOST_PARTIES)):
        for warm in {False, bool(party and is_warm(party))}:
            yield announcement(party, warm, language)
