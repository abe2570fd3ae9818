"""A learner's code, carried through the real lessons as the page would carry it."""

from dataclasses import replace
from functools import cache

import pytest

from looplab.exercises.own_code import passed_code
from looplab.exercises.own_versions import suspects, swap
from looplab_site.authoring.runner import LessonRun
from looplab_site.course import load_course
from looplab_site.course.so_far_listing import so_far_listing
from tests.lessons.reading import course
from tests.looplab_site.courses import LESSON, code, write_course

# Its helpers have names that later lessons use for other things.
RUN_TOOL = """
import inspect
from time import time

question = {"role": "tool"}


def post(call, content, question=question):
    return {**question, "tool_call_id": call["id"], "content": f"{content}", "at": time()}


async def run_tool(call, tools):
    try:
        tool = {each.__name__: each for each in tools}[call["function"]["name"]]
        result = tool(**arguments_of(call))
        result = json.dumps(await result if inspect.isawaitable(result) else result)
    except Exception as error:
        result = f"Error: {error}"
    message = post(call, result)
    del message["at"]
    return message
"""


@cache
def pieces():
    return so_far_listing(course())["pieces"]


def sources(lesson_id):
    return [cell.source for cell in course().lesson(lesson_id).cells if cell.kind == "code"]


def passing(exercise, *cells):
    [piece] = [each for each in pieces() if each["exercise"] == exercise]
    above = sources(piece["lesson"])
    above = above[: next(i for i, cell in enumerate(above) if f'check("{exercise}")' in cell)]
    return {exercise: passed_code([*above, *cells], [piece["name"]])}


def swapped(lesson_id, solutions, choice="yours", source=None):
    first, *rest = sources(lesson_id)
    return swap(source or first, rest, pieces(), solutions, dict.fromkeys(solutions, choice))


def states(result):
    return {row["name"]: row["state"] for row in result["rows"]}


def test_their_version_runs_a_later_lesson_and_its_helpers_disturb_nothing():
    result = swapped("12-guardrails", passing("safe_run_tool", RUN_TOOL))
    assert states(result) == {"run_tool": "yours"}
    assert result["source"].count("def arguments_of") == 1
    with LessonRun(course().lesson("12-guardrails")) as run:
        first, *rest = run.run_all_cells()
        for cell in [replace(first, source=result["source"]), *map(run.solved, rest)]:
            assert not run.run(cell).error
        assert "my_post" in run.namespace["run_tool"].__code__.co_names
        assert run.namespace["INBOX"]


@pytest.mark.parametrize("lesson", course().published, ids=lambda lesson: lesson.id)
def test_our_own_solutions_fit_everywhere_and_switching_back_restores_the_cell(lesson):
    solutions = ours_as_theirs()
    first = sources(lesson.id)[0]
    if "so-far" in next(cell for cell in lesson.cells if cell.kind == "code").tags:
        there = swapped(lesson.id, solutions)
        assert {*states(there).values()} <= {"yours", "rewritten"}
        assert all(row["yours"] == row["ours"] for row in there["rows"] if "yours" in row)
        assert swapped(lesson.id, solutions, "ours", there["source"])["source"] == first


@cache
def ours_as_theirs():
    return {e: s for p in pieces() for e, s in passing(p["exercise"], p["ours"]).items()}


def test_a_piece_that_a_later_lesson_rewrote_stays_ours():
    solutions = passing("agent_loop", "async def agent_loop(messages): ...")
    solutions |= passing("run_tool", "def run_tool(call): ...")
    result = swapped("08-when-things-fail", solutions)
    assert result["source"] == sources("08-when-things-fail")[0]
    assert states(result) == {"run_tool": "rewritten", "agent_loop": "rewritten"}
    assert {row["rewrittenIn"] for row in result["rows"]} == {"lesson 7"}
    assert states(swapped("12-guardrails", solutions)) == {"agent_loop": "rewritten"}


