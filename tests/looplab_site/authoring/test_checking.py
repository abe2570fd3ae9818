"""Each way that a lesson can be wrong is found, at its line."""

import pytest

from looplab_site.authoring import check_course, checking, lint_course
from looplab_site.course import CourseError
from tests.looplab_site.courses import CHECKS, LESSON, code, line_of, region, write_course

ANSWERS = code("# right: double\ndef double(n):\n    return n + n") + code(
    "# wrong: double: not twice\ndef double(n):\n    return n * n"
)
FILES = {"lesson.md": LESSON, "checks.py": CHECKS, "answers.md": ANSWERS}
HIDDEN = CHECKS.replace('"double", 5', '"double", -5').replace("== 10", "== -10")
END = 'needs("double")\ndouble(21)'

# The file, what to replace in it, with what, the line reported, and the words.
FAULTS = [
    ("lesson.md", "return None", "return n * 2", "def double", 'should get "not yet", but it pa'),
    ("lesson.md", "return None", "return 1", "def double", 'should get "not yet", but it fa'),
    ("lesson.md", "= n * 2", "= n * 3", "def double", "The solution should pass"),
    ("lesson.md", "print(2 * 2)", "x = 1\nprint(y)", "print(y)", "raised NameError"),
    ("lesson.md", END, "double(21) + 1", "double(21) + 1", "start it with `needs("),
    ("lesson.md", 'needs("double")', 'needs("duble")', "duble", 'still says "not yet"'),
    ("lesson.md", END, "import looplab\nawait looplab.approve('?')", "import", "`interactive`"),
    ("lesson.md", "```python\nprint", '```python tags=["raises"]\nprint', "print", "nothing"),
    ("lesson.md", "## Your", code("x = 1\n1 / 0", "interactive") + "##", "1 / 0", "ZeroDivision"),
    ("lesson.md", region("Try `*`.", "hint"), "", "def double", "needs a `hint`"),
    ("lesson.md", "## Your turn", "[x](../aa/lesson.md)", "[x]", "Did you mean `a`?"),
    ("lesson.md", "## Your turn", "[x](data.csv)", "[x]", "is not published"),
    ("lesson.md", '"hint"', '"hnit"', "hnit", "Did you mean `hint`?"),
    ("answers.md", "n + n", "n + 1", "# right", "This right answer should pass"),
    ("answers.md", "n * n", "n * 2", "# wrong", "This wrong answer should fail"),
    ("answers.md", "not twice", "a square", "# wrong", 'should contain "a square"'),
    ("answers.md", "right: double", "right: duble", "duble", "Did you mean `double`?"),
    ("answers.md", "# right: double", "# fine", "# fine", "Start each answer with"),
    ("checks.py", "== 10,", "== 10 10,", "10 10", "does not load. SyntaxError"),
    ("checks.py", "import exercise,", "import exersise,", "exersise", "ImportError"),
]


@pytest.fixture
def in_process(monkeypatch):
    """Skips the child process, which test_workers.py covers."""

    def each_lesson(job, lessons):
        return ((lesson, job(lesson)) for lesson in lessons)

    monkeypatch.setattr(checking, "each_lesson", each_lesson)


def edited(folder, file, old, new):
    assert old in FILES[file]
    return write_course(folder, {"a": FILES | {file: FILES[file].replace(old, new)}})


@pytest.mark.parametrize(("file", "old", "new", "at", "words"), FAULTS, ids=[f[4] for f in FAULTS])
def test_a_fault_is_reported_once_at_its_line(tmp_path, in_process, file, old, new, at, words):
    (problem,) = check_course(edited(tmp_path, file, old, new), ["a"])
    assert words in problem.message
    assert problem.place.file.name == file
    assert at in line_of(problem.place)


def test_a_crash_in_a_check_names_the_checks_line(tmp_path, in_process):
    (problem,) = check_course(edited(tmp_path, "checks.py", "result == 10", "reslt"), ["a"])
    assert "checks.py:8" in problem.message


def test_named_lessons_need_not_be_listed_and_one_fault_hides_no_other(tmp_path, in_process):
    lessons = {"70-a": "# A\n" + code("1 / 0"), "71-b": "No title", "72-c": FILES, "73-d": "Bad"}
    reports = []
    names = ["70", "71-b", str(tmp_path / "72-c" / "lesson.md")]
    check_course(write_course(tmp_path, lessons, ["73-d"]), names, reports.append)
    found = {report.lesson_id: len(report.problems) for report in reports}
    assert found == {"70-a": 1, "71-b": 1, "72-c": 0}
    assert reports[-1].summary == "4 code cells, 1 exercise, 2 known answers"
    with pytest.raises(CourseError, match="Did you mean `72-c`"):
        check_course(tmp_path, ["72-cc"])


def test_a_starter_may_have_a_gap(tmp_path, in_process):
    lessons = {
        name: {"lesson.md": LESSON.replace("return None", gap), "checks.py": CHECKS}
        for name, gap in {"a": "result = ", "b": "return ____"}.items()
    }
    for name, files in lessons.items():
        assert check_course(write_course(tmp_path / name, {name: files})) == []


def test_hidden_checks_judge_the_known_answers_too(tmp_path, in_process):
    answer = "def double(n):\n    return abs(n) * 2"
    answers = code(f"# wrong: double: twice\n{answer}") + code(f"# right: double\n{answer}")
    hidden = HIDDEN + HIDDEN.replace('exercise("double")', 'exercise("doubel")')
    files = {"lesson.md": LESSON, "checks.py": CHECKS, "hidden_checks.py": hidden}
    stray, right = check_course(write_course(tmp_path, {"a": {**files, "answers.md": answers}}))
    assert "no exercise `doubel`. Did you mean `double`?" in stray.message
    assert "With the hidden checks: This right answer should pass" in right.message


def test_lint_judges_each_piece_of_code_in_its_context(tmp_path):
    files = FILES | {
        "lesson.md": LESSON.replace("return None", "unused = check\n    return None")
        + code("later = double( 1 )"),
        "answers.md": ANSWERS.replace("n + n", "n + missing").replace("n * n", "on_purpose"),
    }
    found = [
        (line_of(p.place), p.message) for p in lint_course(write_course(tmp_path, {"a": files}))
    ]
    assert found == [
        ("    return n + missing", "F821 Undefined name `missing`"),
        ("later = double( 1 )", "ruff would format this as:\n    later = double(1)"),
    ]
