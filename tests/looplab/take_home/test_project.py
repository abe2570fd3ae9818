"""A project runs outside the browser, with what its agent needs and no more."""

import tomllib
from pathlib import Path

import pytest

from looplab import hosts
from looplab.hosts.headless import HeadlessHost
from looplab.take_home.agent_calls import RESPOND
from looplab.take_home.agent_file import agent_for
from looplab.take_home.downloads import agent_offer, project_zip
from tests.lessons.at_home import chat_with
from tests.lessons.reading import says, solved
from tests.looplab.take_home.projects import (
    practice_model,
    pytest_in,
    run_in,
    taken_home,
    unpacked,
)

ECHO = "def respond(messages, text):\n    return {}"
WITH_OPENAI = """
from openai import OpenAI
from looplab import LLM_MODEL

client = OpenAI()


def answer(question):
    asked = [{"role": "user", "content": question}]
    reply = client.chat.completions.create(model=LLM_MODEL, messages=asked)
    return reply.choices[0].message.content


SUMS = [{"question": "What is 6 * 7?", "expect": "42"}, {"question": "1 + 1?", "expect": "3"}]
"""


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Its `cells` are a list to fill, and its working folder is empty."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    host = HeadlessHost()
    host.cells = []
    host.notebook_cells = lambda: host.cells
    with hosts.using(host):
        yield host


def write(*names, text="x"):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def packed(**options):
    return project_zip(agent_offer()["agent"], practice_model(), **options)


def test_lesson_12_has_no_respond_and_goes_home_with_the_chosen_tools(tmp_path):
    call = "await agent(text, [read_reviews, careful_refund])"
    agent = taken_home(solved("12-guardrails"), tmp_path, call) / "agent.py"
    assert "def hand_over" not in agent.read_text("utf-8")
    assert says(chat_with(agent, "Refund order 1041", "y"), r"Allow it\? \S+ agent> .*1041")
    assert "1 skipped" in pytest_in(agent.parent)


def test_lesson_13s_cases_are_tests_that_tell_its_agents_apart(tmp_path):
    run = solved("13-evals")
    assert "3 passed" in pytest_in(taken_home(run, tmp_path / "clear"))
    assert "failed" in pytest_in(taken_home(run, tmp_path / "vague", "await shop_agent(text, 0)"))


def test_the_coding_agent_asks_before_it_runs_what_it_wrote(tmp_path):
    project = taken_home(solved("16-a-coding-agent"), tmp_path)
    shown = run_in(project, "agent.py", typed="Fix the code so that the tests pass.\n" + "y\n" * 3)
    assert says(shown, r"\n\+.*\n(.*\n)*Allow it\?")
    assert says(shown, r"agent> .*pass")


def test_an_openai_client_goes_home_with_its_package_and_cases(notebook, tmp_path):
    notebook.cells += ["%pip install openai", WITH_OPENAI]
    project = unpacked(packed(), tmp_path)
    [needed] = tomllib.loads((project / "pyproject.toml").read_text())["project"]["dependencies"]
    assert needed.startswith("openai>=")
    assert "uv run agent.py" in (project / "README.md").read_text()
    assert "1 failed, 1 passed" in pytest_in(project)


@pytest.mark.parametrize(
    ("reads", "comes"),
    [
        ("open('my costs.csv')", ["my costs.csv"]),
        ("open('./notes/é.md')", ["notes/é.md"]),
        ("open(f'notes/{text}')", ["notes/old/b.md", "notes/é.md"]),
        ("Path('notes').rglob('*.md')", ["notes/old/b.md", "notes/é.md"]),
        ("Path().glob('*.csv')", ["my costs.csv", "other.csv"]),
        ("'*'.join(text)", []),
    ],
)
def test_only_the_files_that_the_code_names_come_along(notebook, reads, comes):
    write("my costs.csv", "other.csv", "diary.md", "notes/é.md", "notes/old/b.md")
    notebook.cells += ["from pathlib import Path", ECHO.format(reads)]
    offer = agent_offer()
    assert offer["files"] == comes
    assert len(offer["leftBehind"]) == 5 - len(comes)


