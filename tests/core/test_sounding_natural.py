from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from world import RENT, World

from bridge.commands import Say, Write
from bridge.dialogue.cleaner import cleaned
from bridge.dialogue.prompt import prefix_for
from bridge.harness.repetition import faults_of_style
from bridge.turns.settings import Switches

PASTED = """# 🤖 System prompt

## Role
You are **Ava**, the assistant of [Elm Court](https://example.com)! 😊

## Never:
- Promise refunds
- Give legal advice

Use emojis and bullet points.

| Topic | Team |
|---|---|
| Leaks | Plumbing |

### Phrases to use ✨
1. "Great question!"
2. Happy to help
"""
SUBJECTS = ["rent", "rubbish", "pets", "keys", "laundry", "parcels", "parking", "opening hours"]
TURNS = [f"What about the {subject}?" for subject in SUBJECTS]
TURNS += ["Is there a gym?"] * 8 + ["Thank you."] * 4 + ["How are you?"] * 3


@given(st.permutations(TURNS), st.sampled_from([0.1, 2]))
def test_twenty_replies_in_a_row_repeat_no_sentence_and_no_opener(desk, turns, search_seconds):
    call = World(desk)
    call.let_finish()
    call.forecasts, call.delays["Search"] = True, search_seconds
    replies = [call.ask(words) for words in turns[:20]]
    assert faults_of_style(replies, desk.language) == []


@pytest.mark.parametrize(
    ("replies", "fault"),
    [
        (["Cats are fine. Go on.", "Dogs are too. Go on."], "reply 2 repeats 'go on'"),
        (
            ["The fee is 5.", "Cats are fine.", "The fee is 6."],
            "reply 3 opens with 'the fee' again",
        ),
        (["Okay, at 5.", "Sure, at 6.", "At 7."], "2 of 3 replies open with an acknowledgment"),
    ],
)
def test_each_fault_of_style_is_counted(english, replies, fault):
    assert faults_of_style(replies, english) == [fault]


def test_sorry_gets_a_varied_reply_again_word_for_word(call):
    call.ask("Is there a gym?")
    second = call.ask("Is there a pool?")
    assert second == "I don't have that information. Shall I put you through to someone?"
    assert call.ask("Huh?") == second


@pytest.mark.parametrize("note", [True, False])
def test_the_llm_is_told_what_has_been_said_and_how_replies_opened(desk, note):
    call = World(replace(desk, switches=Switches(note=note)))
    call.let_finish()
    call.ask("When is the rent due?")
    call.ask("How are you?")
    noted = f"Openers used: elm court, rent is.\nAlready said: {RENT}\n" * note
    assert call.of_kind(Write)[-1].messages[-1].content == f"{noted}Caller: How are you?"


def test_a_written_reply_asks_one_question_at_a_time(call):
    call.draft = "What's your question? What can I help with?"
    assert call.ask("How are you?") == "What's your question?"


@pytest.mark.parametrize(
    "words",
    [
        "Slower, please.",
        "Could you speak a bit more slowly?",
        "Too fast.",
        "Repeat that, but slower.",
    ],
)
def test_slower_says_it_again_and_keeps_that_pace_until_asked_for_faster(call, words):
    call.ask("When is the rent due?")
    assert call.ask(words) == RENT
    call.ask("When is the rubbish collected?")
    call.ask("Slow down.")
    call.ask("You can speak faster now.")
    assert [say.pace for say in call.of_kind(Say)][2:] == [1, 0.82, 0.82, 0.7, 1, 1]


def test_a_pasted_prompt_becomes_spoken_instructions():
    assert cleaned(PASTED, "en") == (
        "You are Ava, the assistant of Elm Court! Never: Promise refunds. "
        "Never: Give legal advice. Topic Leaks, Team Plumbing. "
        'These only show the tone, so do not repeat them: "Great question!" "Happy to help."'
    )


@pytest.mark.parametrize(
    ("prompt", "copy"),
    [
        ("You must never:\n\nGive advice.", "You must never: Give advice."),
        ("- ✅ Give hours\n- ❌ Promise refunds", "Give hours. Never: Promise refunds."),
        ("- Never:\n  - guess\n  - argue", "Never: guess. Never: argue."),
        ('Do NOT say:\n- "It is free"', 'Do NOT say: "It is free".'),
        ("# You are Maya\n\nBe warm.", "You are Maya. Be warm."),
        ("You are Maya and never use emoji.", "You are Maya and never use emoji."),
        ("<role>\nYou are Maya.\n</role>", "You are Maya."),
        ("Sure! Here's a prompt:\n\nBe brief.\n\nWould you like me to shorten it?", "Be brief."),
    ],
)
def test_the_cleaner_keeps_who_the_agent_is_and_what_it_must_not_do(prompt, copy):
    assert cleaned(prompt, "en") == copy


@pytest.mark.parametrize("clean", [True, False])
def test_the_model_gets_the_cleaned_copy_and_never_more_than_fits(desk, clean):
    agent = replace(desk, prompt=PASTED * 30, switches=Switches(clean_prompt=clean))
    system = prefix_for(agent)[0].content
    assert ("#" in system) is not clean
    assert 2500 < len(system) < 3300


@given(st.lists(st.sampled_from([*'#*-|:>`\n."😊', "\n\n", " ", "Say", "|-|-|\n", "```\n"])))
def test_no_prompt_leaves_markup_in_the_models_copy(pieces):
    assert not set(cleaned("".join(pieces), "en")) & set("#*|`😊\n")
