import pytest

from looplab_site.course import CourseError, data_files, learner_notebook, load_course
from tests.looplab_site.courses import code, write_course

BESIDE = [
    *("prices.csv", "data/a.txt", "data/deep/b.txt", "day1.json", "day2.json", "helpers.py"),
    *("solutions.py", "answers.md", "hidden_checks.py", ".env", "data/.secret", "notes (1).pdf"),
]


def course_with(folder, text):
    write_course(folder, {"a": text})
    for name in BESIDE:
        (folder / "a" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "a" / name).write_text('open("prices.csv")' if name == "helpers.py" else "")
    return load_course(folder)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('open("prices.csv")', ["prices.csv"]),
        ('%%time\nopen("./prices.csv")', ["prices.csv"]),
        ('open("data/a.txt")', ["data/a.txt"]),
        ('Path("data") / name', ["data/a.txt", "data/deep/b.txt"]),
        ('open(f"day{n}.json")', ["day1.json", "day2.json"]),
        ('glob("*.csv")', ["prices.csv"]),
        ("from helpers import load", ["helpers.py", "prices.csv"]),
        ('row["data"], {"data": 1}, "*", ".", "", f"{a}", f"{a}.{b}", "*.py", f"{a}/{b}"', []),
        ('open("answers.md"), open(".env"), open("hidden_checks.py"), open("/prices.csv")', []),
    ],
)
def test_only_what_the_code_names_is_published(tmp_path, source, expected):
    assert list(course_with(tmp_path, "# A\n\n" + code(source)).lessons[0].files) == expected


def test_the_front_matter_can_name_more(tmp_path):
    lesson = "---\nlooplab:\n  files: [day*.json]\n---\n# A"
    assert list(course_with(tmp_path, lesson).lessons[0].files) == ["day1.json", "day2.json"]
    with pytest.raises(CourseError, match="lesson.md:3: No file .* matches `night\\*.json`"):
        course_with(tmp_path, lesson.replace("day", "night"))


def test_a_link_leads_to_the_published_file(tmp_path):
    course = course_with(tmp_path, "# A\n\n[Notes](notes%20(1).pdf#page=2) [No](answers.md)")
    [lesson] = course.lessons
    assert (list(lesson.downloads), lesson.files) == (["notes (1).pdf"], {})
    source = learner_notebook(course, lesson)["cells"][0]["source"]
    assert "[Notes](../../files/a/notes%20%281%29.pdf#page=2)" in source


def test_too_much_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(data_files, "MAX_BYTES", 5)
    with pytest.raises(CourseError, match="the largest being `helpers.py`"):
        course_with(tmp_path, "# A\n\n" + code("import helpers"))
