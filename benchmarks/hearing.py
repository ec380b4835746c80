"""How well recorded answers and noises are heard, through the code that hears a call.

    .venv/bin/python benchmarks/hearing.py --corpus DIR

It takes about six minutes on two cores.
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.audio import pcm
from bridge.config import Config
from bridge.harness.corpus import RATE, read_pauses, read_table
from bridge.harness.mouth import read_recording
from bridge.harness.replay import Replay
from bridge.harness.turntaking import judge, wait_of
from bridge.values.expected import Expected, Kind

DESK = load_agent("desk", shipped.AGENTS / "desk")
SPLICED_SECONDS = 2.5


def answers(replay, ends, values):
    outcomes, waits = Counter(), []
    for pause in (each for each in ends if each.question.wants_yes_or_no):
        moment = replay.moment(whole(pause), pause.question.expected)
        heard = pause.question.value_in(moment.words, DESK.language).value if moment else ""
        outcomes[f"{values[pause.clip]} heard as {heard or 'neither'}"] += 1
        waits.append(wait_of(DESK, judge(DESK, moment, pause.question)))
    print(dict(outcomes), f"median wait {1000 * median(waits):.0f} ms")


def numbers(replay, pauses, ends, values):
    ends = [each for each in ends if each.kind in ("phone", "zip") and values[each.clip]]
    for name, audio_of in (("as recorded", whole), ("spliced", lambda end: spliced(end, pauses))):
        exact = 0
        for end in ends:
            moment = replay.moment(audio_of(end), end.question.expected)
            heard = end.question.value_in(moment.words if moment else "", DESK.language)
            exact += heard.value == values[end.clip]
        print(f"numbers {name}: {exact} of {len(ends)} exact")


def noises(replay, corpus):
    clips = sorted(corpus.glob("noise/*/*.wav"))
    for expected in (None, Expected(Kind.YES_NO), Expected(Kind.PHONE)):
        worded = [clip.name for clip in clips if gives_words(replay, clip, expected)]
        asked = expected.kind if expected else "anything"
        print(f"noises with words when {asked} is expected: {len(worded)} of {len(clips)} {worded}")


def gives_words(replay, clip, expected):
    """Each sound alone, since one with no words is forgotten before the next."""
    audio = read_recording(clip, RATE)
    return any(
        replay.moment(
            audio[max(0, round((start - 1) * RATE)) : round((end + 0.1) * RATE)], expected
        )
        for start, end in replay.sounds(audio)
    )


def bad_lines(replay, ends, corpus):
    cafe = read_recording(corpus / "noise/room/coffee-shop.wav", RATE)
    chance = np.random.default_rng(0)

    def in_a_cafe(audio):
        levels = pcm.frame_levels(audio, RATE // 50)
        speech = pcm.level(levels[levels > levels.max() / 10])
        noise = cafe.take(np.arange(len(audio)) + chance.integers(len(cafe)), mode="wrap")
        return audio + noise * np.float32(speech / pcm.level(cafe) * 10 ** (-10 / 20))

    for name, alter in (("café 10 dB down", in_a_cafe), ("20 dB quieter", lambda x: x / 10)):
        started, waits = 0, []
        for end in (some := ends[::6]):
            audio = pcm.from_ulaw(pcm.to_ulaw(alter(np.pad(whole(end), 2 * RATE))))
            moment = replay.moment(audio, end.question.expected)
            started += moment is not None
            late = max((sound.end for sound in replay.sounds(audio)), default=0) - 2 - end.at
            waits += [max(late, 0) + wait_of(DESK, judge(DESK, moment, end.question))]
        typical, slow = np.percentile(waits, [50, 95]) * 1000
        print(f"{name}: {started} of {len(some)} start; wait {typical:.0f} ms, p95 {slow:.0f}")


def whole(pause):
    return read_recording(pause.clip, RATE)[: round((pause.at + 0.3) * RATE)]


def spliced(end, pauses):
    holds = [round((each.at + 0.06) * RATE) for each in pauses if each.clip == end.clip][:-1]
    gap = pcm.silence(SPLICED_SECONDS, RATE)
    return np.concatenate([each for group in np.split(whole(end), holds) for each in (group, gap)])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--corpus", type=Path, required=True)
    corpus = parser.parse_args().corpus
    pauses, replay = read_pauses(corpus), Replay(Config(), DESK, threads=2)
    rows = read_table(corpus / "speech.tsv", "file", "value")
    values = {corpus / row["file"]: row["value"] for _, row in rows}
    ends = [pause for pause in pauses if pause.is_end]
    noises(replay, corpus)
    answers(replay, ends, values)
    numbers(replay, pauses, ends, values)
    bad_lines(replay, ends, corpus)


if __name__ == "__main__":
    main()
