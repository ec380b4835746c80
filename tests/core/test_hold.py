"""Covering a slow reply, and what the caller says meanwhile."""

from dataclasses import replace

import pytest
from world import RENT, RUBBISH, World

from bridge.commands import Cancel, Outcome, Search, Write
from bridge.turns.settings import Switches

ASK_RENT, ASK_RUBBISH = "When is the rent due?", "When is the rubbish collected?"


@pytest.fixture
def slow(call):
    call.forecasts, call.delays["Search"] = True, 8
    return call


def longest_silence(call, since):
    """Until the last thing said. The caller's own speech is no silence."""
    music = zip(call.music[::2], call.music[1::2], strict=True)
    sounds = [*call.played, *((on, off) for (on, _), (off, _) in music), *call.spoken]
    longest, quiet_since = 0, since
    for start, end in sorted(sounds):
        longest, quiet_since = max(longest, start - quiet_since), max(quiet_since, end)
    return longest


def cancelled_searches(call):
    searches = {search.job for search in call.of_kind(Search)}
    return [each for each in call.of_kind(Cancel) if each.job in searches]


def test_a_reply_forecast_to_be_slow_gets_its_filler_as_the_turn_is_confirmed(slow):
    ended = slow.say(ASK_RENT)
    assert slow.reply() == f"One moment. {RENT}"
    assert slow.first_sound_after(ended) == pytest.approx(0.25)


def test_a_reply_forecast_to_be_fast_gets_none(slow):
    slow.delays["Search"] = 0.8
    assert slow.ask(ASK_RENT) == RENT
    assert not slow.music


def test_a_fast_search_that_leads_to_slow_work_gets_a_filler_then(call):
    call.forecasts, call.probability, call.delays["Deep"] = True, 0.5, 1.2
    ended = call.say(ASK_RENT)
    assert call.reply() == f"One moment. {RENT}"
    assert call.first_sound_after(ended) == pytest.approx(0.35)
    assert not call.music


@pytest.mark.parametrize("unforeseen", ["no forecast", "switched off"])
def test_otherwise_the_watchdog_covers_it_after_a_second(desk, unforeseen):
    call = World(replace(desk, switches=Switches(fillers=unforeseen != "switched off")))
    call.let_finish()
    call.forecasts, call.delays["Search"] = unforeseen != "no forecast", 8
    ended = call.say(ASK_RENT)
    assert call.reply() == f"One moment. {RENT}"
    assert call.first_sound_after(ended) == pytest.approx(1.25)
    assert longest_silence(call, ended) <= 1.5


def test_music_follows_the_filler_and_lasts_until_the_answers_audio_not_its_search(slow):
    slow.delays["Say"] = 0.9
    ended = slow.say(ASK_RENT)
    slow.reply()
    (filler_at, _), (answer_at, _) = slow.started[-2:]
    assert slow.music == [(pytest.approx(filler_at + 0.6), True), (answer_at, False)]
    assert answer_at == pytest.approx(ended + 0.25 + 8 + 0.9)


def test_without_music_the_fillers_go_on_and_none_is_said_twice(desk):
    call = World(replace(desk, switches=Switches(music=False)))
    call.let_finish()
    call.forecasts, call.delays["Search"] = True, 8
    ended = call.say(ASK_RENT)
    call.reply()
    assert not call.music
    assert len(set(call.said_after(ended))) == len(call.said_after(ended)) > 3
    assert longest_silence(call, ended) <= 1.5


def test_a_very_long_hold_has_a_word_in_it(slow):
    slow.delays["Search"] = 15
    assert slow.ask(ASK_RENT) == f"One moment. I'm still working on it. {RENT}"


def test_no_filler_comes_once_the_answer_has_begun(call):
    call.applied, call.draft = True, f"{RENT} {RUBBISH}"
    call.say("When is the rent due and when is the rubbish collected?")
    call.wait(1)
    call.delays["Say"] = 6
    call.seconds_a_token = 1
    call.reply()
    assert call.finished == [RENT, RUBBISH]


@pytest.mark.parametrize("after", [1.5, 4, 7, 7.9])
def test_a_question_during_the_hold_is_answered_after_the_first(slow, after):
    ended = slow.say(ASK_RENT)
    slow.wait(after)
    slow.say(ASK_RUBBISH)
    assert slow.reply() == f"{RENT} {RUBBISH}"
    assert not cancelled_searches(slow)
    assert [search.wordings[0] for search in slow.of_kind(Search)] == [ASK_RENT, ASK_RUBBISH]
    assert [on for _, on in slow.music] == [True, False]
    assert longest_silence(slow, ended) <= 1.5


@pytest.mark.parametrize(
    "words",
    ["Okay.", "That's fine.", "Take your time, no rush.", "Okay, I'll wait.", "I know, it's fine."],
)
def test_chatter_during_the_hold_neither_cancels_the_work_nor_needs_an_answer(slow, words):
    slow.say(ASK_RENT)
    slow.wait(3)
    slow.say(words)
    assert slow.reply() == RENT
    assert not cancelled_searches(slow)
    assert len(slow.of_kind(Search)) == 1


