import json

import pytest
import skills_ref

from looplab_site.course import bundled_lessons_folder
from tests.lessons.reading import assert_suggestions, numbers, solved

LESSON = "22-plans-and-skills"
FOLDERS = sorted((bundled_lessons_folder() / LESSON / "skills").iterdir())


@pytest.fixture(scope="module")
def run():
    return solved(LESSON)


def test_without_a_plan_customers_are_paid_twice(run):
    paid = numbers(run.cell('await agent(JOB, [refund])\nprint("Paid:"').text)
    assert sorted(paid) == [1041, 1041, 1042, 1042, 1043, 1043]


def test_with_a_plan_the_job_resumes_and_the_model_never_sees_the_first_task(run):
    assert run.cell("faults(None, None").text.count("'done': True") == 1
    resumed = run.cell("follow_plan(TODOS, [refund])\nprint")
    assert numbers(resumed.text) == [1041, 1042, 1043]
    assert "1041" not in json.dumps(resumed.requests)


def test_the_skills_follow_the_published_format(run):
    assert [skills_ref.validate(folder) for folder in FOLDERS] == [[], [], []]
    theirs = [skills_ref.read_properties(folder) for folder in FOLDERS]
    ours = run.execute("SKILLS").value
    assert [(s["name"], s["description"]) for s in ours] == [
        (s.name, s.description) for s in theirs
    ]


def test_the_menu_saves_tokens(run):
    everything, menu, percent = numbers(run.cell("menu_tokens =").text)
    assert percent == round(100 * (1 - menu / everything)) > 50


def test_a_body_arrives_only_in_the_second_request(run):
    sent = [json.dumps(request) for request in run.cell("Load the skill brewing").requests]
    assert ["75 degrees" in request for request in sent] == [False, True]
    assert "Kettle Lane" not in sent[1]


def test_suggestions(run):
    expected = {"Load the skill returns.": "30 days", "Load the skill wholesale.": "20 packs"}
    assert_suggestions(run, expected)
