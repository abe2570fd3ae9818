"""A lesson reads the same however it was saved, and a fault is reported at its line."""

import base64
import json
import re

import jupytext
import nbformat
import pytest

from looplab_site.course import CourseError, learner_notebook, load_course, manifest
from looplab_site.course.formats import read_cells
from tests.looplab_site.courses import EXERCISE, LESSON, code, line_of, region, write_course


def published(folder):
    course = load_course(folder)
    return nbformat.from_dict(learner_notebook(course, course.lessons[0])), manifest(course)


@pytest.fixture
def clean(tmp_path):
    return published(write_course(tmp_path / "clean", {"01-a": LESSON}))


def test_the_learner_gets_a_starter_and_cards_but_no_hint_or_solution_cells(clean):
    notebook, listing = clean
    nbformat.validate(notebook)
    title, so_far, predict, _, prose, exercise, _ = notebook.cells
    assert title.source == "# Café maths"
    assert so_far.metadata == {
        "trusted": True,
        "tags": ["so-far"],
        "jupyter": {"source_hidden": True},
    }
    assert predict.source == "What is `2 * 2`?\n\n- Five\n- **Four**"
    assert predict.metadata.looplab.predict.options[1] == {
        "html": "<strong>Four</strong>",
        "correct": True,
        "explanation_html": "<p>Two, twice.</p>\n",
    }
    assert prose.source.endswith("```bash\necho prose\n```\n\n```python\nprose\n```")
    help_card = exercise.metadata.looplab.exercise
    assert help_card.hints == [{"html": "<p>Try <code>*</code>.</p>\n"}]
    assert help_card.solution.endswith('return twice_as_much\n\n\nawait check("double")')
    assert listing["lessons"] == [
        {
            "id": "01-a",
            "title": "Café maths",
            "page": "read/01-a.html",
            "notebook": "app/notebooks/index.html?path=01-a.ipynb",
            "file": "app/files/01-a.ipynb",
            "part": "One",
            "summary": "Doubling, à la carte.",
            "minutes": 7,
            "language": "en",
            "files": [],
            "hash": notebook.metadata.looplab.hash,
            "exercises": [{"name": "double", "optional": False}],
        }
    ]


def test_solutions_can_be_withheld(tmp_path):
    notebook, listing = published(write_course(tmp_path, {"a": LESSON}, None, "solutions = false"))
    assert "twice_as_much" not in json.dumps([notebook, listing])


def test_editing_a_hint_changes_the_hash_but_no_cell_id(tmp_path, clean):
    edited, _ = published(write_course(tmp_path / "b", {"01-a": LESSON.replace("Try", "Use")}))
    assert edited.metadata.looplab.hash != clean[0].metadata.looplab.hash
    assert [cell.id for cell in edited.cells] == [cell.id for cell in clean[0].cells]


SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "decomposed accents": lambda text: text.replace("é", "e\u0301").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "spaces after markers": lambda text: re.sub(
        "(---|-->|]|[^e]\n```)\n", "\\1 \t\n", text
    ).encode(),
    "other quotes": lambda text: text.replace('tags=["hint"]', "tags=['Hint']").encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_ordinary_variations_build_the_same(tmp_path, clean, save):
    folder = write_course(tmp_path / "mes leçons [2]", {"01-a": LESSON})
    for file in (folder / "course.toml", folder / "01-a" / "lesson.md"):
        file.write_bytes(save(file.read_text(encoding="utf-8")))
    assert published(folder) == clean


def as_jupyter(cell):
    return {"metadata": {"tags": sorted(cell.tags)}, "source": cell.source.splitlines(True)}


def as_vs_code(cell):
    metadata = {"tags": [*cell.tags, "hide-output"], "vscode": {"languageId": "python"}}
    return {"metadata": metadata, "source": cell.source.replace("\n", "\r\n")}


def as_colab(cell):
    comment = "# tags: {}\n" if cell.kind == "code" else "<!-- tags: {} -->\n"
    first = [comment.format(", ".join(cell.tags))] if cell.tags else []
    return {"metadata": {"id": "x7Yq", "outputId": "1"}, "source": [*first, cell.source]}


