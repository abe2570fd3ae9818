"""Every notebook of the built site, run from top to bottom with its solutions filled in."""

import json

import pytest
from playwright.sync_api import expect

from looplab_site.course import bundled_lessons_folder, load_course
from tests.browser.harness import Notebook, serve_site
from tests.browser.harness.servers import serve_mock_endpoint

LESSONS = load_course(bundled_lessons_folder()).lessons
MODEL = "model-named-by-the-course"
# These call no model unless a person takes part.
WITHOUT_CALLS = {"00-start-here", "06-you-be-the-model", "25-inside-the-model"}


@pytest.fixture(scope="module")
def school(site, tmp_path_factory):
    """The site as a school with a gateway builds it, and that gateway."""
    overlay = tmp_path_factory.mktemp("overlay")
    with serve_mock_endpoint() as endpoint, serve_site(site.folder, overlay=overlay) as served:
        default_model = {"base_url": endpoint.base_url, "model": MODEL}
        course = {**site.course, "default_model": default_model}
        (overlay / "course.json").write_text(json.dumps(course))
        yield served, endpoint


@pytest.fixture(scope="module")
def tab(shared_visitor):
    """One page for all the lessons, as a learner has."""
    return shared_visitor.new_page(reduced_motion="reduce")


def go_to(notebook, lesson):
    """By the Next button where it leads there, so that Jupyter starts only once."""
    page, listed = notebook.page, notebook.site.lesson(lesson.id)
    onward = page.get_by_role("link", name=f"Next lesson: {listed['title']}", exact=True)
    if not onward.count():
        return notebook.open(lesson.id)
    onward.click()
    expect(page.locator(".ll-title")).to_contain_text(listed["title"])
    return notebook.wait()


def run_all_and_allow(notebook):
    """Code from any endpoint but the tab's own runs only after a person's click."""
    page = notebook.page
    notebook.evaluate(
        "document.body.removeAttribute('data-ran-all');"
        "const end = () => document.body.setAttribute('data-ran-all', '');"
        "app.commands.execute('notebook:run-all-cells').then(end, end);"
    )
    allow, ended = page.get_by_role("button", name="Allow"), page.locator("[data-ran-all]")
    while True:
        allow.or_(ended).first.wait_for(state="attached")
        if ended.count():
            return notebook.outputs()
        if allow.count():
            # By element, because the next question's button may come before this one goes.
            button = allow.first.element_handle()
            button.click()
            button.wait_for_element_state("hidden")


def run_to_the_end(notebook, lesson):
    """Runs all, checks what holds for any lesson, and returns the cells' outputs."""
    errors = []
    notebook.page.on("pageerror", lambda error: errors.append(error))
    go_to(notebook, lesson).fill_in_solutions()
    outputs = run_all_and_allow(notebook)
    for cell, shown, output in zip(lesson.cells, notebook.cells(), outputs, strict=True):
        if cell.kind == "code":
            ran = shown["execution_count"] is not None
            assert ran == ("interactive" not in cell.tags), cell.place
            assert bool(output.error) == ("raises" in cell.tags), f"{cell.place}\n{output.text}"
    results = [(c["exercise"], c["status"]) for output in outputs for c in output.checks]
    assert results == [(exercise.name, "passed") for exercise in lesson.exercises], [
        check["message"] for output in outputs for check in output.checks
    ]
    assert errors == []
    return outputs


def answered_calls(outputs):
    """Each call that an endpoint answered: its cell's number, and the response as traced."""
    return [
        (index, trace["texts"][call["response"]])
        for index, output in enumerate(outputs)
        for trace in output.traces
        for call in trace["calls"]
        if "response" in call and "fault" not in call
    ]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.id)
def test_lesson_runs_against_an_endpoint(tab, school, lesson):
    site, endpoint = school
    endpoint.requests.clear()
    notebook = Notebook(tab, site)
    outputs = run_to_the_end(notebook, lesson)

    calls = answered_calls(outputs)
    posts = [request for request in endpoint.requests if request.method == "POST"]
    assert posts or lesson.id in WITHOUT_CALLS
    assert {request.json["model"] for request in posts} <= {MODEL}
    # The traces hold what the endpoint sent back, and nothing that it did not.
    assert {text for _, text in calls} <= {request.reply for request in posts}
    assert bool(calls) == bool(posts)

    for index, output in enumerate(outputs):
        if output.traces:
            viewer = notebook.cell(index).locator("looplab-trace").first
            viewer.scroll_into_view_if_needed()
            expect(viewer).to_contain_text("program", ignore_case=True)
    assert site.missing == []


def test_the_loop_runs_on_the_practice_model(notebook, visitor):
    [lesson] = [lesson for lesson in LESSONS if lesson.id == "05-the-loop"]
    outputs = run_to_the_end(notebook, lesson)

    replies = [json.loads(text)["choices"][0]["message"] for _, text in answered_calls(outputs)]
    asked_for = {call["function"]["name"] for r in replies for call in r.get("tool_calls") or ()}
    assert "ping" in asked_for
    index, _ = answered_calls(outputs)[-1]
    viewer = notebook.cell(index).locator("looplab-trace")
    viewer.scroll_into_view_if_needed()
    expect(viewer).to_contain_text(replies[-1]["content"][:25])
    web_requests = [url for url in visitor.requests if url.startswith("http")]
    assert [url for url in web_requests if not url.startswith(notebook.site.root)] == []
