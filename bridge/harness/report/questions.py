"""What the judges are asked."""

from functools import cache

from bridge import shipped, tomlfile

OVERALL = "overall"  # a listener's one question; for other judges, the majority of the qualities


class Questions(tomlfile.Table):
    role: str
    recorded_caller: str
    one_question: str
    reply_start: str
    all_questions: str
    qualities: dict[str, str]


@cache
def questions() -> Questions:
    return tomlfile.load(shipped.ROOT / "prompts" / "judging.toml", Questions)