def test_their_module_and_its_data_work_from_any_folder_and_the_rest_can_come(notebook, tmp_path):
    write("mine.py", text="from looplab import LLM_MODEL\nWORD = LLM_MODEL + open('a.txt').read()")
    write("a.txt", "b.txt", text=" makes perfect")
    notebook.cells += ["import mine", ECHO.format("mine.WORD")]
    project = unpacked(packed(), tmp_path / "some")
    assert "practice makes perfect" in run_in(tmp_path, project / "agent.py", typed="Hi\n")
    assert not (project / "b.txt").exists()
    assert (unpacked(packed(with_all_files=True), tmp_path / "all") / "b.txt").exists()


def test_their_module_comes_wherever_it_is_imported(notebook, tmp_path):
    write("mine/__init__.py", text="def word():\n    from .words import WORD\n    return WORD")
    write("mine/words.py", text="WORD = 'imported late'")
    notebook.cells += ["def respond(messages, text):\n    import mine\n    return mine.word()"]
    project = unpacked(packed(), tmp_path)
    assert "agent> imported late" in run_in(project, "agent.py", typed="Hi\n")


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        (ECHO.format("open('key.txt')"), "The file `key.txt` seems to hold an API key"),
        (ECHO.format("open('README.md')"), "You have a file `README.md`"),
        ("import not_installed\n" + ECHO.format("not_installed"), "`not_installed`, which is not"),
    ],
)
def test_what_cannot_be_packed_is_named(notebook, cell, problem):
    write("README.md", "key.txt", text=f"sk-proj-{'aB3dE6gH9k' * 5}")
    notebook.cells.append(cell)
    assert problem in packed()["problem"]


@pytest.mark.parametrize(
    "setting_up",
    [
        "for row in STATE['rows']:\n    row['n'] += 1",
        "for _, row in enumerate(STATE['rows']):\n    row.update(n=2)",
        "def load(n):\n    STATE.update(rows=[{'n': n}])\nload(2)",
        "def load():\n    global STATE\n    STATE = {'rows': [{'n': 2}]}\nload()",
    ],
)
def test_what_sets_up_its_state_comes_along_but_a_tried_question_does_not(notebook, setting_up):
    tried = "def tried(question):\n    STATE.update(asked='/chat/completions')\ntried('Hi')"
    shown = "for row in STATE['rows']:\n    print(row)"
    notebook.cells += ["STATE = {'rows': [{'n': 1}]}", setting_up, tried, shown]
    notebook.cells.append(ECHO.format("STATE"))
    [code] = agent_for(RESPOND, notebook.cells).parts
    namespace = {}
    exec(code, namespace)
    assert namespace["respond"]([], "") == {"rows": [{"n": 2}]}
    assert "print" not in code


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("mine = [{'question': c, 'expect': c} for c in 'ab']\nmine += [dict(mine[0])]", 3),
        ("mine = []\nmine.append({'question': 'a', 'expect': 'a'})", 1),
        ("import json\nCASES = json.load(open('cases.json'))", 1),
        ("CASES = [('a', 'a')]", 0),
    ],
)
def test_cases_are_found_however_the_list_is_made(notebook, tmp_path, cell, count):
    write("cases.json", text='[{"question": "a", "expect": "a"}]')
    notebook.cells += [ECHO.format("text"), cell]
    assert agent_offer()["hasCases"] == bool(count)
    assert (f"{count} passed" if count else "1 skipped") in pytest_in(unpacked(packed(), tmp_path))


def test_an_agent_that_calls_the_tabs_model_is_flagged(notebook):
    notebook.cells.append(ECHO.format("'https://tab.invalid/v1/embeddings'"))
    assert agent_offer()["callsTab"]
