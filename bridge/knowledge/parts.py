"""The separate things that one turn asks."""

from bridge.language import Language

_MOST_PARTS = 3


def questions_in(turn: str, language: Language) -> list[str]:
    """A story stays with the question that follows it, and an afterthought with the one before."""
    patterns = language.questions
    parts, story = [], ""
    for piece in filter(None, map(str.strip, patterns.part.split(turn))):
        story = f"{story} {piece}".strip()
        if patterns.opens_a_question.match(piece) and not patterns.asks_nothing.fullmatch(piece):
            parts.append(story)
            story = ""
    if story and parts:
        parts[-1] += f" {story}"
    if not 1 < len(parts) <= _MOST_PARTS:
        return [turn]
    return [part.rstrip(",;") + "?" * (part[-1] not in ".?!") for part in parts]
