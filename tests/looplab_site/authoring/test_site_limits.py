"""`check` passes only what works on the site."""

import pytest

from looplab_site.authoring import check_course
from looplab_site.authoring.references import missing_from_site
from looplab_site.course import load_course
from tests.looplab_site.courses import CHECKS, LESSON, code, line_of, write_course

HIDDEN = CHECKS.replace('"double", 5', '"double", -5').replace("== 10", "== -10")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (code("import yaml"), "no module `yaml`"),
        (code("def never():\n    from rich.text import Text"), "no module `rich`"),
        (code("%%time\nimport jinja2"), "no module `jinja2`"),
        (code("import importlib\nimportlib.import_module('yaml')"), "no module `yaml`"),
        (code("%matplotlib inline"), "no module `matplotlib`"),
        (code("%load_ext autoreload\n%load_ext rich"), "no module `rich`"),
        (code("import tkinter"), "browser's Python has no `tkinter`"),
        ('<video src="a.mp4"></video>', "does not show `<video>`"),
        ('<img width=9 src="fig/a.png">', "no picture `fig/a.png`"),
        ('<a href="gone.pdf">Notes</a>', "`gone.pdf` is not published"),
        (code("try:\n    import yaml\nexcept ImportError:\n    yaml = None"), None),
        (code("%%writefile mine.py\nN = 1") + code("import mine, sqlite3, IPython.display"), None),
        ("`<video>` and a note[^1]\n\n[^1]: Here", None),
    ],
)
def test_what_the_site_lacks_is_reported(tmp_path, text, words):
    [lesson] = load_course(write_course(tmp_path, {"a": f"# A\n\n{text}"})).lessons
    found = [problem.message for problem in missing_from_site(lesson, ["a"])]
    assert [words in message for message in found] == ([True] if words else [])


def test_what_works_only_on_this_computer_is_reported_at_its_line(tmp_path):
    (tmp_path / "shared.csv").write_text("1")
    cases = {
        "import os\nos.system('exit 0')": "starts a program",
        "import threading\nthreading.Thread(target=int).start()": "starts a thread",
        f"open({str(tmp_path / 'shared.csv')!r}).close()": "only on this computer",
        "open('../shared.csv')": "copy it there",
        "open('pri' + 'ces.csv')": "list it under `files`",
    }
    lessons = {
        f"a{n}": {"lesson.md": "# A\n\n" + code(source), "prices.csv": ""}
        for n, source in enumerate(cases)
    }
    problems = check_course(write_course(tmp_path, lessons))
    for problem, (source, words) in zip(problems, cases.items(), strict=True):
        assert words in problem.message
        assert line_of(problem.place) == source.split("\n")[-1]


def test_a_starter_may_have_a_gap(tmp_path):
    lessons = {
        name: {"lesson.md": LESSON.replace("return None", gap), "checks.py": CHECKS}
        for name, gap in {"a": "result = ", "b": "return ____"}.items()
    }
    for name, files in lessons.items():
        assert check_course(write_course(tmp_path / name, {name: files})) == []


def test_hidden_checks_judge_the_known_answers_too(tmp_path):
    answer = "def double(n):\n    return abs(n) * 2"
    answers = code(f"# wrong: double: twice\n{answer}") + code(f"# right: double\n{answer}")
    hidden = HIDDEN + HIDDEN.replace('exercise("double")', 'exercise("doubel")')
    files = {"lesson.md": LESSON, "checks.py": CHECKS, "hidden_checks.py": hidden}
    stray, right = check_course(write_course(tmp_path, {"a": {**files, "answers.md": answers}}))
    assert "no exercise `doubel`. Did you mean `double`?" in stray.message
    assert "With the hidden checks: This right answer should pass" in right.message
