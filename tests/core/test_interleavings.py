"""Whatever the caller does and whenever results arrive, these hold."""

import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st
from world import World

from bridge import commands, events
from bridge.dialogue.briefing import LONGEST_SECONDS, Briefing
from bridge.language import UNCLEAR, load_language
from bridge.office.directory import Directory
from bridge.pbx.line import Caller
from bridge.routes import Route
from bridge.values.expected import Expected, Kind
from bridge.values.reading import spoken

QUESTIONS = ["When is the rubbish collected?", "Are pets allowed here?"]
WORDS = [
    *QUESTIONS,
    "",
    "Mm-hm.",
    "Yes.",
    "No.",
    "And the",
    "Hold on.",
    "Hello?",
    "Sorry?",
    UNCLEAR,
]
WORDS += ["Is there a gym?", "How are you?", "Rent and laundry?", "It was late,", "Slower!"]
DICTATION = ["Call me back.", "412", "555 0199.", "412 555 0199.", "Yes.", "That's right.", "No."]
ENGINES = ["Recognise", "Decide", "Search", "Deep", "Write", "Say"]
ENGLISH = load_language("en")
FILLERS = [
    text
    for name in ("wait", "still_working", "lead_in")
    for text in (getattr(ENGLISH.phrases, name), *ENGLISH.variants[name])
]
seconds = st.sampled_from([0, 0.05, 0.15, 0.3, 0.5, 1, 2, 4, 9])
lengths = st.sampled_from([0.15, 1, 3, 12])
waits = st.tuples(st.just("wait"), seconds)
harmless_moves = st.one_of(
    st.tuples(st.just("say"), st.sampled_from(WORDS), lengths),
    st.tuples(st.just("hum"), st.sampled_from([0.3, 2])),
    waits,
    st.tuples(st.just("set"), st.sampled_from(["forecasts", "applied"]), st.booleans()),
    st.tuples(st.just("set"), st.just("probability"), st.sampled_from([0.5, 0.9])),
    st.tuples(st.just("slow"), st.sampled_from(ENGINES), seconds),
)
dictating = st.one_of(
    st.tuples(st.just("say"), st.sampled_from(DICTATION), st.just(1)),
    st.tuples(st.just("key"), st.sampled_from("0125#*")),
    waits,
)
moves = st.one_of(
    harmless_moves,
    harmless_moves,
    st.tuples(st.just("set"), st.just("deep_probability"), st.sampled_from([0.1, 0.5])),
    dictating,
    st.tuples(st.just("say"), st.sampled_from(["Goodbye.", "Get me a person."]), st.just(1)),
    st.tuples(st.just("break"), st.sampled_from([*ENGINES, "Store"])),
)


def play(agent, can_transfer, script):
    call = World(agent, can_transfer)
    call.misheard = {"Is there a gym?": "Is there a chimney?", QUESTIONS[1]: "Or bets loud here?"}
    for move, *details in script:
        match move:
            case "say" | "hum" | "wait":
                getattr(call, move)(*details)
            case "come_back" if call.ending and call.ending.transfer and call.ending.transfer.warm:
                call.come_back()
            case "slow":
                call.delays[details[0]] = details[1]
            case "set":
                setattr(call, *details)
            case "key":
                call.send(events.KeyPressed(*details))
            case "break":
                call.failing.add(*details)
        # Someone must be on their way to speak: a timer short of the call's limit, or a result.
        assert call.ending or call.expects_an_event or call.core.deadline <= call.now + 60
    return call


@settings(max_examples=800)
@given(st.booleans(), st.lists(moves, max_size=25))
def test_a_call_never_hangs_and_ends_once_and_replays_exactly(desk, can_transfer, script):
    call = play(desk, can_transfer, script)
    call.wait(200)
    assert len(call.of_kind(commands.EndCall)) == 1
    assert call.issued[-1][1] is call.ending
    assert not call.music or not call.music[-1][1] or call.ending.outcome != "done"
    jobs = [command.job for command in call.of_kind(commands.Work)]
    assert len(jobs) == len(set(jobs))
    again = call.new_core()
    assert all(again.handle(at, event) == issued for at, event, issued in call.core.log)


