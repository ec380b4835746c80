import asyncio
import os
from contextlib import aclosing
from pathlib import Path

import pytest

from bridge.engines import scheduler as scheduler_module
from bridge.engines.messages import Load, Start
from bridge.engines.scheduler import Scheduler
from bridge.errors import EngineError


@pytest.fixture(autouse=True)
def _toy_is_importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))


@pytest.fixture
async def run():
    toys = {"urgent": Load("toy_engine:Toy", (), 0), "lowly": Load("toy_engine:Toy", (), 3)}
    async with aclosing(Scheduler(toys, slots=1)) as scheduler:
        await scheduler.start()

        def run(engine, method, *arguments, seconds=30, on_progress=None):
            job = scheduler.run(engine, Start(method, arguments), seconds, on_progress)
            return asyncio.create_task(job)

        yield run
        assert scheduler.backlog == 0


async def test_urgent_work_comes_between_two_steps_of_lowly_work(run):
    order, urgent = [], []

    def on_lowly(number):
        order.append(f"lowly {number}")
        if number == 1:
            urgent.append(run("urgent", "count", 3, on_progress=lambda n: order.append(n)))

    assert await run("lowly", "count", 6, on_progress=on_lowly) == "counted"
    assert urgent[0].done()
    start = order.index(0)
    assert order[start : start + 3] == [0, 1, 2]
    assert start <= 3


async def test_cancelled_work_takes_no_more_steps_and_queued_work_never_starts(run):
    running = run("lowly", "count", 10_000, on_progress=lambda number: running.cancel())
    queued = run("lowly", "count", 10_000)
    await asyncio.sleep(0)
    queued.cancel()
    await asyncio.wait([running, queued])
    steps_taken, _, niceness = await run("lowly", "report")
    assert steps_taken == 1
    assert niceness == min(os.nice(0) + 3, 19)


async def test_a_failed_job_names_its_cause_and_leaves_the_worker(run):
    _, before, _ = await run("urgent", "report")
    with pytest.raises(EngineError, match="the urgent engine failed: no good"):
        await run("urgent", "fail")
    assert (await run("urgent", "report"))[1] == before


async def test_a_crashed_worker_is_replaced_and_its_job_is_tried_once_more(run, tmp_path):
    assert await run("urgent", "crash", tmp_path / "crashed") == "survived"
    with pytest.raises(EngineError, match="ended with status 9"):
        await run("urgent", "crash")
    assert await run("urgent", "count", 1) == "counted"


async def test_a_stuck_worker_misses_its_deadline_holds_up_nobody_and_is_replaced(run, monkeypatch):
    monkeypatch.setattr(scheduler_module, "STUCK_STEP_SECONDS", 3)
    _, stuck, _ = await run("lowly", "report")
    with pytest.raises(EngineError, match="no result in 1 s"):
        await run("lowly", "hang", seconds=1)
    assert await run("urgent", "count", 1) == "counted"
    assert (await run("lowly", "report"))[1] != stuck
    with pytest.raises(ProcessLookupError):
        os.kill(stuck, 0)


async def test_an_engine_that_cannot_load_says_why():
    async with aclosing(Scheduler({"toy": Load("toy_engine:Toy", ("bad file",), 0)}, 1)) as broken:
        with pytest.raises(EngineError, match="the toy engine cannot start: bad file"):
            await broken.start()


async def test_a_job_that_cuts_in_comes_between_two_steps_and_the_other_goes_on():
    async with aclosing(Scheduler({"toy": Load("toy_engine:Toy", (), 0)}, slots=1)) as scheduler:
        await scheduler.start()
        counted = []
        counting = asyncio.create_task(
            scheduler.run("toy", Start("count", (50,)), 30, counted.append)
        )
        await asyncio.sleep(0)
        steps_taken, *_ = await scheduler.run("toy", Start("report", (), cuts_in=True), 30)
        assert (steps_taken, await counting, counted) == (1, "counted", list(range(50)))
