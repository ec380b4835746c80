"""Rewriting written forms, such as "£2.50" or "17:30", as a person says them."""

import re
from collections.abc import Sequence

from bridge.values.pack import Rewrites

_WORKED_OUT = re.compile(r"<(digits|hour|month) ([^<>]*)>")


def as_spoken(text: str, rules: Rewrites, months: Sequence[Sequence[str]]) -> str:
    def work_out(marked: re.Match[str]) -> str:
        kind, written = marked.groups()
        if kind == "digits":
            return ", ".join(" ".join(group) for group in re.findall(r"\d+", written))
        return str((int(written) - 1) % 12 + 1) if kind == "hour" else months[int(written) - 1][0]

    for pattern, rule in rules.items():
        text = pattern.sub(rule, text)
        if "<" in rule:
            text = _WORKED_OUT.sub(work_out, text)
    return " ".join(text.split())
