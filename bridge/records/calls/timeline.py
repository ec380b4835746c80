"""Who made a sound when."""

from bridge import commands, events
from bridge.records.calls.course import Course
from bridge.records.calls.steps import Json
from bridge.turns.speaker import Clause


def timeline(course: Course) -> list[Json]:
    entries = [*_caller(course), *_agent(course), *_keys_and_music(course)]
    return sorted(entries, key=lambda entry: entry["start"])


def _entry(who: str, kind: str, start: float, end: float, text: str = "") -> Json:
    return {"who": who, "kind": kind, "start": round(start, 3), "end": round(end, 3), "text": text}


def _caller(course: Course) -> list[Json]:
    kinds = {None: "unrecognised", "": "noise"}
    return [
        _entry("caller", kinds.get(sound.text, "speech"), sound.start, sound.end)
        | {"text": "" if sound.joined else sound.text or ""}
        for sound in course.sounds
    ]


def _agent(course: Course) -> list[Json]:
    entries = []
    for stretch in course.stretches:
        say, end = stretch.say, stretch.end or stretch.start
        entry = _entry("agent", say.role, stretch.start, end, say.text)
        if stretch.share < 1:
            entry["cut_after"] = Clause(say.text, share_heard=stretch.share).heard
        entries.append(entry)
    return entries


def _keys_and_music(course: Course) -> list[Json]:
    entries: list[Json] = []
    music: Json | None = None
    for step in course.steps:
        if isinstance(step.event, events.KeyPressed):
            entries.append(_entry("caller", "key", step.at, step.at, step.event.key))
        for command in step.commands:
            if command == commands.Music(on=True):
                entries.append(music := _entry("agent", "music", step.at, course.seconds))
            elif music and isinstance(command, commands.Music | commands.EndCall):
                music["end"], music = round(step.at, 3), None
    return entries
