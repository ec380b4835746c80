"""How well names, email addresses and an agent's vocabulary are heard.

    .venv/bin/python benchmarks/names.py text --corpus DIR
    .venv/bin/python benchmarks/names.py values
    .venv/bin/python benchmarks/names.py vocabulary
    .venv/bin/python benchmarks/names.py answers

`text` reads another recogniser's transcripts of real callers. The others use synthetic speech:
Piper, through 8 kHz mu-law, into the recogniser that hears a call.
"""

import argparse
import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.audio import pcm
from bridge.config import Config
from bridge.engines.recogniser import Recogniser
from bridge.harness.corpus import RATE
from bridge.harness.mouth import Mouth
from bridge.values.expected import Expected, Kind
from bridge.values.reading import read
from bridge.vocabulary import pronouncing

DESK = load_agent("desk", shipped.AGENTS / "desk")
VOICES = ("en_US-bryce-medium", "en_US-kristin-medium", "en_US-john-medium")
NAME, EMAIL = Expected(Kind.NAME), Expected(Kind.EMAIL)
PEOPLE = """Sam Jones, Maria Lopez, David Chen, Emily Carter, Omar Hassan, Grace Miller,
    Peter Novak, Linda Brooks, Kevin Walsh, Nina Shah, Tom Becker, Alice Reyes"""
TERMS = {
    "Siobhan Keane": "Shivawn Keen",
    "Niamh Doherty": "Neeve Dorrity",
    "Priya Raghavan": "",
    "Tadeusz Wojcik": "Tadayoosh Voychick",
    "Chinedu Okafor": "",
    "Xiomara Quintero": "Seeomara Keentairo",
    "Leigh Featherstone": "",
    "Anneliese Brandt": "",
    "Marlowe Crescent": "",
    "Tolliver Street": "",
    "AquaTherm": "Aqua therm",
    "Veridian Plus": "",
}
# Staff whose names are nearly those of PEOPLE, and must not replace them.
NAMESAKES = """Pam Jones, Mario Lopez, David Chan, Emily Carver, Omar Hussein, Grace Millard,
    Petra Novak, Lina Brooks, Kevin Welsh, Tina Shah, Tim Becker, Alex Reyes"""
REQUESTS = ("{}, please.", "I'm calling about {}.")
OTHER_TALK = (
    "Where can my visitors park?",
    "My kitchen tap is leaking.",
    "The heating, please.",
    "I lost my key on Sunday.",
    "When is the rent due?",
    "Is the laundry room open late?",
    "This is Martin Fuller.",
    "I'd like to book a visit.",
)


def text(corpus):
    """Rules were tuned on the names that sort to even places, and are reported on the others."""
    lines = (corpus / "text/evi.tsv").read_text().splitlines()
    rows = [line.split("\t")[1:] for line in lines if line.startswith("name\t")]
    held_out = set(sorted({meant for _, meant in rows})[1::2])
    counts = {"tuning": Counter(), "held out": Counter()}
    for recognised, meant in rows:
        count, reading = (
            counts["held out" if meant in held_out else "tuning"],
            read(NAME, recognised, DESK.language),
        )
        wanted = {letters(part) for part in (meant, *meant.split())}
        count["rows"] += 1
        count["right as recognised"] += letters(recognised) in wanted
        verdict = "right" if letters(reading.value) in wanted else "wrong"
        count[verdict if reading.whole else "no name"] += 1
    print(counts)


def letters(name):
    return "".join(filter(str.isalpha, name.lower()))


def values(mouth):
    recogniser, right = Recogniser(Config().models, 1, [DESK]), Counter()
    people = [person.split() for person in PEOPLE.split(",")]
    for at, (first, last) in enumerate(people):
        name, spelling = f"{first} {last}", ", ".join(last.upper())
        domain = ("gmail", "outlook", "yahoo", "hotmail")[at % 4]
        email = f"{first}.{last}@{domain}.com".lower()
        for case, expected, said, meant in (
            ("name", NAME, f"It's {name}.", name),
            ("spelt name", NAME, f"{name}. That's {spelling}.", name),
            ("email", EMAIL, f"{first} dot {last} at {domain} dot com.", email),
        ):
            words = recogniser.recognise("desk", phoned(mouth, said, at), RATE, expected).text
            value = read(expected, words, DESK.language).value
            right[case] += value == meant
            if value != meant:
                print(f"  {meant}: {words!r} gave {value!r}")
    print(dict(right), f"of {len(people)} each")


