"""Who gets the cores next, and keeping a live worker behind each engine.

Engines whose threads run at once slow each other far more than twofold, so only `slots` steps run
at a time. After every step the first engine, in order of priority, that has work goes next.
Within an engine jobs run in the order they came, but for those that cut in.
"""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from bridge.engines.messages import Continue, Failure, Finished, Load, Reply, Start
from bridge.engines.process import WorkerProcess
from bridge.errors import EngineError

log = logging.getLogger(__name__)

_SLOW_STEP_SECONDS = 2.0  # a step this slow no longer keeps the other engines waiting
STUCK_STEP_SECONDS = 30.0
_RETRY_SECONDS = 5.0
_RECENT_JOBS = 7


@dataclass(eq=False)
class _Job:
    start: Start
    on_progress: Callable[[Any], None] | None
    result: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    begun: bool = False
    may_retry: bool = True
    seconds: float = 0.0  # that its steps have taken


@dataclass(eq=False)
class _Lane:
    name: str
    load: Load
    worker: WorkerProcess | None = None
    jobs: deque[_Job] = field(default_factory=deque)
    stepping: _Job | None = None
    step_began: float = 0.0
    holds_slot: bool = False
    timers: list[asyncio.TimerHandle] = field(default_factory=list)


class Scheduler:
    def __init__(self, engines: Mapping[str, Load], slots: int) -> None:
        """`engines` is in order of priority."""
        self._lanes = {name: _Lane(name, load) for name, load in engines.items()}
        self._slots = slots
        self._supervisors: list[asyncio.Task[None]] = []
        self._timings: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_RECENT_JOBS))

    @property
    def backlog(self) -> int:
        return sum(len(lane.jobs) for lane in self._lanes.values())

    @property
    def missing(self) -> list[str]:
        """The engines that have no worker just now."""
        return [lane.name for lane in self._lanes.values() if not lane.worker]

    def usual_seconds(self, method: str) -> float | None:
        """What such a job has taken lately, not counting its time in the queue."""
        return median(self._timings[method]) if self._timings[method] else None

    def queue_seconds(self, engine: str) -> float:
        """How long a new job would wait for those that go before it."""
        lanes = list(self._lanes.values())[: list(self._lanes).index(engine) + 1]
        left = [
            sum(max((self.usual_seconds(j.start.method) or 0) - j.seconds, 0) for j in lane.jobs)
            for lane in lanes
        ]
        return max(left[-1], sum(left) / self._slots)

    async def start(self) -> None:
        lanes = self._lanes.values()
        for error in await asyncio.gather(*map(self._load, lanes), return_exceptions=True):
            if error:
                raise error
        self._supervisors = [asyncio.create_task(self._supervise(lane)) for lane in lanes]

    async def aclose(self) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        await asyncio.gather(*self._supervisors, return_exceptions=True)
        for lane in self._lanes.values():
            await self._retire(lane)

    async def run(
        self,
        engine: str,
        start: Start,
        seconds: float | None,
        on_progress: Callable[[Any], None] | None = None,
    ) -> Any:
        """The job's result. Cancelling this takes the job off the queue, or stops its steps."""
        lane, job = self._lanes[engine], _Job(start, on_progress)
        lane.jobs.append(job)
        self._dispatch()
        try:
            async with asyncio.timeout(seconds):
                return await job.result
        except TimeoutError:
            raise EngineError(f"the {engine} engine gave no result in {seconds:.0f} s") from None
        finally:
            lane.jobs.remove(job)

    def _dispatch(self) -> None:
        loop = asyncio.get_running_loop()
        for lane in self._lanes.values():
            if sum(each.holds_slot for each in self._lanes.values()) >= self._slots:
                return
            waiting = (job for job in lane.jobs if not job.result.done())
            job = min(waiting, key=lambda job: not job.start.cuts_in, default=None)
            if job and lane.worker and not lane.stepping:
                lane.worker.send(Continue() if job.begun else job.start)
                job.begun, lane.stepping, lane.holds_slot = True, job, True
                lane.step_began = time.monotonic()
                lane.timers = [
                    loop.call_later(_SLOW_STEP_SECONDS, self._free_slot, lane),
                    loop.call_later(STUCK_STEP_SECONDS, lane.worker.kill),
                ]

    def _free_slot(self, lane: _Lane) -> None:
        lane.holds_slot = False
        self._dispatch()

    def _end_step(self, lane: _Lane) -> _Job | None:
        """The job that was stepping, if it is still wanted."""
        for timer in lane.timers:
            timer.cancel()
        job, lane.stepping, lane.holds_slot = lane.stepping, None, False
        return job if job and not job.result.done() else None

    def _deliver(self, lane: _Lane, job: _Job, reply: Reply) -> None:
        job.seconds += time.monotonic() - lane.step_began
        if isinstance(reply, Finished):
            self._timings[job.start.method].append(job.seconds)
            job.result.set_result(reply.result)
        elif isinstance(reply, Failure):
            job.result.set_exception(EngineError(f"the {lane.name} engine failed: {reply.cause}"))
        elif job.on_progress and reply.piece is not None:
            job.may_retry = False
            job.on_progress(reply.piece)

    async def _supervise(self, lane: _Lane) -> None:
        while lane.worker:
            try:
                reply = await lane.worker.receive()
            except EngineError as error:
                log.error("restarting the %s engine: %s", lane.name, error)
                await self._replace(lane, Failure(str(error)))
            else:
                if job := self._end_step(lane):
                    self._deliver(lane, job, reply)
            self._dispatch()

    async def _replace(self, lane: _Lane, failure: Failure) -> None:
        await self._retire(lane)
        for job in lane.jobs:
            if job.begun and job.may_retry:
                job.begun = job.may_retry = False  # only once: the job itself may be the cause
            elif job.begun and not job.result.done():
                self._deliver(lane, job, failure)
        self._dispatch()
        while not lane.worker:
            try:
                await self._load(lane)
            except (EngineError, OSError) as error:
                log.error("%s", error)
                await asyncio.sleep(_RETRY_SECONDS)

    async def _load(self, lane: _Lane) -> None:
        try:
            lane.worker = await WorkerProcess.start(lane.name, lane.load)
        except EngineError as error:
            raise EngineError(f"the {lane.name} engine cannot start: {error}") from None

    async def _retire(self, lane: _Lane) -> None:
        worker, lane.worker = lane.worker, None
        self._end_step(lane)
        if worker:
            await worker.aclose()
