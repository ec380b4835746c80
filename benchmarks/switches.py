"""Each switch on and off, in the scenario and the measure that it exists for, on one server.

.venv/bin/python benchmarks/switches.py [--repeats 3] [--at-once 3] [--show] [SWITCH]...
"""

import argparse
import asyncio
import shutil
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median

from bridge import shipped
from bridge.cli.scenarios import print_call, shown
from bridge.cli.tables import print_table
from bridge.config import Config
from bridge.harness.cases import prepare, scenario_files
from bridge.harness.differences import MEASURES, Measure
from bridge.harness.mouth import Mouth
from bridge.harness.review import review
from bridge.harness.score import Ear
from bridge.harness.targets import call_all, own_agents
from bridge.harness.transcript import Transcriber

DESK = shipped.AGENTS / "desk"
PURPOSES = {
    "dictation": ("code", "turn splits"),
    "drafts": ("monologue", "median gap"),
    "murmur": ("monologue", "turn splits"),  # a murmur is speech inside the caller's turn
    "watchdog": ("slow-search", "long silences"),
    "fillers": ("slow-search", "first sound"),
    "music": ("slow-search", "silence in the wait"),
    "note": ("pasted-prompt", "reused openers"),
    "clean_prompt": ("pasted-prompt", "acknowledgment openers"),
    "one_goodbye": ("polite-close", "pause in the reply"),
}


def after_the_question(call):
    asked = max(each.end for each in call.utterances if each.speaker == "caller")
    return asked, [each for each in call.utterances if each.start >= asked]


def first_sound(calls):
    waits = [heard[0].start - asked for asked, heard in map(after_the_question, calls) if heard]
    return 1000 * median(waits) if waits else None


def silence_in_the_wait(calls):
    silences = [
        heard[-1].end - asked - sum(each.end - each.start for each in heard)
        for asked, heard in map(after_the_question, calls)
        if heard
    ]
    return 1000 * median(silences) if silences else None


def pause_in_the_reply(calls):
    def longest(call):
        asked = min(each.end for each in call.utterances if each.speaker == "caller")
        said = [each for each in call.utterances if each.speaker == "agent" and each.start > asked]
        return max((after.start - before.end for before, after in pairwise(said)), default=0)

    return 1000 * median(map(longest, calls))


# The watchdog keeps each silence short, and a goodbye that is talked over resumes. So three of the
# switches would show in no count.
FINER = (
    Measure("first sound", "", "ms", first_sound),
    Measure("silence in the wait", "", "ms", silence_in_the_wait),
    Measure("pause in the reply", "", "ms", pause_in_the_reply),
)


def desk_with(switch, scratch):
    """With that switch the other way from its default."""
    folder = shutil.copytree(DESK, scratch / switch, copy_function=shutil.copyfile)
    value = '"on"' if switch == "murmur" else "false"
    with (folder / "agent.toml").open("a") as file:
        file.write(f"\n[switches]\n{switch} = {value}\n")
    return folder


def make_calls(options, transcriber):
    """By agent and scenario."""
    names = list(dict.fromkeys(PURPOSES[switch][0] for switch in options.switches))
    files = scenario_files(names, DESK)
    cases = {"desk": prepare(files, options.repeats, [], Mouth(Config().models), transcriber)}
    for switch in options.switches:
        cases[switch] = [case for case in cases["desk"] if case.name == PURPOSES[switch][0]]
    planned = [(agent, case) for agent in cases for case in cases[agent]]
    # Mixed, so that both settings of a switch meet the same load.
    planned.sort(key=lambda each: (each[1].repeat, each[0] == "desk" and each[1].repeat % 2))
    with tempfile.TemporaryDirectory() as scratch:
        config = Config(agents={each: desk_with(each, Path(scratch)) for each in options.switches})
        with own_agents(config, cases, options.at_once) as agents:
            calls = [(agents[agent], case) for agent, case in planned]
            made = asyncio.run(call_all(calls, options.at_once))
    heard = {}
    for (agent, case), each in zip(planned, made, strict=True):
        call = review(each, transcriber)
        heard.setdefault((agent, case.name), []).append(call)
        if options.show:
            print_call(f"{agent}: {case.name} ({case.repeat})", call, show=True)
    return heard


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("switches", nargs="*", default=list(PURPOSES))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--at-once", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="print every transcript")
    options = parser.parse_args()
    heard = make_calls(options, Transcriber(Ear(Config().models)))
    measures = {each.name: each for each in (*MEASURES, *FINER)}
    rows = [["switch", "scenario", "measure", "on", "off", "each call, on", "each call, off"]]
    for switch in options.switches:
        scenario, name = PURPOSES[switch]
        measure, sides = measures[name], [heard["desk", scenario], heard[switch, scenario]]
        sides = sides[::-1] if switch == "murmur" else sides
        overall = [shown(measure.of(calls), measure.unit) for calls in sides]
        singly = [[measure.of([call]) for call in calls] for calls in sides]
        listed = [" ".join("-" if v is None else f"{v:.0f}" for v in each) for each in singly]
        rows.append([switch, scenario, name, *overall, *listed])
    print_table(rows)


if __name__ == "__main__":
    main()
