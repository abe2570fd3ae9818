import json

import pytest

from looplab_site.authoring import run_lesson
from looplab_site.course import CourseError, learner_notebook, load_course, manifest, marking_checks
from looplab_site.site.lessons import notebook_files
from tests.looplab_site.courses import CHECKS, LESSON, code, line_of, write_course


def tagged(*tags):
    return LESSON.replace('["exercise"]', json.dumps(["exercise", *tags]))


def shows_solution(course, lesson_id):
    return "twice_as_much" in json.dumps(learner_notebook(course, course.lesson(lesson_id)))


@pytest.mark.parametrize(
    ("tags", "settings", "points"),
    [
        ((), "", None),
        (("graded",), "", 1),
        (("points-2.5",), "", 2.5),
        (("graded", "points=0.5"), "", 0.5),
        (("points-3",), "[points]\ndouble = 7", 7),
        ((), "[points]\ndouble = 0", 0),
    ],
)
def test_points_withhold_the_solution(tmp_path, tags, settings, points):
    course = load_course(write_course(tmp_path, {"a": tagged(*tags)}, None, settings))
    assert course.lessons[0].exercises[0].points == points
    assert manifest(course)["lessons"][0]["exercises"][0].get("points") == points
    assert shows_solution(course, "a") == (points is None)


@pytest.mark.parametrize("tags", [(), ("graded",)])
def test_solutions_are_released_lesson_by_lesson(tmp_path, tags):
    lessons = {"a": tagged(*tags), "b": tagged(*tags).replace('"double"', '"other"')}
    lessons["b"] = lessons["b"].replace("twice_as_much", "twice_as_much_again")
    course = load_course(write_course(tmp_path, lessons, None, 'solutions = ["a"]'))
    assert [shows_solution(course, lesson) for lesson in "ab"] == [True, False]


@pytest.mark.parametrize(
    ("tags", "settings", "at", "words"),
    [
        (("points",), "", "points", "such as `points-3`"),
        ((), "[points]\ndoubel = 1", "doubel", "Did you mean `double`?"),
        ((), '[points]\ndouble = "1"', "double", "must be a number"),
        ((), "[points]\ndouble = -1", "double", "must be a number"),
        ((), "[points]\nsolutions = false", "solutions", "Move it to the top"),
        ((), 'solutions = ["zz"]', "zz", "no lesson `zz`"),
    ],
)
def test_a_fault_names_its_line(tmp_path, tags, settings, at, words):
    with pytest.raises(CourseError) as caught:
        load_course(write_course(tmp_path, {"a": tagged(*tags)}, None, settings))
    assert words in caught.value.message
    assert at in line_of(caught.value.place)


def test_marking_runs_the_published_checks_and_then_the_hidden(tmp_path):
    files = {"lesson.md": LESSON, "checks.py": CHECKS, "hidden_checks.py": "# further"}
    [lesson] = load_course(write_course(tmp_path, {"a": files})).lessons
    assert marking_checks(lesson) == [CHECKS, "# further"]


LATER = "# B\n\n" + code("double", "so-far") + code("double(4)")


def test_a_later_lesson_leaves_a_gap_for_the_learners_own_code(tmp_path):
    course = load_course(write_course(tmp_path, {"a": tagged("graded"), "b": LATER}))
    assert not any(b"twice_as_much" in data for data in notebook_files(course).values())
    assert run_lesson(course, "b").cell("double(4)").value == 8
    with pytest.raises(NotImplementedError, match="`double` is your answer .* in a. Paste it"):
        exec(course.lesson("b").cells[1].source + "\ndouble(4)", {})
    write_course(tmp_path, {}, ["a", "b"], 'solutions = ["a"]')
    assert shows_solution(load_course(tmp_path), "b")


SOLUTION = "def again(n):\n    twice_as_much = n * 2\n    return twice_as_much"


@pytest.mark.parametrize(
    "files",
    [
        {"lesson.md": "# B\n\n" + code(SOLUTION)},
        {"lesson.md": f"# B\n\n```py\n{SOLUTION}\n```"},
        {"lesson.md": "# B\n\n" + code("import given"), "given.py": SOLUTION},
        {"lesson.md": "# B", "checks.py": SOLUTION},
        {"lesson.md": LESSON},
    ],
    ids=["cell", "prose", "module", "checks", "translation"],
)
def test_a_lesson_that_repeats_a_graded_solution_is_not_published(tmp_path, files):
    course = load_course(write_course(tmp_path, {"a": tagged("graded"), "b": files}))
    with pytest.raises(CourseError, match="gives away the solution .* `double`") as caught:
        notebook_files(course)
    assert caught.value.place.file.parent.name == "b"


def test_the_bundled_loop_is_not_given_away_by_the_lesson_that_reworks_it(tmp_path):
    points = "[points]\nagent_loop = 5"
    assert notebook_files(load_course(write_course(tmp_path, {}, ["05-the-loop"], points)))
    for later in ("07-designing-tools", "08-when-things-fail"):
        write_course(tmp_path, {}, ["05-the-loop", later], points)
        with pytest.raises(CourseError, match=f"leave {later} out"):
            notebook_files(load_course(tmp_path))
    write_course(tmp_path, {}, ["05-the-loop", later], f'solutions = ["05-the-loop"]\n{points}')
    assert notebook_files(load_course(tmp_path))
