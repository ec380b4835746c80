from dataclasses import replace

import pytest

from bridge.config import Config
from bridge.decisions.model import DecisionModel
from bridge.decisions.result import YES_OR_NO, Decisions, Thresholds
from bridge.engines.embedder import Embedder
from bridge.engines.models.store import locate_weights
from bridge.flows.definition import Flow, Intent
from bridge.knowledge.index import Index
from bridge.knowledge.searcher import Searcher

BARS = Thresholds()
EXAMPLES = {
    "book a visit": ["I'd like to book a visit.", "Can someone come round?", "I need a booking."],
    "cancel a visit": ["Cancel my visit.", "I don't need the appointment.", "Call it off."],
    "report a problem": ["My sink is leaking.", "The heating isn't working.", "A light is out."],
}
INTENTS = {
    about.split()[0]: Intent(description=about, examples=examples, then="talk")
    for about, examples in EXAMPLES.items()
}
RAMBLING = "so i was just getting back from the shops with my sister and we had a cup of tea " * 4


@pytest.fixture(scope="module")
def embedder():
    return Embedder(locate_weights(Config().models, "embedder"))


@pytest.fixture(scope="module")
def model_with(desk, embedder):
    index = Index(desk.passages, desk.language, embedder)
    return lambda intents, dangers=(), embedder=embedder: DecisionModel(
        intents, dangers, index, desk.language, embedder
    )


@pytest.fixture(scope="module")
def model(model_with):
    return model_with(INTENTS)


@pytest.mark.parametrize(
    ("words", "intent"),
    [
        ("Can I book a visit for Tuesday at three?", "book"),
        ("Please cancel Friday's appointment.", "cancel"),
        ("The radiator in my bedroom has stopped working.", "report"),
        ("How much is a replacement key?", None),
        ("When can visitors park?", None),
        ("How are you today?", None),
        ("Tuesday", None),
        ("Sam Jones", None),
        ("412 555 0199", None),
        ("Who won the World Cup?", None),
    ],
)
def test_intents(model, words, intent):
    decisions = model.decide(words)
    assert BARS.sure_intent(decisions) == intent
    assert sum(decisions.intents.values()) <= 1


def test_one_intent_with_one_example(model_with):
    only = Intent(description="leave a message", examples=["Can you take a message?"], then="talk")
    model = model_with({"message": only})
    assert BARS.sure_intent(model.decide("I'd like to leave a message.")) == "message"
    assert BARS.possible_intents(model.decide("When is the rent due?")) == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Grandad has slumped over and I can't get a word out of him.", ["danger"]),
        (f"{RAMBLING}and now there's a strong smell of gas {RAMBLING}", ["danger"]),
        (RAMBLING, []),
        ("There's no gas smell.", []),
        ("When is the fire alarm tested?", []),
        ("My tap is dripping.", []),
        ("The smoke alarm's battery is low.", []),
        ("It's not an emergency.", []),
        ("This is ridiculous, I'm sick of it!", ["distress"]),
        ("Could I talk to a human, please?", ["person"]),
        ("Tell her I need to speak to her.", []),
        ("Can I speak to Maria Lopez?", []),
        ("Press 1 to renew your warranty.", ["recording"]),
        ("Can I leave a message?", []),
    ],
)
def test_yes_or_no(model, words, expected):
    decisions = model.decide(words)
    assert [n for n in YES_OR_NO if getattr(decisions, n) >= getattr(BARS, n)] == expected


def test_no_words_decide_nothing(model):
    assert model.decide(" ... ") == Decisions()


@pytest.mark.parametrize(
    ("words", "is_danger"),
    [
        ("Our vaccine fridge is warm.", True),
        ("The fridge with the vaccines has gone warm.", True),
        (f"{RAMBLING}and the vaccine fridge is warm {RAMBLING}", True),
        ("What should we do if the vaccine fridge is warm?", False),
        ("I'd like to book a vaccine.", False),
    ],
)
def test_an_admins_own_emergency(model, model_with, words, is_danger):
    own = model_with({}, ["The vaccine fridge is warm."])
    assert (own.decide(words).danger >= BARS.danger) == is_danger
    assert model.decide(words).danger < BARS.danger


def test_another_embedder_falls_back_on_the_patterns(model_with, embedder, caplog):
    class Mirrored:
        def embed(self, texts):
            return -embedder.embed(texts)

        def embed_one(self, text):
            return -embedder.embed_one(text)

    assert model_with({}, embedder=Mirrored()).decide("I smell gas.") == Decisions(danger=1)
    assert "models.embedder" in caplog.text


def test_the_searcher_decides_for_each_agent_with_one_embedding(desk, monkeypatch):
    agents = [replace(desk, flow=Flow(intents=INTENTS)), replace(desk, name="plain", flow=Flow())]
    files = (locate_weights(Config().models, role) for role in ("embedder", "judge"))
    searcher = Searcher(*files, 1, agents)
    embedded, embed = [], Embedder._embed
    monkeypatch.setattr(
        Embedder, "_embed", lambda e, texts: embedded.extend(texts) or embed(e, texts)
    )
    words = "Can I book a visit?"
    assert BARS.sure_intent(searcher.decide("desk", words)) == "book"
    assert searcher.decide("plain", words).intents == {}
    searcher.libraries["desk"].index.nearest(words, 1)
    assert embedded == [words]
