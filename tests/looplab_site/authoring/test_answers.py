"""No answer in answers.md goes untried, however it is fenced."""

import textwrap
from dataclasses import replace

import pytest

from looplab_site.authoring.answers import read_answers
from looplab_site.course import CourseError
from tests.lessons.reading import course

ANSWER = "# wrong: serve: some advice\ndef serve(text):\n    return 1"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "answers.md").write_text(f"Notes.\n\n{text}\n", encoding="utf-8")
        return read_answers(replace(course().lessons[0], file=tmp_path / "lesson.md"))

    return read


@pytest.mark.parametrize(
    "text",
    [
        *(f"```{info}\n{ANSWER}\n```" for info in ("python", "py", "Py3", "{python}", "", "text")),
        f"~~~py\n{ANSWER}\n~~~",
        textwrap.indent(f"```python\n{ANSWER}\n```", "> "),
        "-\n" + textwrap.indent(f"```python\n{ANSWER}\n```", "  "),
    ],
)
def test_any_fence_gives_the_same_answer(read, text):
    [answer] = read(text)
    assert (answer.exercise, answer.advice) == ("serve", "some advice")
    assert answer.cell.source.startswith(ANSWER)
    assert answer.cell.place.line == f"\n\n{text}".partition("# wrong")[0].count("\n") + 1


def test_an_indented_block_is_an_answer_and_other_blocks_are_prose(read):
    assert len(read(textwrap.indent(ANSWER, "    ") + "\n\n```sh\nlooplab check\n```")) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("```py\ndef serve(text): ...\n```", "Start each answer with"),
        (ANSWER, "not in a ```python block"),
        (f"```python\n{ANSWER}\n{ANSWER}\n```", "a code block of its own"),
    ],
)
def test_what_would_be_skipped_is_an_error(read, text, message):
    with pytest.raises(CourseError, match=message):
        read(text)
