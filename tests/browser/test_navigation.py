"""Going from lesson to lesson inside the running page. The tests share a page, in order."""

import json

import pytest
from playwright.sync_api import expect

from looplab_site.files import write_files
from tests.browser.harness import Notebook, serve_site
from tests.browser.harness.chromium import SMALL_DEVICE
from tests.browser.lesson_page import (
    exercise_of,
    expect_answer,
    expect_python,
    notice,
    press,
    type_into,
)

LARGE_DEVICE = "delete navigator.deviceMemory"


@pytest.fixture(scope="module")
def overlay(tmp_path_factory):
    return tmp_path_factory.mktemp("newer")


@pytest.fixture(scope="module")
def notebook(shared_visitor, site_folder, overlay):
    page = shared_visitor.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    with serve_site(site_folder, overlay=overlay) as site:
        page.goto(site.root)
        # As the first release left it in every learner's browser.
        write_files({"app/service-worker.js": b"onfetch = () => {}"}, overlay)
        page.evaluate("navigator.serviceWorker.register('app/service-worker.js').then(() => 0)")
        page.locator("[data-route='An afternoon']").get_by_text("Take this route").click()
        notebook = Notebook(page, site).wait()
        page.evaluate("window.samePage = true")
        yield notebook
    assert errors == []


def arrive(notebook, lesson_id):
    lesson = notebook.site.lesson(lesson_id)
    expect(notebook.page.locator(".ll-title")).to_contain_text(lesson["title"])
    assert notebook.page.url == notebook.site.url(lesson["notebook"])
    assert notebook.page.title().startswith(lesson["title"])
    return notebook.wait()


def go_on(notebook, lesson_id):
    notebook.page.get_by_role("link", name="Next lesson").click()
    return arrive(notebook, lesson_id)


def test_the_next_lesson_takes_the_spare_python_and_starts_with_no_variables(notebook):
    page = notebook.page
    [first] = page.workers
    with page.expect_worker() as spare:
        page.evaluate(LARGE_DEVICE)
        assert notebook.run("left_over = 1; open('note.txt', 'w').write('kept')").error is None
    type_into(notebook, exercise_of(notebook), "# typed just before leaving")

    with first.expect_event("close"):
        go_on(notebook, "02-the-agent-function")
    expect(notebook.cell(0)).to_be_focused()
    assert page.evaluate("window.samePage")
    assert page.workers[0] is spare.value
    page.evaluate(f"void {SMALL_DEVICE}")
    output = notebook.run("print(open('note.txt').read()); left_over")
    assert output.printed == "kept\n"
    assert "NameError" in output.error


def test_back_and_forward_find_the_saved_work(notebook):
    page = notebook.page
    press(page, "Restart")
    expect(notice(page, "restarted")).to_be_visible()
    page.go_back()
    arrive(notebook, "01-one-call")
    expect_answer(notebook, "# typed just before leaving")
    expect(notice(page, "restarted")).to_have_count(0)
    page.go_forward()
    arrive(notebook, "02-the-agent-function")
    assert page.evaluate("window.samePage")


def test_a_cell_that_never_ends_is_left_behind_and_the_keys_follow(notebook):
    page = notebook.page
    notebook.start(notebook.add_cell("import asyncio\nawait asyncio.sleep(9999)"))
    expect_python(page, "busy")
    go_on(notebook, "03-conversation")
    index = notebook.add_cell("")
    type_into(notebook, index, "6 * 7")
    page.keyboard.press("Shift+Enter")
    expect(notebook.cell(index).locator(".jp-OutputArea-output")).to_have_text("42")


def test_next_follows_the_route_that_the_learner_took(notebook):
    notebook.page.get_by_role("link", name="Next lesson").dblclick()
    arrive(notebook, "04-tools")
    go_on(notebook, "05-the-loop")
    go_on(notebook, "08-when-things-fail")


def test_input_is_answered_through_the_service_worker(notebook):
    index = notebook.add_cell("print(input('Name? ').upper())")
    notebook.start(index)
    notebook.cell(index).locator(".jp-Stdin-input").fill("ada")
    notebook.page.keyboard.press("Enter")
    assert notebook.finish(index).printed.endswith("ADA\n")


def test_a_new_build_of_the_site_gets_a_page_load(notebook, overlay):
    (overlay / "course.json").write_text(json.dumps({**notebook.site.course, "build": "newer"}))
    go_on(notebook, "12-guardrails")
    assert not notebook.page.evaluate("window.samePage")
