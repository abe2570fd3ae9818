"""What holds for every lesson."""

from collections import Counter

import pytest

from looplab_site.authoring import check_course
from looplab_site.authoring.answers import read_answers
from looplab_site.authoring.mutation import check_mutants
from looplab_site.course import bundled_lessons_folder
from tests.lessons.reading import course

LESSONS = course().lessons
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.id)


def test_starters_wait_solutions_pass_and_wrong_answers_get_their_advice():
    assert [str(problem) for problem in check_course(bundled_lessons_folder())] == []


def test_no_mutant_of_a_solution_passes_or_crashes_its_check():
    assert [str(problem) for problem in check_mutants(bundled_lessons_folder())] == []


def test_every_lesson_folder_is_in_the_course():
    folders = [path.parent.name for path in bundled_lessons_folder().glob("*/lesson.md")]
    assert sorted(folders) == [lesson.id for lesson in course().published]


@every_lesson
def test_has_a_prediction_and_exercises(lesson):
    assert any(cell.prediction for cell in lesson.cells)
    optional = Counter(exercise.optional for exercise in lesson.exercises)
    assert optional[False] in (1, 2)
    assert optional[True] >= 1 or lesson is LESSONS[0]


@pytest.mark.parametrize("lesson", course().published, ids=lambda lesson: lesson.id)
def test_each_exercise_has_another_solution_and_a_known_mistake(lesson):
    known = {(answer.exercise, answer.advice is None) for answer in read_answers(lesson)}
    assert known == {(each.name, right) for each in lesson.exercises for right in (True, False)}


@pytest.mark.parametrize("position", range(len(LESSONS) - 1))
def test_leads_on_to_the_next(position):
    assert f"(../{LESSONS[position + 1].id}/lesson.md)" in LESSONS[position].cells[-1].source
