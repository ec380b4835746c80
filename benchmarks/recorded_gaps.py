"""Do a call's recorded reply gaps agree with those that its caller measured?

python benchmarks/recorded_gaps.py [TURNS]
"""

import asyncio
import sys
import tempfile
from pathlib import Path
from statistics import median

from bridge import shipped
from bridge.config import Config, Listen
from bridge.harness.caller import Recording, SyntheticCaller
from bridge.harness.mouth import Mouth
from bridge.harness.phone import Connection
from bridge.harness.scenario import load_scenario
from bridge.harness.score import Ear
from bridge.records.calls.archive import LAST, Archive
from bridge.server import serving

MOST_MS = 40


async def call(config: Config, caller: SyntheticCaller) -> Recording:
    async with serving(config) as server:
        return await caller.call(Connection(server.asterisk.audiosocket.address))


def main(count: int) -> bool:
    scenario = load_scenario(shipped.SCENARIOS / "handbook.toml")
    scenario = scenario.model_copy(update={"step": (scenario.step * count)[:count]})
    with tempfile.TemporaryDirectory() as folder:
        listen = Listen(audiosocket_port=0, agi_port=0, esl_port=0)
        config = Config(listen=listen, data_folder=Path(folder))
        recording = asyncio.run(call(config, SyntheticCaller(scenario, Mouth(config.models))))
        with Archive(config.data_folder) as archive:
            files = archive.find(LAST)
            record, size = archive.record(files), files.bundle.stat().st_size
    scores = Ear(config.models).score(recording, first_turn=1)
    # The two clocks start a little apart, and both hear the greeting begin.
    greeted = next(each["start"] for each in record["timeline"] if each["who"] == "agent")
    offset = recording.phone.earpiece.sounds[0][0] - greeted
    errors = []
    print("measured  recorded  difference  of which the caller's end  stages")
    for turn, score in zip(recording.turns[1:], scores, strict=True):
        kept = min(record["turns"], key=lambda each: abs(each["ended"] + offset - turn.ended))
        if score.gap is None or kept["gap_ms"] is None:
            print(f"no answer to {score.said!r}: measured {score.gap}, recorded {kept['gap_ms']}")
            continue
        measured, early = round(score.gap * 1000), turn.ended - kept["ended"] - offset
        errors.append(kept["gap_ms"] - measured)
        print(
            f"{measured:8}{kept['gap_ms']:10}{errors[-1]:12}{early * 1000:27.0f} ",
            kept["stages_ms"],
        )
        if abs(errors[-1]) > MOST_MS:  # the ear can take a filler for the answer
            print(f"    the record has a filler at {kept['filler_ms']}; heard {score.heard!r}")
    within = sum(abs(error) <= MOST_MS for error in errors)
    print(f"{within} of {count} within {MOST_MS} ms; median difference {median(errors):.0f} ms")
    print(f"the bundle of {record['seconds']:.0f} s has {size:,} bytes")
    return within == count


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 20))
