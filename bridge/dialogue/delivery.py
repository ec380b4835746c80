"""Giving a reply's lines to the speaker as they become ready, each in a fresh wording."""

from bridge.dialogue.exchange import Exchange
from bridge.dialogue.reply import Reply
from bridge.dialogue.variety import Variety
from bridge.language import Language
from bridge.turns.speaker import Role, Speaker


class Delivery:
    def __init__(self, speaker: Speaker, variety: Variety, language: Language) -> None:
        self._speaker, self._variety, self._language = speaker, variety, language

    def say_notice(self, reply: Reply) -> None:
        for clause in self._language.clauses(reply.notice):
            self._speaker.say(clause, Role.NOTICE)
        reply.notice = ""

    def say_new_lines(self, exchange: Exchange) -> None:
        reply, variety = exchange.reply, self._variety
        for at in range(exchange.lines_said, len(reply.lines)):
            if not reply.verbatim:  # in place, so that "Sorry?" gets the same wording
                reply.lines[at] = variety.vary(reply.lines[at])
            lines = [reply.lines[at]]
            if at == 0:
                lines[:0] = (
                    variety.lead_in(lines[0]) if reply.matches and not reply.verbatim else []
                )
                variety.opened_with(lines[0])
            self.say(exchange, *lines)
        exchange.lines_said = len(reply.lines)
        for match in reply.matches:
            variety.gave(match)

    def say(self, exchange: Exchange, *lines: str) -> None:
        for text in (text for line in lines for text in self._language.clauses(line)):
            exchange.clauses.append(clause := self._speaker.say(text))
            self._variety.said(clause)
