"""A call's record for a terminal."""

import math
from collections.abc import Iterator
from datetime import datetime

from bridge.records.calls.steps import Json
from bridge.records.wording import plain

_COLUMNS, _COLUMNS_A_SECOND = 80, 2
_MARKS = {"speech": "#", "reply": "#", "notice": "#", "key": "k", "music": "~"}
_SLOW_MS = 1500
_WORTH_SHOWING = 0.05


def drawn(record: Json) -> Iterator[str]:
    began = datetime.fromisoformat(record["began"]).astimezone()
    yield plain(f"Call {record['call']}, record {record['id']}")
    yield plain(f"{began:%Y-%m-%d %H:%M:%S}, {record['agent']}, from {who_called(record)}")
    yield plain(f"{record['seconds']:.0f} s, {record['outcome']}: {record['cause']}")
    if record["from_journal"]:
        yield "This is from the call's journal, in which every number is masked."
    if record["masked"]:
        yield "Part of it is masked: sevens and x's may be stand-ins."
    yield ""
    yield from _lanes(record)
    rows = [*_sounds(record), *_decisions(record), *_gaps(record), *_log(record)]
    for at, who, text in sorted(rows, key=lambda row: row[0]):
        yield f"{at:8.2f}  {who:7} {plain(text)}"


def who_called(record: Json) -> str:
    return plain(f"{record['caller']['name']} {record['caller']['number']}") or "unknown"


def _lanes(record: Json) -> Iterator[str]:
    width = math.floor(record["seconds"] * _COLUMNS_A_SECOND) + 1
    lanes = {who: [" "] * width for who in ("caller", "agent")}
    for entry in record["timeline"]:
        first, last = (int(entry[key] * _COLUMNS_A_SECOND) for key in ("start", "end"))
        for column in range(first, min(last + 1, width)):
            lanes[entry["who"]][column] = _MARKS.get(entry["kind"], "o")
    for start in range(0, width, _COLUMNS):
        ticks = range(start, min(start + _COLUMNS, width), 10)
        yield (" " * 7 + "".join(f"|{f'{at // _COLUMNS_A_SECOND} s':9}" for at in ticks)).rstrip()
        for who, lane in lanes.items():
            yield f"{who:7}{''.join(lane[start : start + _COLUMNS])}".rstrip()
    yield "       # speech   o noise or filler   k key   ~ music"
    yield ""


def _sounds(record: Json) -> Iterator[tuple[float, str, str]]:
    until = {"caller": 0.0, "agent": 0.0}
    for entry in record["timeline"]:
        who, kind, text = entry["who"], entry["kind"], entry["text"]
        other = "agent" if who == "caller" else "caller"
        notes = [] if kind in ("speech", "reply") else [kind]
        notes += [f"{entry['end'] - entry['start']:.1f} s"] if kind != "key" else []
        if kind != "music":
            notes += [f"OVER THE {other.upper()}"] if entry["start"] < until[other] else []
            until[who] = entry["end"]
        if "cut_after" in entry:
            notes.append(f'CUT OFF after "{entry["cut_after"]}"')
        words = f'"{text}"' if text else "..." * (kind == "speech")
        yield entry["start"], who, f"{words} ({', '.join(notes)})"


def _decisions(record: Json) -> Iterator[tuple[float, str, str]]:
    for decision in record["decisions"]:
        yield decision["at"], "", f"- {_in_words(decision)}"


def _in_words(decision: Json) -> str:
    match decision:
        case {"kind": "end_of_turn", "probability": probability, "wait": wait}:
            then = ", then reassure" if decision["unfinished"] else ""
            return f"finished? {probability:.2f}, so wait {wait:.2f} s from the last word{then}"
        case {"kind": "meaning", "intents": intents}:
            chances = intents | {k: v for k, v in decision.items() if isinstance(v, float)}
            likely = [
                (p, name) for name, p in chances.items() if name != "at" and p >= _WORTH_SHOWING
            ]
            named = ", ".join(f"{name} {p:.2f}" for p, name in sorted(likely, reverse=True))
            return f"meaning: {named or 'no intent, no danger'}"
        case {"kind": "search", "matches": matches}:
            found = (
                f"{each['probability']:.2f}{'' if each['sure'] else ' (unsure)'} "
                f'{each["place"]} "{each["sentence"]}"'
                for each in matches
            )
            nothing = "small talk" if decision["small_talk"] else "nothing"
            return f"search: {'; '.join(found) or nothing}"
    details = (str(value) for key, value in decision.items() if key not in ("at", "kind"))
    return f"{decision['kind'].replace('_', ' ')}: {', '.join(details)}"


def _gaps(record: Json) -> Iterator[tuple[float, str, str]]:
    for turn in record["turns"]:
        gap, filler = turn["gap_ms"], turn["filler_ms"]
        before = "" if filler is None else f"; a filler came at {filler} ms"
        if gap is None:
            yield turn["taken"], "gap", f"NO ANSWER WAS HEARD{before}"
            continue
        stages = " + ".join(f"{name} {ms}" for name, ms in turn["stages_ms"].items())
        slow = "SLOW " * (gap > _SLOW_MS)
        yield turn["ended"] + (gap - 1) / 1000, "gap", f"{slow}{gap} ms = {stages}{before}"


def _log(record: Json) -> Iterator[tuple[float, str, str]]:
    return ((line["at"], "log", f"{line['level']} {line['text']}") for line in record["log"])
