"""What `check` and `needs` do, whatever the exercise."""

import textwrap

import pytest

from looplab.exercises import attempt, registry
from looplab_site.authoring import LessonRun
from tests.lessons.reading import course


@pytest.fixture
def notebook():
    """Lesson 3, run from the top with its exercises untouched."""
    with LessonRun(course().lesson("03-conversation")) as run:
        for cell in run.run_all_cells():
            run.run(cell)
        yield run


def try_say(notebook, body, header="async def say(messages, text):"):
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return notebook.execute(f'{header}\n{body}\nawait check("say")')


RIGHT = """
    messages.append({"role": "user", "content": text})
    messages.append(await chat(messages))
    return text_of(messages[-1])
"""


def test_needs_follows_the_latest_check(notebook):
    def is_blocked():
        return notebook.execute('needs("say")').not_yet

    assert is_blocked()
    assert try_say(notebook, RIGHT).checks[0]["status"] == "passed"
    assert not is_blocked()
    assert try_say(notebook, "return await chat([])").checks[0]["status"] == "failed"
    assert is_blocked()


def test_a_check_never_reaches_the_endpoint(notebook):
    notebook.execute('import looplab\nlooplab.connect("http://127.0.0.1:9/api/v1", "absent")')
    assert try_say(notebook, RIGHT).checks[0]["status"] == "passed"


def test_a_failure_shows_its_trace_and_what_was_printed(notebook):
    cell = try_say(notebook, 'print("here")\nawait chat([{"role": "user", "content": "Psst"}])')
    assert "Psst" in str(cell.checks[0]["trace"])
    assert cell.text.count("here") == 1


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n    pass",
        "while True:\n    try:\n        while True:\n            pass\n    except:\n        pass",
        "import asyncio\nawait asyncio.Event().wait()",
    ],
)
def test_an_endless_loop_is_reported(notebook, monkeypatch, body):
    monkeypatch.setattr(attempt, "SECONDS", 0.2)
    assert "still running after 0.2 seconds" in try_say(notebook, body).checks[0]["message"]


@pytest.mark.parametrize(
    ("header", "body", "advice"),
    [
        ("def say(messages, text):", "return 1", "write it with `async def`"),
        ("async def say(text):", "return 1", "Keep the starter's parameters"),
        ("async def say(messages, text):", "return mesages", "at the line `return mesages`"),
        ("async def say(messages, text):", "return chat(messages)", "missing its `await`"),
        ("async def say(messages, text):", "await chat([text])", "API refused your request"),
        ("async def say(messages, text):", "await ask('Well?')", "asked the person"),
        ("async def say(messages, text):", "raise SystemExit", "SystemExit"),
        (
            "async def say(messages, text):",
            "while True:\n  try:\n    await chat(messages)\n  except Exception:\n    pass",
            "more than it needed",
        ),
    ],
)
def test_a_slip_is_named(notebook, header, body, advice):
    cell = try_say(notebook, body, header)
    assert cell.error is None
    assert advice in cell.checks[0]["message"]


def test_a_renamed_function_is_named(notebook):
    cell = notebook.execute('del say\nawait check("say")')
    assert "The check needs `say`" in cell.checks[0]["message"]


def test_a_misspelt_exercise_gets_the_nearest_name(notebook):
    assert "Did you mean 'undo'?" in notebook.execute('await check("udno")').error_text


def test_a_check_that_raises_gives_a_learner_advice_and_an_author_the_error(notebook, monkeypatch):
    def judge(_attempt):
        raise KeyError("status")

    monkeypatch.setitem(registry.registered, "say", judge)
    assert "KeyError" in try_say(notebook, RIGHT).error_text

    judge.__module__ = "looplab_checks.lesson_03_conversation"
    result = try_say(notebook, RIGHT)
    assert result.error is None and result.checks[0]["status"] == "failed"
    assert "did not expect" in result.checks[0]["message"]


def test_a_missing_import_is_named(notebook):
    assert "`import` it first" in try_say(notebook, "return math.pi").checks[0]["message"]
