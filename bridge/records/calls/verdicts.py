"""Every decision of a call, with its probability."""

from collections.abc import Iterator
from dataclasses import asdict

from bridge import commands, events
from bridge.records.calls.course import Course
from bridge.records.calls.steps import Json, Step


def decisions(course: Course) -> list[Json]:
    return [
        {"at": round(step.at, 3), "kind": kind, **details}
        for step in course.steps
        for kind, details in _decisions_in(step, course)
    ]


def _decisions_in(step: Step, course: Course) -> Iterator[tuple[str, Json]]:
    match step.event:
        case events.Decided(_, decided):
            yield "meaning", asdict(decided)
        case events.Found(_, finding):
            matches = [
                {
                    "probability": match.probability,
                    "sure": match in finding.sure,
                    "place": match.passage.place,
                    "sentence": match.key,
                }
                for match in finding.matches
            ]
            yield "search", {"matches": matches, "small_talk": finding.small_talk}
        case events.Acted(_, result):
            yield "action", {"outcome": result.outcome}
        case events.JobFailed(job, cause) if job in course.jobs:
            yield "failure", {"work": course.jobs[job].name, "cause": cause}
    for remark in step.remarks:
        if isinstance(remark, commands.EndJudged):
            yield "end_of_turn", asdict(remark)
        elif isinstance(remark, commands.OverlapJudged):
            yield "overlap", asdict(remark)
    for command in step.commands:
        job_stopped = course.jobs.get(command.job) if isinstance(command, commands.Cancel) else None
        is_a_draft = job_stopped and job_stopped.name in ("decisions", "search", "writing")
        if job_stopped and is_a_draft and job_stopped.result == "stopped":
            yield "stopped_draft", {"work": job_stopped.name}
