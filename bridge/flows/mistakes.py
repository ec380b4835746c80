"""Mistakes in a flow as a whole: names that lead nowhere, and steps that nothing leads to."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches

from bridge.actions.definition import OK
from bridge.flows.definition import (
    DECLINED,
    DIALPLAN,
    HOURS,
    OPENS,
    TALK,
    Flow,
    Step,
    blanks,
)
from bridge.values.expected import Kind

Key = tuple[str, ...]
Mistake = tuple[Key, str]


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    names = sorted(known)
    close = get_close_matches(name, names, 1)
    listed = f"one of {', '.join(names)}" if 0 < len(names) <= 12 else "one that is defined"
    return f"unknown {what} {name!r}: expected {close[0] if close else listed}"


def in_names(flow: Flow, has_calendar: bool) -> Iterator[Mistake]:
    """The other checks rely on there being none of these."""
    steps, values = [TALK, *flow.steps], flow.values

    def check(
        key: Key, what: str, names: Iterable[str | None], known: Iterable[str]
    ) -> Iterator[Mistake]:
        return ((key, unknown(what, n, known)) for n in names if n and n not in known)

    yield from check(("start",), "step", [flow.start], steps)
    if TALK in flow.steps:
        yield (
            ("steps", TALK),
            f"{TALK} is the built-in step that answers questions; rename this one",
        )
    for name, intent in flow.intents.items():
        yield from check(("intents", name, "then"), "step", [intent.then], steps)
    for name, action in flow.actions.items():
        for key in ("arguments", "returns"):
            yield from check(("actions", name, key), "value", getattr(action, key), values)
    for name, value in values.items():
        if value.when_open and not has_calendar:
            yield ("values", name, "when_open"), "expected an hours.csv beside this file"
    sayable = [*values, OPENS] if has_calendar else list(values)
    for name, step in flow.steps.items():
        at = ("steps", name)
        yield from check((*at, "then"), "step", [step.then], steps)
        yield from check((*at, "on"), "step", step.on.values(), steps)
        yield from check((*at, "amend"), "step", [step.amend], flow.steps)
        yield from check((*at, "action"), "action", [step.action], flow.actions)
        for key in ("ask", "forget"):
            yield from check((*at, key), "value", getattr(step, key), values)
        yield from check((*at, "use"), "value", [*step.use, *step.use.values()], values)
        for one, other in step.use.items():
            if one in values and other in values and values[one].kind != values[other].kind:
                yield (*at, "use"), f"expected {one} and {other} to be of one kind"
        for key, text in _sentences(flow, step):
            yield from check((*at, key), "value", blanks(text), sayable)
        if step.branch and not step.branch.startswith(DIALPLAN):
            yield from check((*at, "branch"), "value", [step.branch], [*values, HOURS])


def in_targets(flow: Flow, is_listed: Callable[[str], bool]) -> Iterator[Mistake]:
    for name, step in flow.steps.items():
        for key in ("to", "transfer"):
            if (whom := getattr(step, key)) and not is_listed(whom):
                yield ("steps", name, key), unlisted(whom)


def unlisted(whom: str) -> str:
    cure = "give its full name, or add it to directory.csv or the targets of the agent's route"
    return f"unknown target {whom!r}: {cure}"


def in_paths(flow: Flow, built_in: Flow, ways_in: Iterable[str]) -> Iterator[Mistake]:
    entries = [flow.start, *ways_in, *(intent.then for intent in flow.intents.values())]
    known = _known_on_entering(flow, entries)
    for name, step in flow.steps.items():
        if name in known:
            yield from (
                (("steps", name, key), text) for key, text in _in_step(flow, step, known[name])
            )
        elif name not in built_in.steps:
            yield ("steps", name), "unreachable: no intent, step or start leads here"
    if ringing := _rings_unasked(flow):
        cause = "a silent caller would get here, and trouble someone: ask a question first"
        yield ("steps", ringing), cause
    for name in flow.steps:
        if _goes_round(flow, name):
            yield ("steps", name, "then"), "leads back here without asking or doing anything"


def _sentences(flow: Flow, step: Step) -> list[tuple[str, str | None]]:
    asked = (step.wording.get(n) or flow.values[n].ask for n in step.ask if n in flow.values)
    return [("say", step.say), ("confirm", step.confirm), *(("ask", text) for text in asked)]


def _known_on_entering(flow: Flow, entries: Iterable[str]) -> dict[str, frozenset[str]]:
    """For each step that can be reached, the values that every way to it has given."""
    known: dict[str, frozenset[str]] = {}
    pending: list[tuple[str, frozenset[str]]] = [(name, frozenset()) for name in entries]
    while pending:
        name, given = pending.pop()
        if name == TALK or (name in known and known[name] <= given):
            continue
        known[name] = given = given & known.get(name, given)
        step = flow.steps[name]
        given = _known_inside(step, given)
        after = given.union(flow.action_at(name).returns if step.action else ())
        pending += [(each, after) for each in step.leads_to]
        pending += [(step.on[DECLINED], given)] if step.confirm and DECLINED in step.on else []
        pending += [(step.amend, frozenset())] if step.amend else []
    return known


def _known_inside(step: Step, before: frozenset[str]) -> frozenset[str]:
    return before.difference(step.forget).union(step.use, step.ask)


def _in_step(flow: Flow, step: Step, before: frozenset[str]) -> Iterator[tuple[str, str]]:
    action = flow.actions[step.action] if step.action else None
    inside = _known_inside(step, before)
    needs = {
        "say": (blanks(step.say), before),
        "confirm": (blanks(step.confirm), inside),
        "action": (set(action.arguments if action else ()), inside),
        "branch": ({step.branch or ""}.intersection(flow.values), inside),
    }
    for key, (needed, given) in needs.items():
        for name in sorted(needed - given - {OPENS}):
            yield key, f"{name} may not have been asked for yet"
    for name in step.ask:
        if not (flow.values[name].ask or name in step.wording):
            yield "ask", f"expected a question for {name}: set values.{name}.ask"
    if action and action.changes and not step.confirm:
        cause = "expected confirm beside it, or changes = false in the action if it only looks up"
        yield "action", cause
    if OK in step.on and action:
        yield "on", f"{OK} goes to then"
    cases = _cases(flow, step)
    for case in step.on if cases else ():
        if case.casefold() not in cases:
            yield "on", unknown("case", case, cases)


def _cases(flow: Flow, step: Step) -> list[str]:
    """Empty where there can be any."""
    declined = [DECLINED] if step.confirm else []
    if not (step.branch or step.action):
        return declined
    value = flow.values.get(step.branch or "")
    if step.branch == HOURS and not value:
        return ["open", "closed", *declined]
    if value and value.kind is Kind.YES_NO:
        return ["yes", "no"]
    return (
        [choice.casefold() for choice in (*value.choices, *declined)]
        if value and value.choices
        else []
    )


def _rings_unasked(flow: Flow) -> str | None:
    pending, seen = [flow.start], {TALK}
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            step = flow.steps[name]
            if not (step.ask or step.confirm):
                if step.transfer or step.leave:
                    return name
                pending += step.leads_to
    return None


def _goes_round(flow: Flow, name: str) -> bool:
    chain = list(flow.ahead(name))
    waits = any(step.forget or step.use or step.confirm or step.deed for step in chain)
    return chain[-1].then == name and not waits
