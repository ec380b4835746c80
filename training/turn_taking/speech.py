"""Pauses to learn from and to test on, each heard through the code that hears a call."""

import functools
import multiprocessing
import pickle
import random
import tomllib
from itertools import groupby
from typing import NamedTuple

import numpy as np
import texts

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE
from bridge.config import Config
from bridge.harness.corpus import RATE, read_pauses, read_table, up_to_a_pause
from bridge.harness.mouth import Mouth, read_recording
from bridge.harness.replay import Replay
from bridge.language import split_words
from bridge.turns.question import Question
from bridge.turns.turn import Moment

TRAINING_VOICES = [f"en_US-{name}-medium" for name in ("ljspeech", "john", "kristin", "norman")]
TEST_VOICES = ["en_US-bryce-medium", "en_GB-cori-high"]
SPOKEN_FROM = {"clinc": 350, "banking": 300, "doc2dial": 80, "restaurants": 300}
SPOKEN_FROM |= {"ccpe": 150, "primock57": 320}
SHORT_QUESTIONS = 400
TRAINED_ON = ("corpus", "altered", "synthetic")
SHORTEST_HOLD_SECONDS = 0.16


class Example(NamedTuple):
    moment: Moment | None
    question: Question
    is_end: bool
    kind: str
    speaker: str
    sounds_as_labelled: bool = True  # a synthetic voice ends half a sentence as if it were whole

    @property
    def is_synthetic(self):
        return self.kind in SPOKEN_FROM

    @property
    def teaches(self):
        """A plain yes or no is never left to the model."""
        return bool(self.moment and self.moment.cues and not self.question.wants_yes_or_no)


def gather(corpus, cache, said):
    """Each result is kept in `cache`, because hearing them all takes half an hour."""
    pauses, chance = read_pauses(corpus), random.Random(0)
    scenario = tomllib.loads((shipped.SCENARIOS / "handbook.toml").read_text())
    questions = [step["say"] for step in scenario["step"]]
    sayable = [each for each in said if each.finished and each.is_for_speaking]
    sayable = [each for each in sayable if 0 < len(split_words(each.text)) <= 20]
    chosen = [
        each
        for source, count in SPOKEN_FROM.items()
        for each in chance.choices([each for each in sayable if each.source == source], k=count)
    ]
    short = [each for each in sayable if each.is_short_question and each.source in SPOKEN_FROM]
    chosen += chance.choices(short, k=SHORT_QUESTIONS)
    judged = [each for each in enumerate(pauses) if not each[1].question.wants_yes_or_no]
    work = {
        "corpus": (_as_recorded, pauses),
        "calls": (_in_conversation, list(_turns_of_calls(corpus / "calls"))),
        "handbook": (_asked, [(text, voice) for text in questions for voice in TEST_VOICES]),
        "synthetic": (_spoken, list(enumerate(chosen))),
        "altered": (_altered, judged),
    }
    cache.mkdir(parents=True, exist_ok=True)
    sets = {}
    with multiprocessing.get_context("spawn").Pool() as pool:
        for name, (hear, items) in work.items():
            print(f"hearing {len(items)} for {name}", flush=True)
            jobs = [(cache / f"{name}-{at}.pickle", hear, item) for at, item in enumerate(items)]
            sets[name] = [each for some in pool.starmap(_cached, jobs, 1) for each in some]
    return sets


def _cached(path, hear, item):
    if not path.exists():
        path.write_bytes(pickle.dumps(hear(item)))
    return pickle.loads(path.read_bytes())


@functools.cache
def _replay():
    return Replay(Config(), load_agent("desk", shipped.AGENTS / "desk"), threads=1)


@functools.cache
def _mouth():
    return Mouth(Config().models, threads=1)


def _example(audio, question, *labels):
    return Example(_replay().moment(audio, question.expected), question, *labels)


def _as_recorded(pause):
    return [_example(pause.audio(), pause.question, pause.is_end, pause.kind, pause.speaker)]


def _altered(numbered):
    """With its own silence after it, as a call would have, and another voice and line."""
    seed, pause = numbered
    audio = read_recording(pause.clip, RATE)[: round((pause.at + 0.12) * RATE)]
    audio = _down_a_line(audio, RATE, seed)
    return [_example(audio, pause.question, pause.is_end, pause.kind, pause.speaker)]


def _spoken(numbered):
    """Whole, or stopped after a word, or broken off in the middle of a sound."""
    seed, said = numbered
    chance = random.Random(seed)
    voice, way = chance.choice(TRAINING_VOICES), chance.random()
    if way < 0.25 and (part := texts.cut_short(said, chance)) and split_words(part.text):
        ending = "" if part.text[-1] in ".?!," else chance.choice(["", ","])
        said = part._replace(text=part.text + ending)
    audio = _mouth().say(said.text, voice)
    levels = pcm.frame_levels(audio, 320)
    if way > 0.88 and len(levels) > 60:
        near = chance.randrange(20, len(levels) - 35)
        audio = audio[: 320 * (near + levels[near : near + 15].argmin() + 1)]
        said = said._replace(finished=False)
    audio = _down_a_line(audio, MODEL_RATE, seed)
    labels = said.finished, said.source, str(seed), said.finished or way > 0.88
    return [_example(audio, Question(said.question), *labels)]


def _asked(asked):
    text, voice = asked
    audio = pcm.resample(_mouth().say(text, voice), MODEL_RATE, RATE)
    return _holds_and_end(pcm.from_ulaw(pcm.to_ulaw(audio)), texts.OPENING, voice)


def _turns_of_calls(folder):
    rows = [row for _, row in read_table(folder / "segments.tsv", "sid", "role")]
    spoken = [row for row in rows if row["human_transcript"].replace("[noise]", "").strip()]
    question = ""
    for (call, role), segments in groupby(spoken, lambda row: (row["sid"], row["role"])):
        segments = list(segments)
        start, last = int(segments[0]["start_ms"]), segments[-1]
        end = int(last["start_ms"]) + int(last["duration_ms"])
        yield folder / f"{call}-{role}.wav", start / 1000, end / 1000, question, role
        question = last["human_transcript"]


def _in_conversation(turn):
    path, start, end, question, role = turn
    audio = read_recording(path, RATE)[round((start - 0.2) * RATE) : round((end + 0.2) * RATE)]
    return _holds_and_end(audio, question, role)


def _holds_and_end(audio, question, speaker):
    sounds = _replay().sounds(audio)
    starts = [*(sound.start for sound in sounds[1:]), np.inf]
    return [
        _example(
            up_to_a_pause(audio, sound.end + 0.02),
            Question(question),
            *(next_start == np.inf, "conversation", speaker),
        )
        for sound, next_start in zip(sounds, starts, strict=False)
        if next_start - sound.end >= SHORTEST_HOLD_SECONDS
    ]


def _down_a_line(audio, rate, seed):
    """Up to an eighth faster or slower, at another level, over hiss, through G.711."""
    chance = np.random.default_rng(seed)
    audio = pcm.resample(audio, round(rate * chance.uniform(0.88, 1.12)), RATE)
    audio = np.pad(audio * 10 ** chance.uniform(-0.8, 0), RATE // 5)
    hiss = chance.standard_normal(len(audio)) * pcm.level(audio) * 10 ** chance.uniform(-2.5, -1)
    return pcm.from_ulaw(pcm.to_ulaw((audio + hiss).astype(np.float32)))
