import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.errors import ConfigError
from bridge.knowledge.answers import read_answers


@pytest.fixture(scope="module")
def answers(english, tmp_path_factory):
    def answers(text):
        path = tmp_path_factory.getbasetemp() / "answers.md"
        path.write_text(text)
        return read_answers(path, english)

    return answers


@pytest.mark.parametrize(
    "text",
    [
        "## Can I park?\n## Is there parking?\nYes. It is free.",
        "# Elm Court\n\n## Can I park?\n\n#### Is there parking?\nYes.\n\nIt is free",
        "# FAQ\n# Can I park?\n#Is there parking?\nYes.\nIt is free.\n---\n",
        "# Elm Court\nQ: Can I park?\nQ: Is there parking?\nA: Yes.\nIt is free.",
        "**Q:** Can I park?\n\nQ: Is there parking? A: Yes. It is free.",
        "**Can I park?**\n\n## Q: Is there parking?\nA: Yes. It is free.",
    ],
)
def test_the_ways_to_write_one(answers, text):
    [passage] = answers(text)
    assert passage.asked == ("Can I park?", "Is there parking?")
    assert (passage.heading, passage.sentences) == ("Can I park?", ("Yes.", "It is free."))


def test_they_come_first_and_whole(tmp_path):
    folder = shutil.copytree(shipped.AGENTS / "desk", tmp_path / "agent")
    (folder / "answers.md").write_text("\n# Bins\nOne. Two. Three.\n\nNot these:\n- oil\n- paint")
    first, *others = load_agent("agent", folder).passages
    assert first.sentences == ("One.", "Two.", "Three.", "Not these: oil, paint.")
    assert first.place == "answers.md:2"
    assert others
    assert not any(each.asked for each in others)


def test_every_mistake_is_named_with_its_line(answers):
    text = f"Hello.\n# Dogs?\nNo.\n# dogs\nYes.\n\nA: Maybe.\n# Why?\n{'Because. ' * 200}\n# Cats?"
    with pytest.raises(ConfigError) as error:
        answers(text)
    found = [each.split("answers.md:")[1].split(";")[0] for each in str(error.value).splitlines()]
    assert found == [
        "1: this answer has no question",
        "4: 'dogs' has another answer on line 2",
        "7: this answer has no question",
        "9: an answer of 1,799 characters is too long to say",
        "10: 'Cats?' has no answer",
    ]


@given(
    st.lists(st.tuples(st.sampled_from(["# ", "### ", "Q: "]), st.integers(1, 3), st.booleans()))
)
def test_any_mix_of_styles_gives_each_question_its_answer(answers, entries):
    lines, expected = [], []
    for number, (mark, wordings, is_spaced) in enumerate(entries):
        asked = tuple(f"Is it {number} or {each}?" for each in range(wordings))
        lines += [*(mark + each for each in asked), f"{'A: ' * (mark == 'Q: ')}It is {number}."]
        lines += [""] * is_spaced
        expected.append((asked, (f"It is {number}.",)))
    assert [(each.asked, each.sentences) for each in answers("\n".join(lines))] == expected
