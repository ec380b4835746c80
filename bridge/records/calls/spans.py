"""A call as OTLP/JSON. Collectors are read by many, so it has nothing of the caller's."""

from bisect import bisect_right
from collections.abc import Sequence

from bridge.records.calls.course import Course
from bridge.records.calls.heading import Heading
from bridge.records.calls.steps import Json

_INTERNAL, _SERVER = 1, 2
_ERROR = 2


def spans(heading: Heading, course: Course, turns: Sequence[Json], outcome: str) -> Json:
    made: list[Json] = []
    began = round(heading.began.timestamp() * 1e6) * 1000

    def add(name: str, start: float, end: float, parent: str, facts: Json) -> str:
        span: Json = {
            "traceId": heading.id,
            "spanId": f"{len(made) + 1:016x}",
            "parentSpanId": parent,
            "name": name,
            "kind": _INTERNAL if parent else _SERVER,
            "startTimeUnixNano": str(began + round(start * 1e9)),
            "endTimeUnixNano": str(began + round(end * 1e9)),
            "attributes": _attributes({f"turnbridge.{key}": each for key, each in facts.items()}),
        }
        if facts.get("result") in ("failed", "interrupted"):
            span["status"] = {"code": _ERROR}
        made.append(span)
        return str(span["spanId"])

    about = {"call": heading.call, "agent": heading.agent, "result": outcome}
    call = add("call", 0, course.seconds, "", about)
    parents = [(0.0, 0.0, call)]
    for turn in turns:
        start, gap = turn["ended"], turn["gap_ms"]
        end = turn["taken"] if gap is None else start + gap / 1000
        stages = {f"stage.{name}_ms": ms for name, ms in turn["stages_ms"].items()}
        facts = {"gap_ms": gap, "filler_ms": turn["filler_ms"], **stages}
        parents.append((start, end, add("turn", start, end, call, facts)))
    for job in course.jobs.values():
        _, until, turn_id = parents[bisect_right(parents, job.start, key=lambda p: p[0]) - 1]
        parent = turn_id if job.start <= until else call
        add(job.name, job.start, job.end, parent, {"result": job.result})
    resource = {"attributes": _attributes({"service.name": "turnbridge"})}
    scope = {"scope": {"name": "turnbridge"}, "spans": made}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [scope]}]}


def _attributes(facts: Json) -> list[Json]:
    return [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in facts.items()
        if value is not None
    ]
