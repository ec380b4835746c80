"""Danger: the safety text, an alert, and the on-call list until someone accepts."""

from collections.abc import Callable
from dataclasses import replace

from bridge.agent import Agent
from bridge.decisions.result import Decisions
from bridge.dialogue.reply import About, LookUp, Reply, Situation, yes_or_no_ask
from bridge.dialogue.stock import StockReplies
from bridge.flows.definition import URGENT
from bridge.flows.walk import Walk
from bridge.language import plain
from bridge.office.party import Party
from bridge.records.memo import MemoKind, MemoState
from bridge.values.reading import yes_or_no


class Emergency:
    def __init__(self, agent: Agent, stock: StockReplies, walk: Walk) -> None:
        self._agent, self._stock, self._walk = agent, stock, walk
        self._safety = agent.danger.say or agent.language.phrases.safety
        listed = [party for name in agent.danger.on_call if (party := agent.directory.party(name))]
        self._on_call = listed or list(filter(None, [agent.directory.operator]))
        emails = (*(email for party in self._on_call for email in party.emails), *agent.messages_to)
        self._everyone = Party("", emails=tuple(dict.fromkeys(emails)))

    def is_in(self, decisions: Decisions, situation: Situation) -> bool:
        """Not while the caller is describing the one that they have reported."""
        agent, step = self._agent, situation.ask.step
        is_being_told = step and step.place and step.place.began_at == URGENT
        is_being_asked = (situation.ask.put_off or situation.ask).about in (
            About.DANGER,
            About.HUMAN,
        )
        bars = agent.thresholds
        least = max(bars.danger, bars.danger_sure) if is_being_asked else bars.danger
        return agent.danger.enabled and decisions.danger >= least and not is_being_told

    def raised(self, words: str, situation: Situation, then: Reply | None = None) -> Reply:
        """`then` takes the place of ringing anyone."""
        last = situation.place
        place = replace(self._walk.fresh(URGENT, words, situation), is_over=True)
        so_far = replace(last, run=place.run, memos_left=0) if last and not last.is_over else place
        alert = self._walk.memo(so_far, MemoKind.URGENT, MemoState.COMPLETE)
        alert = replace(alert, to="", emails=self._everyone.emails, words=words)
        reply = then or self.ringing(words, situation._replace(runs=place.run))
        return replace(reply, notice=self._safety, memos=(alert,), place=reply.place or place)

    def in_doubt(
        self, words: str, situation: Situation, if_not: Callable[[Situation], Reply | LookUp]
    ) -> Reply:
        """Only a no keeps it from ringing. The safety text and the alert do not wait for that."""
        language = self._agent.language

        def on_answer(answer: str, now: Situation) -> Reply | LookUp:
            denies = language.flows.no_danger.search(plain(answer))
            if not denies and yes_or_no(answer, language) != "no":
                more = "" if language.intent(answer) else answer
                return self.ringing(f"{words} {more}".strip(), now)
            if not (denies or now.heard):
                return ask.again()
            reply = if_not(now)
            memos = (replace(alert, state=MemoState.WITHDRAWN),)
            if isinstance(reply, LookUp):
                return reply._replace(memos=memos)
            return replace(reply, memos=memos + reply.memos)

        ask = replace(
            yes_or_no_ask(About.DANGER, language.phrases.is_it_an_emergency),
            returns_to=situation.ask.step,
            on_answer=on_answer,
            on_silence=lambda: self.ringing(words, situation._replace(runs=situation.runs + 1)),
        )
        raised = self.raised(words, situation, ask.again())
        (alert,) = raised.memos
        return raised

    def ringing(self, words: str, situation: Situation) -> Reply:
        if not self._stock.can_transfer:
            return self._taking_details(situation).after(self._stock.phrases.cannot_transfer)
        targets = dict.fromkeys(target for party in self._on_call for target in party.targets)
        if not self._agent.danger.on_call and not any(target.warm for target in targets):
            return self._stock.transfers.at_once(None, words, "an emergency")
        return self._stock.transfers.on_call(list(targets), words)

    def not_taken(self, situation: Situation) -> Reply:
        return self._taking_details(situation).after(
            self._stock.phrases.nobody_on_call, self._safety
        )

    def _taking_details(self, situation: Situation) -> Reply:
        return self._walk.begin(URGENT, "", situation, self._everyone)
