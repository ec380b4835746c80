"""Each count, on constructed calls."""

import math

import pytest

from bridge.harness.caller import CallerTurn
from bridge.harness.counts import Exchange
from bridge.harness.heard import Utterance
from bridge.harness.scenario import Step
from bridge.harness.transcript import Track

PARCELS = "Parcels are kept in the mail room for ten days."
YEAH = {"say": "Yeah.", "overlap": 1, "aside": True}
SILENT = {"say": None, "pause": 0}


def caller(start, end, **step):
    return start, end, Step(**{"say": "A question?", **step})


@pytest.fixture
def call(english):
    """Of the caller's turns, the agent's sentences, and spans of music."""

    def call(*events, ended=60):
        turns, sentences, music = [CallerTurn()], [Utterance("agent", 0, 1, "Good day.")], []
        for start, end, what in events:
            if isinstance(what, Step):
                said = [Utterance("caller", start, end, what.say)] if what.say else []
                turns[-1].listened_until = start
                turns.append(CallerTurn([what], start, end, math.inf, said))
            elif what:
                sentences.append(Utterance("agent", start, end, what))
            else:
                music.append((start, end))
        return Exchange(turns, Track(sentences, music), ended, english)

    return call


def replies(*texts, **last_step):
    """Each to a question of its own, half a second after it."""
    for number, text in enumerate(texts, 1):
        at = 10 * number
        yield caller(at, at + 1, **(last_step if number == len(texts) else {}))
        for place, sentence in enumerate(text.split(" / ")):
            yield at + 1.5 + place, at + 2.4 + place, sentence


def test_a_good_call_has_nothing_to_count(call):
    good = call(*replies(PARCELS, "Rent is due on the first. / Anything else?"))
    assert set(good.counts().values()) == {0}
    assert list(good.gaps()) == [0.5, 0.5]


@pytest.mark.parametrize(
    ("events", "count"),
    [
        ([caller(2, 3), (4.4, 6, PARCELS)], 0),
        ([caller(2, 3), (4.6, 6, PARCELS)], 1),
        ([caller(2, 3), (5, 6, "One moment."), (8, 9, PARCELS)], 2),
        ([caller(2, 3), (4, 5, "One moment."), (5.2, 9, None), (9, 11, PARCELS)], 0),
        ([caller(2, 3), (4, 5, "One moment."), (5.2, 9, None), (11, 13, PARCELS)], 1),
        ([caller(2, 3), (4, 5, PARCELS), (7, 8, "Bring a card.")], 1),
        ([caller(2, 3)], 1),
        ([caller(2, 3), (4, 5, "One moment.")], 1),
        ([caller(2, 3), (4, 5, PARCELS), (13, 14, "Are you still there?")], 0),
        ([caller(2, 3), (11, 12, "Are you still there?")], 1),
        ([caller(2, 2, **SILENT), (10, 11, "Can I help?")], 0),
        ([caller(5, 6, aside=True)], 0),
        ([caller(2, 3), (4, 5.1, "Parcels are"), caller(5, 5.5, **YEAH), (7.5, 9, "kept.")], 1),
    ],
)
def test_long_silences(call, events, count):
    assert call(*events).counts()["long silences"] == count


@pytest.mark.parametrize(
    ("before", "after", "step", "restarts", "cut_off"),
    [
        ("Parcels are kept in", "in the mail room for ten days.", YEAH, 0, 0),
        ("Parcels are capped.", PARCELS, YEAH, 1, 0),
        ("Parcels.", PARCELS, YEAH, 0, 0),
        ("Parcels are kept in", None, YEAH, 0, 1),
        ("Parcels are kept in", "Anything else?", {**YEAH, "expect": ["ten days"]}, 0, 1),
        ("Parcels are kept in", "the mail room for 10 days.", {**YEAH, "expect": ["ten"]}, 0, 0),
        ("Parcels are kept in", "Rent is due soon.", {"overlap": 1}, 0, 0),
        ("Parcels are kept in", PARCELS, {"overlap": 1}, 1, 0),
        ("Parcels are kept in", PARCELS, {"overlap": 1, "again": True}, 0, 0),
    ],
)
def test_restarts_and_cut_offs(call, before, after, step, restarts, cut_off):
    events = [caller(2, 3), (4, 5.1, before), caller(5, 5.5, **step)]
    counts = call(*events, *[(6, 8, after)] * bool(after)).counts()
    assert (counts["restarts"], counts["agent cut off"]) == (restarts, cut_off)