def test_their_loop_reaches_the_last_lesson_through_the_exercise_that_the_card_names():
    solutions = passing("agent_loop", "async def agent_loop(messages): ...")
    [row] = swapped("17-take-it-home", solutions)["rows"]
    assert row["nextExercise"] == {"exercise": "own_loop", "where": "lesson 7"}
    solutions |= passing("own_loop", "async def agent_loop(messages, tools): return chat")
    result = swapped("17-take-it-home", solutions)
    assert states(result) == {"agent_loop": "yours"}
    assert result["rows"][0]["yours"] == "async def agent_loop(messages, tools): return chat"


def test_the_courses_data_is_shared_but_a_function_that_they_changed_comes_along():
    cells = [
        "FUNCTIONS['extra'] = print",
        "def arguments_of(call, strict): return {}",
        "def run_tool(call): return FUNCTIONS[call](**arguments_of(call, True))",
    ]
    [row] = swapped("05-the-loop", passing("run_tool", *cells))["rows"]
    assert row["yours"] == "\n\n\n".join(cells[1:]).replace("arguments_of", "my_arguments_of")


def test_edits_are_noticed_and_left_alone():
    solutions = passing("ask_llm", "async def ask_llm(prompt): return 1")
    theirs = swapped("02-the-agent-function", solutions)["source"].replace("return 1", "return 2")
    ours = sources("02-the-agent-function")[0] + "\n    print('more')"
    for source, choice, state in [(theirs, None, "edited"), (ours, "yours", "unknown")]:
        result = swapped("02-the-agent-function", solutions, choice, source)
        assert (result["source"], states(result)) == (source, {"ask_llm": state})


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("async def ask_llm(prompt): return data", "`response`, which a line with `await`"),
        ("async def ask_llm(prompt): return nowhere", "`nowhere`"),
        (f"async def ask_llm(prompt): return 'sk-proj-{'aB3dE6gH9k' * 5}'", "API key"),
    ],
)
def test_what_cannot_travel_is_named_and_ours_stays(cell, problem):
    solutions = passing("ask_llm", cell)
    assert "sk-proj" not in str(solutions)
    result = swapped("02-the-agent-function", solutions)
    assert result["source"] == sources("02-the-agent-function")[0]
    assert problem in result["rows"][0]["problem"]


def test_only_a_cell_that_relies_on_their_piece_names_it():
    so_far = swapped("12-guardrails", passing("safe_run_tool", RUN_TOOL))["source"]
    [named] = suspects([so_far, "await agent('Hi', [])"], pieces(), raised=False)
    assert (named["name"], named["through"]) == ("run_tool", False)
    assert suspects([so_far, "ORDERS[1]"], pieces(), raised=False) == []
    back_to_ours = [so_far, sources("12-guardrails")[0], "await agent('Hi', [])"]
    assert suspects(back_to_ours, pieces(), raised=False) == []


def test_their_answer_fills_the_gap_of_a_withheld_solution(tmp_path):
    lessons = {
        "a": LESSON.replace('["exercise"]', '["exercise", "graded"]'),
        "b": "# B\n\n" + code("double", "so-far"),
    }
    graded = load_course(write_course(tmp_path, lessons))
    listing = so_far_listing(graded)
    assert "twice_as_much" not in str(listing)
    solutions = {"double": passed_code(["TWO = 2", "def double(n): return TWO * n"], ["double"])}
    gap = graded.lesson("b").cells[1].source
    namespace = {}
    exec(swap(gap, [], listing["pieces"], solutions, {"double": "yours"})["source"], namespace)
    assert namespace["double"](4) == 8


def test_each_start_for_a_notebook_runs_and_the_last_is_a_whole_agent():
    with LessonRun(course().lesson("00-start-here")) as run:
        for start in so_far_listing(course())["starts"]:
            assert not run.execute(start["source"]).error
        run.execute("await agent('Remember that my kettle is blue.', [remember])")
        assert "blue" in run.execute("recall('kettle')").text