@pytest.mark.parametrize("editor", [as_jupyter, as_vs_code, as_colab])
def test_a_notebook_from_any_editor_builds_the_same(tmp_path, clean, editor):
    metadata, cells = read_cells(tmp_path / "clean" / "01-a" / "lesson.md")
    stale = {"outputs": [{"output_type": "stream", "text": "old"}], "execution_count": 3}
    saved = [{"cell_type": cell.kind, **editor(cell), **stale} for cell in cells]
    saved.append({"cell_type": "code", "metadata": {}, "source": []})
    metadata |= {"kernelspec": {"name": "conda-env-ml"}, "colab": {"provenance": []}}
    notebook = {"nbformat": 4, "nbformat_minor": 0, "metadata": metadata, "cells": saved}
    folder = write_course(tmp_path / "b", {"01-a": {"lesson.ipynb": json.dumps(notebook)}})
    assert published(folder) == clean


def test_a_lesson_survives_a_round_trip_through_jupytext(tmp_path):
    lesson = LESSON.replace("```bash", "```text").replace(
        "looplab:\n  summary: Doubling, à la carte.\n  minutes", "jupyter:\n  looplab:\n    minutes"
    )
    notebook = jupytext.reads(lesson, "md")
    forms = [{f"lesson.{to}": jupytext.writes(notebook, to)} for to in ("md", "ipynb")]
    first, *others = (
        published(write_course(tmp_path / str(n), {"a": files}))
        for n, files in enumerate([lesson, *forms])
    )
    assert others == [first, first]


FAULTS = [
    (code("x = 1", "excercise"), "excercise", "Did you mean `exercise`?"),
    (code("x = 1", "hint"), '["hint"]', "belongs on a markdown cell"),
    (code("x = 1\ny = 2", "exercise"), "y = 2", "must end with the line"),
    (code("x = 1\ny = (2"), "y = (2", "not valid Python"),
    (code("x = 1\n!pip install x"), "!pip", "needs a shell"),
    (code("%%time\nfiles = !ls"), "!ls", "needs a shell"),
    (code("%%bash\nls"), "%%bash", "cannot use `%bash`"),
    (code("total = ") + code("y = 1"), "total =", "not valid Python"),
    ("```python active=md x\n1\n```\n", "active", "key=JSON"),
    (region("Lost", "hint"), "Lost", "straight after their `exercise`"),
    (EXERCISE + code("second = 1", "solution"), "second", "has a solution already"),
    (EXERCISE + EXERCISE, "await check", "`double` is taken"),
    ("```python\nx = 1\n\n" + code("y = 2", "keep"), "```python", "never closed"),
    ('<!-- #region tags=["hint"] -->\nText\n', "#region", "#endregion"),
    ("```python tags=exercise\nx\n```\n", "tags=exercise", "as a list"),
    ('```py tags=["keep"]\nx\n```\n', "```py", "starts ```python"),
    (region("Q?\n\n- [ ] A\n  > a\n- [ ] B\n  > b", "predict"), "Q?", "`- [x]`"),
    (region("Q?\n\n- [x] A\n  > a\n- [ ] B", "predict"), "[ ] B", "explanation"),
    ("Text\n![A map](map.png)\n", "map.png", "no picture"),
    (code("import json\nchat = 1", "so-far"), "chat = 1", "a line of names"),
]


