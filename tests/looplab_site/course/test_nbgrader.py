import json

import pytest

from looplab_site.authoring import check_course, run_lesson
from looplab_site.authoring.runner import LessonRun
from looplab_site.course import CourseError, learner_notebook, load_course, published_checks
from tests.looplab_site.courses import ASSIGNMENT, code, line_of, notebook, write_course

PLAIN = (
    "# A\n\n"
    + code("def half(n):\n    ### BEGIN SOLUTION\n    return n / 2.0\n    ### END SOLUTION")
    + code("assert half(4) == 2")
)


@pytest.fixture
def course(tmp_path):
    return load_course(write_course(tmp_path, {"a": {"lesson.ipynb": ASSIGNMENT}}))


def site_text(course):
    [lesson] = course.lessons
    return json.dumps(learner_notebook(course, lesson)) + published_checks(lesson)


def test_solution_cells_become_exercises_worth_their_tests_points(course):
    [lesson] = course.lessons
    assert [(e.name, e.points) for e in lesson.exercises] == [("a-cube", 2.5), ("a-free", 0)]
    assert lesson.cells[1].source == (
        "def cube(n):\n    # YOUR CODE HERE\n    raise NotImplementedError()\n\n\n"
        'from looplab import check\n\nawait check("a-cube")'
    )
    assert check_course(course.folder) == []


def test_no_solution_hidden_test_or_mark_scheme_is_published(course):
    assert "cube(2) == 8" in site_text(course)
    for secret in ("n * n * n", "-27", "9261", "an open answer", "Volumes grow", "One mark for"):
        assert secret in ASSIGNMENT
        assert secret not in site_text(course)


@pytest.mark.parametrize(
    ("body", "published", "hidden", "words"),
    [
        ("raise NotImplementedError()", "not_yet", "not_yet", "Put your code in place"),
        ("return n * 3", "failed", "failed", "This test failed: `assert cube(2) == 8"),
        ("return n.nothing", "failed", "failed", "AttributeError"),
        ("return abs(n) ** 3", "passed", "failed", "passed the tests"),
        ("return n**3", "passed", "passed", "passed the tests"),
    ],
)
def test_the_tests_judge_the_learners_code(course, body, published, hidden, words):
    results = []
    for mode in (False, True):
        with LessonRun(course.lessons[0], hidden=mode) as run:
            cell = f'from looplab import check\ndef cube(n): {body}\nawait check("a-cube")'
            results += run.execute(cell).checks
            assert "sizes" not in run.namespace
    assert [result["status"] for result in results] == [published, hidden]
    assert words in results[0]["message"]


@pytest.mark.parametrize("shown", [True, False])
def test_markers_alone_make_an_exercise_that_follows_the_solutions_setting(tmp_path, shown):
    settings = f"solutions = {str(shown).lower()}"
    course = load_course(write_course(tmp_path, {"a": PLAIN}, None, settings))
    assert ("n / 2.0" in site_text(course)) == shown
    statuses = [run_lesson(course, "a", s).cells[0].checks[0]["status"] for s in (True, False)]
    assert statuses == ["passed", "not_yet"]


def test_with_no_tests_the_check_says_that_nothing_was_judged(tmp_path):
    course = load_course(write_course(tmp_path, {"a": PLAIN.replace("assert ", "")}))
    solved, untouched = (run_lesson(course, "a", s).cells[0].checks[0] for s in (True, False))
    assert "nothing has judged" in solved["message"]
    assert untouched["status"] == "not_yet"


def test_check_runs_the_hidden_tests_on_the_solution(tmp_path):
    wrong = ASSIGNMENT.replace("-27", "-28")
    [problem] = check_course(write_course(tmp_path, {"a": {"lesson.ipynb": wrong}}))
    assert "With the hidden checks: The solution should pass" in problem.message


@pytest.mark.parametrize(
    ("source", "at", "words"),
    [
        ("### BEGIN SOLUTION\nx = 1", "BEGIN", "no partner"),
        ("x = 1\n# end solution", "end", "no partner"),
        ("### BEGIN HIDDEN TESTS\nx\n### END SOLUTION", "BEGIN", "no partner"),
        ("### BEGIN HIDDEN TESTS\nx\n### END HIDDEN TESTS", "BEGIN", "no exercise before"),
        ("x = 1\ny = 2  # SOLUTION", "y = 2", "lines of their own"),
        ("y = 2 ### BEGIN SOLUTION", "y = 2", "lines of their own"),
        ("# BEGIN ALWAYS HIDDEN TESTS\nx", "BEGIN", "no partner"),
        ("### AUTOTEST x", "AUTOTEST", "with `assert`"),
    ],
)
def test_a_fault_names_its_line(tmp_path, source, at, words):
    with pytest.raises(CourseError) as caught:
        load_course(write_course(tmp_path, {"a": "# A\n\n" + code(source)}))
    assert words in caught.value.message
    assert at in line_of(caught.value.place)


def test_the_students_copy_is_not_taken_for_a_solution(tmp_path):
    text = notebook("# A", ("# YOUR CODE HERE\nraise NotImplementedError()", {"solution": True}))
    [problem] = check_course(write_course(tmp_path, {"a": {"lesson.ipynb": text}}))
    assert "needs a `solution` cell" in problem.message
