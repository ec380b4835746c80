"""Whatever the caller does and whenever results arrive, these hold."""

from hypothesis import given, settings
from hypothesis import strategies as st
from world import World

from bridge import commands, events
from bridge.core import Core

QUESTIONS = ["When is the rubbish collected?", "Are pets allowed here?"]
WORDS = [*QUESTIONS, "", "Mm-hm.", "Yes.", "No.", "And the", "Hold on.", "Hello?", "Sorry?"]
WORDS += ["Is there a gym?", "How are you?", "Rent and laundry?", "Goodbye.", "Get me a person."]
ENGINES = ["Recognise", "Search", "Write"]
seconds = st.sampled_from([0, 0.05, 0.15, 0.3, 0.5, 1, 2, 4, 9])
harmless_moves = st.one_of(
    st.tuples(st.just("say"), st.sampled_from(WORDS[:-2]), st.sampled_from([0.15, 1, 3, 12])),
    st.tuples(st.just("wait"), seconds),
    st.tuples(st.just("slow"), st.sampled_from(ENGINES), seconds),
)
moves = st.one_of(
    harmless_moves,
    harmless_moves,
    st.tuples(st.just("say"), st.sampled_from(WORDS), st.just(1)),
    st.tuples(st.just("key"), st.sampled_from("05#")),
    st.tuples(st.just("break"), st.sampled_from([*ENGINES, "Say"])),
)


def play(agent, can_transfer, script):
    call = World(agent, can_transfer)
    call.misheard = {"Is there a gym?": "Is there a chimney?", QUESTIONS[1]: "Or bets loud here?"}
    for move, *details in script:
        match move:
            case "say":
                call.say(*details)
            case "wait":
                call.wait(*details)
            case "slow":
                call.delays[details[0]] = details[1]
            case "key":
                call.send(events.KeyPressed(*details))
            case "break":
                call.failing.add(*details)
    return call


@settings(max_examples=1500)
@given(st.booleans(), st.lists(moves, max_size=25))
def test_a_call_always_ends_once_and_replays_exactly(desk, can_transfer, script):
    call = play(desk, can_transfer, script)
    call.wait(150)
    assert len(call.of_kind(commands.EndCall)) == 1
    assert call.issued[-1][1] is call.ending
    jobs = [command.job for command in call.of_kind(commands.Work)]
    assert len(jobs) == len(set(jobs))
    again = Core(desk, can_transfer)
    assert all(again.handle(at, event) == issued for at, event, issued in call.core.log)


@settings(max_examples=1500)
@given(st.lists(harmless_moves, max_size=15), st.sampled_from(QUESTIONS))
def test_the_last_question_is_answered_and_nothing_stale_is_said(desk, script, question):
    call = play(desk, False, script)
    call.say(question)
    asked_at, call.draft = call.now, ""
    call.wait(150)
    if call.ending.cause != "the caller stayed silent" or call.issued[-1][0] < asked_at:
        return
    said = [text for at, text in call.started if at >= asked_at]
    searched = call.of_kind(commands.Search)[-1].question
    assert searched.endswith((question, "loud here?"))
    if not searched.endswith(question):  # too long a turn to hear again
        return
    asked_for = [
        each.sentences[0] for each in desk.passages if each.heading.lower() in searched.lower()
    ]
    reply = [text for text in said[: said.index("Are you still there?")] if text != "One moment."]
    assert reply == asked_for