def vocabulary(mouth):
    sizes = {
        "none": {},
        "12 terms": TERMS,
        "5,000 terms": invented_names(5000 - len(TERMS)) | TERMS,
    }
    agents = [replace(DESK, name=name, vocabulary=terms) for name, terms in sizes.items()]
    recogniser, say = Recogniser(Config().models, 1, agents), pronouncing(DESK.language, TERMS)
    cases = [(request.format(term), term) for term in TERMS for request in REQUESTS]
    for agent in agents:
        right, seconds = Counter(), []
        for at, (said, term) in enumerate([*cases, *((talk, "") for talk in OTHER_TALK)]):
            sound, start = phoned(mouth, say.speakable(said), at), time.process_time()
            words = recogniser.recognise(agent.name, sound, RATE).text
            seconds.append(time.process_time() - start)
            is_right = term in words if term else letters(words) == letters(said)
            right["terms" if term else "other talk"] += is_right
            if not is_right and (agent.vocabulary or not term):
                print(f"  {said!r} heard as {words!r}")
        print(
            f"{agent.name}: {right['terms']} of {len(cases)} terms,"
            f" {right['other talk']} of {len(OTHER_TALK)} other sentences,"
            f" median {1000 * median(seconds):.0f} ms of processor time"
        )


def answers(mouth):
    """To "What is your name?", from people who are in the vocabulary and people who are not."""
    namesakes = dict.fromkeys(map(str.strip, NAMESAKES.split(",")), "")
    terms = TERMS | namesakes | invented_names(5000 - len(TERMS) - len(namesakes))
    agents = [DESK, replace(DESK, name="5,000 terms", vocabulary=terms)]
    recogniser, say = Recogniser(Config().models, 1, agents), pronouncing(DESK.language, TERMS)
    groups = {"listed": list(TERMS)[:8], "unlisted": [each.strip() for each in PEOPLE.split(",")]}
    for agent in agents:
        expected = replace(NAME, known=tuple(agent.vocabulary))
        for group, names in groups.items():
            heard = []
            for at, name in enumerate(names):
                sound = phoned(mouth, say.speakable(f"It's {name}."), at)
                words = recogniser.recognise(agent.name, sound, RATE, expected).text
                heard.append(read(expected, words, DESK.language).value)
            wrong = [value for value, name in zip(heard, names, strict=True) if value != name]
            print(f"{agent.name}, {group}: {len(names) - len(wrong)} of {len(names)}; {wrong}")


def invented_names(count):
    chance, names = random.Random(0), {}
    syllables = "al an ber car da den el fer gan har is jo ka lin ma mor na ol per ri son ta ton vi"

    def word():
        return "".join(chance.choices(syllables.split(), k=chance.randint(2, 3))).title()

    while len(names) < count:
        names[f"{word()} {word()}"] = ""
    return names


def phoned(mouth, words, at):
    sound = pcm.resample(mouth.say(words, VOICES[at % len(VOICES)]), pcm.MODEL_RATE, RATE)
    return pcm.from_ulaw(pcm.to_ulaw(np.pad(sound, RATE // 5)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("text", "values", "vocabulary", "answers"))
    parser.add_argument("--corpus", type=Path)
    arguments = parser.parse_args()
    if arguments.what == "text":
        if not arguments.corpus:
            parser.error("text needs --corpus")
        text(arguments.corpus)
    else:
        measure = {"values": values, "vocabulary": vocabulary, "answers": answers}[arguments.what]
        measure(Mouth(Config().models, variation=0, threads=1))
