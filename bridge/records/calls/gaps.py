"""Each turn's reply gap, split into stages that add up to it.

Work overlaps, so each millisecond goes to the one thing that the answer was waiting for. Drafting
that ended within the wait for the turn's end cost nothing, and has no stage.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from bridge.commands import TurnTaken
from bridge.language import Language, plain
from bridge.records.calls.course import JOB_NAMES, Course, Job
from bridge.records.calls.playback import Stretch
from bridge.records.calls.steps import Json

Claim = tuple[str, float, float]  # a stage, and from when until when


def turns(course: Course, language: Language) -> list[Json]:
    taken = [
        (number, remark)
        for number, step in enumerate(course.steps)
        for remark in step.remarks
        if isinstance(remark, TurnTaken)
    ]
    jobs, stretches, found = list(course.jobs.values()), course.stretches, []
    for index, (number, turn) in enumerate(taken):
        sound = course.by_detected_end.get(turn.ended_at)
        ended, taken_at = sound.end if sound else turn.ended_at, course.steps[number].at
        ended = min(ended, taken_at)
        until = course.steps[taken[index + 1][0]].at if index + 1 < len(taken) else float("inf")
        first, last = (bisect_left(stretches, at, key=lambda s: s.start) for at in (ended, until))
        played = [s for s in stretches[first:last] if course.jobs[s.say.job].start >= ended]
        replies = [s for s in played if course.jobs[s.say.job].step >= number]
        answer = _answer_among(replies, language)
        entry: Json = {"words": turn.words, "ended": _ms(ended) / 1000, "taken": round(taken_at, 3)}
        entry |= {"gap_ms": None, "stages_ms": {}, "filler_ms": None}
        if played and played[0] is not answer:
            entry["filler_ms"] = _ms(played[0].start) - _ms(ended)
        if answer:
            earliest = taken[index - 1][0] if index else 0
            near = jobs[bisect_left(jobs, earliest, key=lambda job: job.step) :]
            near = near[: bisect_left(near, answer.start, key=lambda job: job.start)]
            claims = [("pause", ended, sound.noticed if sound else ended)]
            claims += _claims(course, near, played, taken_at, answer)
            entry["gap_ms"] = _ms(answer.start) - _ms(ended)
            entry["stages_ms"] = _shared_out(claims, ended, answer.start)
        found.append(entry)
    return found


def _answer_among(played: Sequence[Stretch], language: Language) -> Stretch | None:
    replies = [each for each in played if each.say.role in ("reply", "notice")]
    is_an_opener = language.patterns.opener.fullmatch
    substantial = (each for each in replies if not is_an_opener(plain(each.say.text)))
    return next(substantial, replies[0] if replies else None)


def _claims(
    course: Course, jobs: Sequence[Job], played: Sequence[Stretch], taken: float, answer: Stretch
) -> Iterator[Claim]:
    """The strongest first."""
    rendering = course.jobs[answer.say.job]
    asked = rendering.start
    yield from ((j.name, j.start, min(j.end, asked)) for j in jobs if j.name == "recognition")
    yield "wait", 0.0, taken
    for name in JOB_NAMES.values():
        if name != rendering.name:
            yield from ((name, job.start, min(job.end, asked)) for job in jobs if job.name == name)
    first = bisect_left(course.sounds, taken, key=lambda sound: sound.noticed)
    last = bisect_left(course.sounds, answer.start, key=lambda sound: sound.start)
    yield from (("caller", sound.start, sound.noticed) for sound in course.sounds[first:last])
    yield from ((j.name, j.start, j.end) for j in jobs if j.name == "recognition")
    yield from (
        ("filler", each.start, each.end or each.start) for each in played if each is not answer
    )
    yield rendering.name, asked, rendering.end
    yield "playout", asked, answer.start


def _shared_out(claims: Sequence[Claim], start: float, end: float) -> dict[str, int]:
    first, last = _ms(start), _ms(end)
    within = [(name, max(_ms(a), first), min(_ms(b), last)) for name, a, b in claims]
    within = [(name, a, b) for name, a, b in within if a < b]
    stages: Counter[str] = Counter()
    for a, b in pairwise(sorted({first, last, *(at for _, *ends in within for at in ends)})):
        stages[next((name for name, since, to in within if since <= a < to), "other")] += b - a
    return dict(stages)


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
