import pytest

from looplab_site.course import CourseError, load_course, manifest
from looplab_site.site.lessons import notebook_files
from tests.looplab_site.courses import line_of, write_course

PART = '[[parts]]\ntitle = "One"\nlessons = ["01-intro"]\n'
TOP = 'title = "T"\n'
ROUTE = '[[routes]]\ntitle = "Short"\n'
MODEL = TOP + PART + '[model]\nmodel = "m"\n'

FAULTS = [
    (TOP + "solution = true\n" + PART, "solution =", "Did you mean `solutions`?"),
    ('Title = "T"\n' + PART, "Title", "Did you mean `title`?"),
    (TOP + PART + PART.replace("lessons", "lesons"), "lesons", "Did you mean `lessons`?"),
    (TOP + PART.replace("parts", "part"), "[[part]]", "Did you mean `parts`?"),
    (TOP + PART.replace("[[parts]]", "[parts]"), "[parts]", "headed `[[parts]]`"),
    (TOP + PART + "solutions = false\n", "solutions", "Move it to the top"),
    (TOP + 'lessons = ["01-intro"]\n', "lessons", "under a `[[parts]]` line"),
    (TOP + 'solutions = "no"\n' + PART, "solutions", "true or false"),
    (TOP + PART.replace("01-intro", "01-inrto"), "inrto", "Did you mean `01-intro`?"),
    (TOP + PART.replace("01-intro", "../x"), "../x", "cannot be a lesson's id"),
    (TOP + PART + PART.replace('"]', '" ]'), '" ]', "listed twice"),
    (TOP + PART.replace('"01-intro"', "1"), "lessons", "folder names in quotes"),
    (TOP + PART.replace('"01-intro"', ""), "title", "no lessons yet"),
    ("title = “T”\n" + PART, "“", "straight quotes"),
    (TOP, "title", "needs a `[[parts]]` section"),
    (TOP + PART + ROUTE + 'lessons = ["01-intor"]\n', "intor", "route cannot take it. Did you"),
    (MODEL, "[model]", "needs `base_url`"),
    (MODEL + 'baseurl = "x"\n', "baseurl", "Did you mean `base_url`?"),
    (MODEL + 'api_key = "hush"\n', "api_key", "everything here is published"),
    (MODEL + 'base_url = "https://me:hush@llm.example/v1"\n', "base_url", "cannot be used"),
]


@pytest.mark.parametrize(("toml", "at", "words"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_fault_names_its_line_and_its_fix(tmp_path, toml, at, words):
    write_course(tmp_path, {"01-intro": "# Intro"})
    (tmp_path / "course.toml").write_text(toml, encoding="utf-8")
    with pytest.raises(CourseError) as caught:
        load_course(tmp_path)
    assert words in caught.value.message
    assert "hush" not in caught.value.message
    assert at in line_of(caught.value.place)


def test_it_sets_the_order_and_the_default_endpoint(tmp_path):
    model = '[model]\nbase_url = " llm.example.edu/v1/chat/completions/ "\nmodel = "small"\n'
    write_course(tmp_path, {"a": "# A", "b": "# B", "c": "# C"}, ["c", "a"], model)
    listing = manifest(load_course(tmp_path))
    assert [lesson["title"] for lesson in listing["lessons"]] == ["C", "A"]
    assert listing["default_model"] == {"base_url": "https://llm.example.edu/v1", "model": "small"}


def test_a_folder_with_no_course_says_how_to_start_one(tmp_path):
    with pytest.raises(CourseError, match="looplab new course"):
        load_course(tmp_path)


@pytest.mark.parametrize("key", ["due", "date", "author", "time", "weeks", "code", "theme"])
def test_a_key_that_resembles_none_gets_the_list_and_no_guess(tmp_path, key):
    with pytest.raises(CourseError, match=f"Unknown key `{key}`. Valid here: title, "):
        load_course(write_course(tmp_path, {"a": "# A"}, None, f"{key} = 1"))


def test_a_project_is_published_outside_the_syllabus(tmp_path):
    write_course(tmp_path, {"a": "# A", "p": "# P"}, ["a"], 'projects = ["p"]')
    course = load_course(tmp_path)
    listing = manifest(course)
    assert [[x["id"] for x in listing[key]] for key in ("lessons", "projects")] == [["a"], ["p"]]
    assert "files/p.ipynb" in notebook_files(course)


def test_a_route_keeps_its_own_order_and_by_default_takes_every_lesson(tmp_path):
    routes = ROUTE + 'lessons = ["c", "a"]\n[[routes]]\ntitle = "All"\n'
    write_course(tmp_path, {"a": "# A", "b": "# B", "c": "# C"}, ["a", "b", "c"], routes)
    assert manifest(load_course(tmp_path))["routes"] == [
        {"title": "Short", "lessons": ["c", "a"]},
        {"title": "All", "lessons": ["a", "b", "c"]},
    ]