def test_going_back_to_an_earlier_sentence_of_the_reply_is_a_restart(call):
    events = [caller(2, 3), (4, 6, PARCELS), (6.4, 7.1, "Bring a"), caller(7, 7.5, **YEAH)]
    assert call(*events, (8, 10, PARCELS)).counts()["restarts"] == 1


def test_a_restart_needs_no_caller(call):
    events = [caller(2, 3), (4, 5, "Parcels are kept"), (6, 8, PARCELS)]
    assert call(*events).counts()["restarts"] == 1


def test_two_sentences_that_begin_alike_are_no_restart(call):
    events = [caller(2, 3), (4, 5, "It is open on Monday."), (5.5, 7, "It is open on Friday.")]
    assert call(*events).counts()["restarts"] == 0


def test_an_agent_that_talks_through_an_aside_is_not_cut_off(call):
    counts = call(caller(2, 3), (4, 8, PARCELS), caller(5, 5.5, **YEAH)).counts()
    assert (counts["agent cut off"], counts["turn splits"]) == (0, 0)


def test_a_reply_that_comes_to_its_own_end_under_an_aside_is_not_cut_off(call):
    counts = call(caller(2, 3), (4, 6.2, "Goodbye now."), caller(5, 6.5, **YEAH)).counts()
    assert counts["agent cut off"] == 0


@pytest.mark.parametrize(
    ("texts", "step", "count"),
    [
        (["It is $25.", "Cats are fine.", "It is twenty-five dollars."], {}, 1),
        (["It is $25.", "It is $40."], {}, 0),
        ([PARCELS, PARCELS], {"again": True}, 0),
        (["Are you there?", "Are you there?"], SILENT, 0),
        (["One moment. / Cats are fine.", "One moment. / Dogs too."], {}, 1),
        (["What's your name?", "I missed that. / What's your name?"], {}, 0),
        (["I have Sam. / Is that right?", "I have 12. / Is that right?"], {}, 1),
        (["So, / cats are fine.", "So, / dogs are too."], {}, 0),
    ],
)
def test_repeated_sentences(call, texts, step, count):
    assert call(*replies(*texts, **step)).counts()["repeated sentences"] == count


def test_a_filler_that_was_talked_over_may_be_said_again(call):
    events = [caller(2, 3), (4, 4.8, "One moment."), caller(4.7, 6, overlap=0.7)]
    counts = call(*events, (6.5, 7.3, "One moment."), (8, 9, PARCELS)).counts()
    assert (counts["repeated sentences"], counts["restarts"]) == (0, 0)


def test_acknowledgment_openers(call):
    texts = "Okay, at five.", "One moment. / Sure, at six.", "At seven. / Thanks.", "Of course."
    assert call(*replies(*texts)).counts()["acknowledgment openers"] == 3


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        (["The fee is 5.", "Cats, yes.", "Dogs, yes.", "The fee is 6."], 1),
        (["The fee is 5.", "Cats, yes.", "Dogs, yes.", "Fish, no.", "The fee is 6."], 0),
        (["The fee is 5.", "One moment. / The fee is 6."], 1),
        (["Let me check. / Cats, yes.", "Let me see. / Dogs, yes."], 1),
    ],
)
def test_reused_openers(call, texts, count):
    assert call(*replies(*texts)).counts()["reused openers"] == count


def test_repeated_bigrams(call):
    texts = "Rubbish is collected on Tuesday.", "Recycling is collected on Friday."
    assert call(*replies(*texts)).counts()["repeated bigrams"] == 2
    assert call(*replies(PARCELS, PARCELS, again=True)).counts()["repeated bigrams"] == 0


def test_each_reply_inside_a_turn_is_a_split_and_the_turn_has_no_gap(call):
    inside = [(4, 5, "I see."), (5.2, 6, "Go on."), (9, 10, "And then?")]
    split = call(caller(2, 12), *inside, (12.5, 14, PARCELS))
    assert (split.counts()["turn splits"], list(split.gaps())) == (2, [])


def test_a_reply_that_the_caller_breaks_into_is_no_split(call):
    events = [caller(2, 3), (4, 5.2, "Parcels are"), caller(5, 8, overlap=1), (8.5, 9, "Friday.")]
    assert call(*events).counts()["turn splits"] == 0


def test_the_gap_runs_past_fillers_and_music_and_a_wrong_reply_has_none(call):
    reply = [(4, 5, "One moment."), (5.2, 7, None), (7, 9, PARCELS)]
    assert list(call(caller(2, 3, expect=["10"]), *reply).gaps()) == [4]
    assert list(call(caller(2, 3, expect=["11"]), *reply).gaps()) == []
