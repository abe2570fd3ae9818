import pytest

from looplab_site.authoring import check_course
from looplab_site.course import CourseError, bundled_lessons_folder, load_course, manifest
from tests.looplab_site.courses import CHECKS, LESSON, code, write_course

SPANISH = LESSON.replace("  minutes", "  language: es\n  minutes").replace("twice_as_much", "doble")


def test_each_language_builds_on_its_own_copy(tmp_path):
    later = "# B\n\n" + code("double", "so-far")
    front = "---\nlooplab:\n  language: es\n---\n"
    lessons = {"30-a": LESSON, "30-a-es": SPANISH, "31-b": later, "31-b-es": front + later}
    course = load_course(write_course(tmp_path, lessons))
    assert [lesson["language"] for lesson in manifest(course)["lessons"]] == ["en", "es"] * 2
    assert ["doble" in lesson.cells[1].source for lesson in course.lessons[2:]] == [False, True]


@pytest.mark.parametrize("copy", ["05-the-loop-es", "05-el-bucle", "es-05"])
def test_a_copy_of_a_bundled_lesson_starts_from_the_same_code(tmp_path, copy):
    text = (bundled_lessons_folder() / "05-the-loop" / "lesson.md").read_text(encoding="utf-8")
    course = load_course(write_course(tmp_path, {copy: text}, ["05-the-loop", copy]))
    original, translated = ([cell.source for cell in x.cells] for x in course.lessons)
    assert translated == original


def test_check_and_the_build_agree_on_a_name_taken_by_another_exercise(tmp_path):
    other = {"lesson.md": LESSON.replace("double(", "twice("), "checks.py": CHECKS}
    write_course(tmp_path, {"a": LESSON, "b": other})
    with pytest.raises(CourseError, match="`double` is taken") as caught:
        load_course(tmp_path)
    assert str(caught.value) in map(str, check_course(tmp_path, only=["b"]))


@pytest.mark.parametrize(("written", "tag"), [("pt_BR", "pt-BR"), (" zh-Hant ", "zh-Hant")])
def test_a_language_is_a_code(tmp_path, written, tag):
    write_course(tmp_path, {"a": "# A"}, None, f'language = "{written}"')
    assert manifest(load_course(tmp_path))["language"] == tag
    with pytest.raises(CourseError, match="course.toml:2: `language` must be a code"):
        load_course(write_course(tmp_path, {"a": "# A"}, None, 'language = "Spanish"'))