@pytest.mark.parametrize(("text", "at", "words"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_names_its_line_and_its_fix(tmp_path, text, at, words):
    with pytest.raises(CourseError) as caught:
        load_course(write_course(tmp_path, {"a": f"---\nx: 1\n---\n# Title\n\n{text}"}))
    assert words in caught.value.message
    assert at in line_of(caught.value.place)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("lesson.md", b"No heading", "lesson.md:1: A lesson needs a title"),
        ("lesson.md", b"# T\n\nCaf\xe9", "lesson.md:3: This line is not UTF-8"),
        ("lesson.md", "# T".encode("utf-16"), "lesson.md:1: This line is not UTF-8"),
        ("lesson.md", b"---\nlooplab:\n  minuts: 3\n---\n# T", ":3: Unknown key `minuts`. Did"),
        ("lesson.md", b"---\nlooplab:\n  summary: a: b\n---\n# T", ":3: The front matter"),
        ("lesson.ipynb", b'{"cells": [\n', "lesson.ipynb:2: This notebook is damaged"),
        ("lesson.ipynb", b"[]", "not a version 4 notebook"),
        ("lesson.ipynb", b'{"cells": [7]}', "lesson.ipynb:cell 1:1: This cell is damaged"),
        ("lesson.ipynb", b'{"cells": [{"cell_type": "code", "source": "x\\n!ls"}]}', "cell 1:2"),
        ("lesson.ipynb", b'{"cells": [{"cell_type": "Code", "source": ""}]}', "cell is damaged"),
        (
            "lesson.md",
            b"---\nkernelspec: {language: R}\n---\n```{code-cell}\nx$y\n```",
            "written in R",
        ),
        ("notes.md", b"# T", "needs a file named lesson.md"),
    ],
)
def test_a_file_that_cannot_be_a_lesson_is_explained(tmp_path, name, content, words):
    (write_course(tmp_path, {"a": {}}) / "a" / name).write_bytes(content)
    with pytest.raises(CourseError, match=words):
        load_course(tmp_path)


def test_links_follow_the_site_and_one_to_a_missing_lesson_becomes_text(tmp_path):
    links = "[B](../b/lesson.md#top), [C](../c/lesson.md), [turn](../glossary.md#turn)"
    lessons = {"a": f"# A\n\n{links}, `[B](../b/lesson.md)`", "b": "# B", "c": "# C"}
    (write_course(tmp_path, lessons, ["a", "b"]) / "glossary.md").write_text("# Glossary")
    assert published(tmp_path)[0].cells[0].source == (
        "# A\n\n[B](index.html?path=b.ipynb#top), C, [turn](../../glossary.html#turn), "
        "`[B](../b/lesson.md)`"
    )


def test_a_picture_travels_inside_the_notebook(tmp_path):
    write_course(tmp_path, {"a": {"lesson.md": "# A\n\n![Map](my%20map.PNG)", "my map.PNG": "x"}})
    cell = published(tmp_path)[0].cells[0]
    assert cell.source.endswith("![Map](attachment:0.png)")
    assert cell.attachments == {"0.png": {"image/png": base64.b64encode(b"x").decode()}}


def test_every_way_of_writing_a_picture_is_taken_in(tmp_path):
    prose = (
        "# A\n\n<IMG width='50%' src='fig/a (1).png'> ![S](fig/b.svg) ![R][r]\n\n"
        "[![L](fig/c.png 'Title')](../b/lesson.md) <!-- <img src=gone.png> -->\n\n[r]: fig/c.png"
    )
    folder = write_course(tmp_path, {"a": prose, "b": "# B"}) / "a" / "fig"
    folder.mkdir()
    for name in ("a (1).png", "b.svg", "c.png"):
        (folder / name).write_text("x")
    assert published(tmp_path)[0].cells[0].source == (
        "# A\n\n<IMG width='50%' src='attachment:0.png'> ![S](data:image/svg+xml;base64,eA==) "
        "![R][r]\n\n[![L](attachment:1.png 'Title')](index.html?path=b.ipynb) "
        "<!-- <img src=gone.png> -->\n\n[r]: attachment:1.png"
    )


@pytest.mark.parametrize("options", ['active="md"', 'tags=["active-md"]', '{"active": "py"}'])
def test_a_cell_that_jupytext_leaves_out_of_the_notebook_is_prose(tmp_path, options):
    lesson = f'# A\n\n```python {options}\nnot code\n```\n\n```python active="ipynb"\n1\n```\n'
    cells = published(write_course(tmp_path, {"a": lesson}))[0].cells
    assert [(cell.cell_type, cell.source) for cell in cells[1:]] == [
        ("markdown", "```python\nnot code\n```"),
        ("code", "1"),
    ]