@settings(max_examples=800)
@given(st.lists(harmless_moves, max_size=15), st.sampled_from(QUESTIONS))
def test_the_last_question_is_answered_and_nothing_stale_is_said(desk, script, question):
    call = play(replace(desk, call_back=False, messages=False), False, script)
    call.say(question)
    asked_at, call.draft = call.now, ""
    call.wait(200)
    if call.ending.cause != "the caller stayed silent" or call.issued[-1][0] < asked_at:
        return
    heard = (question, call.misheard.get(question, question))
    searches = [each for each in call.of_kind(commands.Search) if each.wordings[0].endswith(heard)]
    searched = searches[-1].wordings[0]
    if not searched.endswith(question):  # too long a turn to hear again
        return
    asked_for = [
        each.sentences[0] for each in desk.passages if each.heading.lower() in searched.lower()
    ]
    # While Whisper is slow, the agent cannot know yet that it has been interrupted.
    later_jobs = {getattr(command, "job", 0) for at, command in call.issued if at >= asked_at}
    cancelled = {
        command.job
        for at, command in call.issued
        if at <= asked_at and isinstance(command, commands.Cancel)
    }
    known_at = min(
        at
        for at, event, _ in call.core.log
        if isinstance(event, events.Recognised)
        and event.job in later_jobs - cancelled
        and event.transcript.text.endswith(heard)
    )
    said = [text for at, text in call.started if at >= min(known_at, asked_at + 2.9)]
    said = said[: len(said) - said[::-1].index("Are you still there?") - 1]
    reply = [text for text in said if text not in FILLERS]
    had_an_aside = any(move[0] == "say" and desk.language.intent(move[1]) for move in script)
    was_on_hold = had_an_aside or any(
        command.text in FILLERS
        for at, command in call.issued
        if at <= known_at and isinstance(command, commands.Say)
    )
    assert set(asked_for) <= set(reply)
    assert reply == asked_for or was_on_hold or known_at > asked_at + 2.9


@settings(max_examples=500)
@given(st.lists(st.tuples(st.sampled_from(".,-!"), lengths, st.floats(0, 0.5)), max_size=8))
def test_however_early_the_agent_comes_in_no_words_of_the_turn_are_lost(desk, parts):
    call = World(desk)
    call.let_finish()
    for number, (mark, length, gap) in enumerate(parts):
        call.say(f"rent part {number}{mark}", length)
        call.wait(gap)
    call.ask("and that is the lot!")
    searched = call.of_kind(commands.Search)[-1].wordings[0]
    assert re.findall(r"\d+", searched) == [str(number) for number in range(len(parts))]


@settings(max_examples=800)
@given(st.lists(st.one_of(dictating, dictating, harmless_moves), max_size=16), st.booleans())
def test_no_number_is_stored_before_its_read_back_has_been_played(desk, script, read_back):
    opening = [("wait", 4), ("say", "Call me back!", 1), ("wait", 3)]
    call = play(desk, True, opening + [("say", "412 555 0199.", 1)] * read_back + script)
    call.wait(200)
    for at, command in call.issued:
        if isinstance(command, commands.Store) and command.memo.state == "complete":
            *_, (_, value), (_, question) = [
                (began, text)
                for began, text in call.started
                if began < at and text.startswith(("I have", "Is that right"))
            ]
            assert question == "Is that right?"
            assert value in call.finished
            number = command.memo.values["phone"]
            assert value == f"I have {spoken(Expected(Kind.PHONE), number, desk.language)}."


REQUESTS = ["Maria, please!", "Billing about my rent!", "Try again!", "Never mind!", "A person!"]
transferring = st.one_of(
    st.tuples(st.just("say"), st.sampled_from(REQUESTS), st.just(1)),
    st.just(("come_back",)),
    st.just(("wait", 9)),
    moves,
)


@settings(max_examples=500)
@given(st.lists(transferring, max_size=25))
def test_transfers_go_only_to_targets_and_ask_each_at_most_once(desk, script):
    warm = {"Maria": 1, "billing": 2, "operator": 3}
    tables = {name: {"extension": extension, "warm": True} for name, extension in warm.items()}
    targets = tuple(Route(fallback=9, targets=tables).targets.values())
    call = play(replace(desk, directory=Directory((), targets, desk.language)), True, script)
    call.wait(200)
    *held, last = call.of_kind(commands.EndCall)
    assert call.ending is last
    assert all(ending.transfer.warm for ending in held)
    transfers = [ending.transfer for ending in (*held, last) if ending.transfer]
    assert all(transfer.target in targets for transfer in transfers)
    asked = [transfer.target for transfer in transfers if transfer.warm]
    assert len(asked) == len(set(asked))
    again = call.new_core()
    assert all(again.handle(at, event) == issued for at, event, issued in call.core.log)


@given(st.text(), st.text(), st.text(), st.lists(st.tuples(seconds, st.sampled_from("-230#"))))
def test_only_key_1_accepts_a_call_and_a_briefing_always_ends(desk, number, name, reason, script):
    briefing, now = Briefing(Caller(number, name), reason, desk), 0
    issued = briefing.handle(now, events.CallStarted())
    for pause, key in script:
        now = min(now + pause, briefing.deadline or now)
        said = [each.job for each in issued if isinstance(each, commands.Say)]
        event = events.Played(said[-1], 1, 0) if key == "-" else events.KeyPressed(key)
        issued += briefing.handle(now, event) if briefing.deadline else []
    while briefing.deadline:
        assert briefing.deadline <= LONGEST_SECONDS
        issued += briefing.handle(briefing.deadline, events.TimePassed())
    assert issued[-1].outcome is commands.Outcome.DECLINED
