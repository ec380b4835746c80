import pytest
from world import World

from bridge.commands import Outcome, Recognise, Search

RENT = "Rent is due on the first of the month."
RUBBISH = "Rubbish is collected on Tuesday."


def reply_under_way(call, seconds):
    call.say("When is the rent due?")
    call.wait(seconds)


def test_recognition_and_search_run_during_the_wait_and_nothing_is_said_before_its_end(call):
    ended = call.say("When is the rent due?")
    assert call.of_kind(Recognise)
    call.wait(0.2)
    assert call.of_kind(Search)
    assert not [text for at, text in call.started if at > ended]
    call.wait(1)
    assert call.first_sound_after(ended) == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("words", "wait"),
    [
        ("No.", 0.25),
        ("when is the rent due", 0.6),
        ("I've just moved in.", 1.0),
        ("Hello.", 1.0),
        ("The thing is,", 2.0),
        ("When do you collect the", 4.0),
        ("It's about the rent and.", 4.0),
        ("Um.", 4.0),
        ("I was wondering.", 4.0),
    ],
)
def test_the_words_set_the_wait(call, words, wait):
    ended = call.say(words)
    call.wait(5)
    assert call.first_sound_after(ended) == pytest.approx(wait)


def test_speech_during_the_wait_joins_the_turn_and_drops_the_draft(call):
    call.say("About the rent and")
    call.wait(2)
    assert call.ask("no, sorry, what about the parcels?").count("Parcels are kept") == 1
    assert call.of_kind(Search)[-1].question.startswith("About the rent and no, sorry")


def test_a_two_minute_monologue_is_one_turn_recognised_in_pieces(call):
    began = call.now
    for number in range(24):
        call.say(f"This is part {number}.", seconds=4.5)
        call.wait(0.4)
    assert not [at for at, _ in call.started if at > began]
    assert call.ask("So when is the rubbish collected?") == RUBBISH
    assert max(job.spans[-1].end - job.spans[0].start for job in call.of_kind(Recognise)) <= 8


def test_a_cough_during_the_wait_does_not_move_the_clock(call):
    ended = call.say("I need to know about the rent.")
    call.wait(0.2)
    call.say("", seconds=0.2)
    call.wait(2)
    assert call.first_sound_after(ended) == pytest.approx(1.0)


@pytest.mark.parametrize("sound", ["", "Mm-hm.", "Yeah.", "Okay, thank you."])
def test_the_agent_pauses_at_any_sound_and_resumes_after_a_backchannel(call, sound):
    reply_under_way(call, 1.0)
    call.say(sound, seconds=0.4)
    assert call.paused
    call.wait(0.3)
    assert not call.paused
    call.let_finish()
    assert call.finished == [RENT]


def test_an_interruption_drops_the_rest_and_history_holds_only_what_was_played(call):
    reply_under_way(call, 1.85)
    assert call.ask("Okay but when is the rubbish collected?") == RUBBISH
    assert [message.content for message in call.core.conversation.history] == [
        "When is the rent due?",
        "Rent is due on",
        "Okay but when is the rubbish collected?",
        RUBBISH,
    ]


def test_words_just_after_an_early_reply_are_joined_to_the_turn(call):
    reply_under_way(call, 0.6)
    call.ask("For my second flat, I mean.")
    assert call.of_kind(Search)[-1].question == "When is the rent due? For my second flat, I mean."


def test_the_second_half_of_a_double_question_does_not_replace_the_first(call):
    reply_under_way(call, 0.6)
    assert call.ask("And when is the rubbish collected?") == f"{RENT} {RUBBISH}"


def test_no_reply_starts_while_the_caller_is_speaking(call):
    call.delays["Search"] = 0.9
    call.say("When is the rent due?")
    call.wait(0.5)
    began = call.now
    ended = call.say("Mm-hm.", seconds=2)
    call.let_finish()
    assert [text for at, text in call.started if began <= at <= ended] == []
    assert call.finished == [RENT]


@pytest.mark.parametrize("slow", ["Recognise", "Search"])
def test_a_slow_reply_gets_one_filler_and_a_fast_one_none(call, slow):
    assert call.ask("When is the rubbish collected?") == RUBBISH
    call.delays[slow] = 3.2
    assert call.ask("When is the rent due?") == f"One moment. {RENT}"


def test_a_silent_caller_is_checked_on_twice_and_let_go_within_45_seconds(desk):
    call = World(desk)
    call.wait(45)
    assert call.finished[2] == "Are you still there?"
    assert call.finished[3] == "I can't hear you."
    assert call.finished[-1] == "Goodbye."
    assert call.ending.outcome is Outcome.DONE


def test_a_caller_who_comes_back_during_that_goodbye_is_kept(call):
    while "I'll hang up now." not in call.finished:
        call.wait(0.1)
    assert call.ask("Sorry, when is the rent due?") == RENT
    assert not call.ending


def test_hold_on_buys_a_minute_without_check_ins(call):
    assert call.ask("Hold on, let me find my card.") == "Sure, take your time."
    call.wait(55)
    assert call.finished == ["Sure, take your time."]
    call.wait(10)
    assert call.finished[-1] == "Are you still there?"


def test_noise_that_never_stops_cannot_hold_a_turn_open_or_keep_the_call_for_ever(call):
    call.say("When is the rent due?")
    for _ in range(8):
        call.say("", seconds=12)
    assert RENT in call.finished
    assert call.ending.cause == "the caller stayed silent"


def test_talk_that_never_stops_gets_a_reply_in_the_end(call):
    began = call.now
    for number in range(14):
        call.say(f"rent number {number} and", seconds=12)
    assert call.first_sound_after(began) < 170


@pytest.mark.parametrize("words", ["Hello? Hello?", "Can you hear me?", "Yes."])
def test_any_sign_of_life_over_the_silent_goodbye_keeps_the_call(call, words):
    while "I'll hang up now." not in call.finished:
        call.wait(0.1)
    call.ask(words)
    assert not call.ending


def test_noise_that_has_stopped_does_not_cost_the_caller_the_floor(call):
    call.say("", seconds=7)
    call.wait(17)
    began = call.now
    ended = call.say("When is the rent due?", seconds=11)
    call.wait(5)
    assert [text for at, text in call.started if began < at < ended] == []
    assert call.finished[-1] == RENT


def test_thanks_does_not_cancel_a_hold(call):
    call.ask("Hold on.")
    call.say("Thanks.")
    call.wait(55)
    assert call.finished == ["Sure, take your time."]


def test_stop_stops(call):
    reply_under_way(call, 0.6)
    assert call.ask("Stop.") == "How can I help?"
