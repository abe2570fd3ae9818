import asyncio
import os
import threading

import pytest

from looplab.errors import Stopped
from looplab.providers.endpoint import Endpoint
from looplab.runtime.deadline import OutOfTime
from looplab_site.authoring import run_lesson
from looplab_site.course import load_course
from practice_model.api.server import make_server
from tests.looplab_site.courses import CALLER, CHECKS, LESSON, code, line_of, write_course

CHAT = code(
    """
    from looplab import ask
    while True:
        print(await send(await ask("Say", suggestions=["What is 1 + 1?", "What is 2 + 2?"])))
    """,
    "interactive",
)


@pytest.fixture
def course(tmp_path):
    files = {"lesson.md": LESSON + CALLER + CHAT, "checks.py": CHECKS}
    return load_course(write_course(tmp_path, {"a": files}))


@pytest.fixture
def run(course):
    with run_lesson(course, "a") as run:
        yield run


def test_solved_and_untouched_runs_are_independent(course, run):
    untouched = run_lesson(course, "a", solved=False)
    assert [r.cell("def double").checks[0]["status"] for r in (run, untouched)] == [
        "passed",
        "not_yet",
    ]
    assert run.cell("double(21)").text == "42"
    assert untouched.cell("double(21)").not_yet
    assert run.execute('needs("double")\ndouble(2)').value == 4
    assert untouched.execute('needs("double")').not_yet
    sources = "from looplab import hosts\n''.join(hosts.current().notebook_cells())"
    assert ["twice_as_much" in r.execute(sources).value for r in (run, untouched)] == [True, False]


def test_it_keeps_each_model_call(run):
    cell = run.cell("6 times 7")
    assert cell.requests[0]["messages"] == [{"role": "user", "content": "What is 6 times 7?"}]
    assert cell.responses[0]["choices"][0]["message"]["content"] == cell.value
    assert "42" in cell.text
    assert cell.trace["status"] == "done"


def test_an_interactive_cell_is_played_only_when_asked(run):
    assert all("interactive" not in result.cell.tags for result in run.cells)
    assert run.suggestions("Say") == ["What is 1 + 1?", "What is 2 + 2?"]
    played = run.interact("Say", answers=["What is 20 + 3?"])
    assert "23" in played.text
    assert isinstance(played.error, Stopped)
    assert len(run.interact().calls) == 2


def test_files_and_databases_last_for_the_run_and_stay_out_of_the_callers_folder(course, run):
    before = os.getcwd()
    setup = "from looplab import open_db\ndb = open_db('d')\ndb.execute('create table t(x)')"
    run.execute(f"{setup}\nopen('runner_sample.py', 'w').write('N = 3')")
    again = run.execute("import runner_sample\nopen_db('d').execute('select * from t').fetchall()")
    assert (again.error, again.value) == (None, [])
    assert run_lesson(course, "a").execute(setup).error is None
    assert os.getcwd() == before
    run.close()
    assert not run.folder.exists()


@pytest.mark.parametrize("forever", ["while True: pass", "import asyncio; await asyncio.sleep(99)"])
def test_a_cell_that_never_ends_is_stopped_at_its_line(tmp_path, forever):
    course = load_course(write_course(tmp_path, {"a": "# A\n" + code(f"x = 1\n{forever}")}))
    (result,) = run_lesson(course, "a", seconds=0.5).cells
    assert isinstance(result.error, OutOfTime)
    assert line_of(result.place_in_cell) == forever


def test_it_runs_against_an_endpoint_but_never_the_environments(course, monkeypatch):
    seen = []
    with make_server("127.0.0.1", 0, lambda *request: seen.append(request)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("LLM_BASE_URL", url)
        assert "42" in run_lesson(course, "a").cell("6 times 7").text
        assert not seen
        cell = run_lesson(course, "a", endpoint=Endpoint(url, "mine")).cell("6 times 7")
        server.shutdown()
    assert (len(seen), cell.requests[0]["model"]) == (1, "mine")


def test_it_works_while_an_event_loop_is_running(course):
    async def caller():
        return run_lesson(course, "a").cell("double(21)").value

    assert asyncio.run(caller()) == 42


def test_text_that_does_not_pick_out_one_cell_is_refused(run):
    with pytest.raises(LookupError, match="2 cells contain 'double'"):
        run.cell("double")