@pytest.mark.parametrize("words", ["Sorry, my dog is barking,", "Can I cancel it?", "And the-"])
@pytest.mark.parametrize("after", [0.2, 3])
def test_no_words_that_only_sound_like_a_change_of_mind_lose_the_work(slow, words, after):
    ended = slow.say(ASK_RENT)
    slow.wait(after)
    slow.say(words)
    assert RENT in slow.reply()
    assert not cancelled_searches(slow)
    assert longest_silence(slow, ended) <= 1.5


@pytest.mark.parametrize("words", ["Slower, please.", "Sorry?", "Hold on.", "Are you a robot?"])
def test_an_aside_before_the_filler_does_not_lose_the_question(call, words):
    call.delays["Search"] = 8
    call.say(ASK_RENT)
    call.wait(0.5)
    reply = call.ask(words)
    assert reply.endswith(RENT)
    assert ("automated" in reply) is ("robot" in words)


def test_talk_in_the_background_cannot_put_the_answer_off_for_ever(slow):
    slow.say(ASK_RENT)
    for day in range(12):
        slow.wait(2)
        slow.say(f"Would the weather on day {day} be fine?")
    assert RENT in [text for _, text in slow.started]


def test_only_zero_of_the_keys_ends_the_hold(slow):
    slow.say(ASK_RENT)
    slow.wait(3)
    slow.press("5")
    assert slow.reply() == RENT
    slow.say(ASK_RUBBISH)
    slow.press("0")
    assert slow.reply().endswith("put you through to someone now.")


def test_a_withdrawn_question_is_not_answered(slow):
    slow.say(ASK_RENT)
    slow.wait(3)
    assert slow.ask(f"Forget it, {ASK_RUBBISH}") == RUBBISH


def test_a_held_question_that_is_close_is_asked_about(slow):
    slow.say(ASK_RENT)
    slow.wait(3)
    slow.probability = slow.deep_probability = 0.5
    assert slow.ask(ASK_RUBBISH) == f"{RENT} Do you mean rubbish?"
    assert slow.ask("Yes.") == RUBBISH


@pytest.mark.parametrize("third", ["And what about pets?", "I mean pets."])
def test_the_first_question_outlasts_any_number_of_held_turns(call, third):
    call.delays["Search"] = 8
    call.say(ASK_RENT)
    call.wait(1.3)
    call.say(ASK_RUBBISH)
    call.wait(0.3)
    call.say(third)
    assert call.reply().endswith(f"{RENT} {RUBBISH} Cats and small dogs are allowed.")


@pytest.mark.parametrize("words", ["Hello?", "Sorry?", "Are you still looking?"])
def test_a_check_during_the_music_is_reassured(slow, words):
    slow.say(ASK_RENT)
    slow.wait(3)
    assert slow.ask(words) == f"I'm still working on it. {RENT}"


def test_held_words_that_cannot_be_answered_are_not_passed_over(slow):
    slow.say(ASK_RENT)
    slow.wait(3)
    slow.say("And is the gym open late?")
    assert slow.reply().startswith(f"{RENT} I don't know about the rest.")


def test_when_the_first_search_fails_the_held_words_get_their_own_reply(slow):
    slow.failing.add("Search")
    slow.say(ASK_RENT)
    slow.wait(3)
    slow.failing.clear()
    assert slow.ask(ASK_RUBBISH).startswith(f"{RUBBISH} I don't know about the rest.")
    assert not slow.ending


def test_a_correction_during_the_hold_is_joined_to_the_question(slow):
    slow.say("When is it due?")
    slow.wait(3)
    assert slow.ask("I mean the rent.") == RENT
    assert slow.of_kind(Search)[-1].wordings == ("When is it due? I mean the rent.",)


def test_a_request_for_a_person_ends_the_hold(slow):
    slow.say(ASK_RENT)
    slow.wait(3)
    assert slow.ask("Just get me a person.") == "I'll put you through to someone now."
    assert slow.ending.outcome is Outcome.TRANSFER
    assert [on for _, on in slow.music] == [True, False]


@pytest.mark.parametrize("words", ["Mm-hm.", "", ASK_RUBBISH])
def test_a_filler_that_was_talked_over_is_heard_before_the_music(slow, words):
    slow.say(ASK_RENT)
    slow.wait(0.2)
    slow.say(words)
    slow.reply()
    filler, *answers = slow.finished
    assert filler in ("One moment.", "Let me check.")
    assert answers[0] == RENT
    assert slow.music[0][0] >= slow.played[-len(answers) - 1][1]


def test_so_is_one_that_the_watchdog_said_and_with_no_second_wait(call):
    call.delays["Search"] = 8
    ended = call.say(ASK_RENT)
    call.wait(1.3)
    call.say("And the rubbish.")
    assert call.reply() == f"Let me check. {RENT} {RUBBISH}"
    assert longest_silence(call, ended) <= 1.5


def test_the_llm_gets_an_unheard_result_after_the_callers_latest_words(slow):
    slow.applied = True
    slow.say(ASK_RENT)
    slow.wait(3)
    slow.say(ASK_RUBBISH)
    slow.reply()
    (write,) = slow.of_kind(Write)
    assert write.messages[-1].content.endswith(f"{ASK_RUBBISH}\nFacts: {RENT} {RUBBISH}")


def test_when_a_deep_search_fails_the_fast_one_is_used(call):
    call.probability, call.failing = 0.5, {"Deep"}
    assert call.ask(ASK_RENT) == "Do you mean rent?"
