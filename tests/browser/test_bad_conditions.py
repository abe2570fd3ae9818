"""Bad conditions are named, with what still works."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import Notebook, serve_site
from tests.browser.harness.servers import PlainHandler, serve_without_worker_or_jspi
from tests.browser.lesson_page import (
    LESSON,
    download,
    exercise_of,
    expect_python,
    expect_saving,
    notice,
    press,
    type_into,
)


class BlockedPacks(PlainHandler):
    def do_GET(self):
        return self.send_error(403) if self.path.endswith(".bin") else super().do_GET()


class WrongTypes(PlainHandler):
    def guess_type(self, path):
        return "text/plain" if str(path).endswith(".wasm") else super().guess_type(path)


@pytest.fixture(scope="module")
def school(site_folder, shared_visitor):
    """A notebook on plain http, so with no service worker, in a browser with no JSPI."""
    with serve_without_worker_or_jspi(site_folder) as plain_http:
        yield Notebook(shared_visitor.new_page(), plain_http)


def test_the_loop_needs_no_service_worker_and_no_jspi(school):
    lesson = school.site.lesson("05-the-loop")
    school.open(lesson["id"])
    expect(notice(school.page, "service-worker")).to_contain_text("plain http")
    expect(notice(school.page, "service-worker")).to_contain_text("No lesson needs it")
    school.fill_in_solutions()
    outputs = school.run_all()
    meant = ["raises" in cell["metadata"].get("tags", []) for cell in school.cells()]
    assert [bool(output.error) for output in outputs] == meant
    passed = [c["exercise"] for o in outputs for c in o.checks if c["status"] == "passed"]
    assert passed == [exercise["name"] for exercise in lesson["exercises"]]

    probe = "from pyodide.ffi import can_run_sync\nimport js\n"
    probe += "print(can_run_sync(), hasattr(js.WebAssembly, 'Suspending'), js.isSecureContext)"
    assert school.run(probe).printed == "False False False\n"
    expect_saving(school.page, "saved")


def test_a_question_is_asked_without_a_service_worker(school):
    if not school.page.url.startswith(school.site.root):
        school.open(LESSON)
    index = school.add_cell("from looplab import ask\nprint(await ask('Tea?', ['Yes please']))")
    school.start(index)
    press(school.cell(index), "Yes please")
    assert school.finish(index).printed == "Yes please\n"


def test_the_check_page_names_plain_http_and_missing_jspi(school):
    school.page.goto(school.site.url("check.html"))
    main = school.page.get_by_role("main")
    expect(main).to_contain_text("plain http")
    expect(main).to_contain_text("no WebAssembly stack switching")
    expect(main).to_contain_text("can be fetched, with the right types")


@pytest.mark.parametrize(
    ("handler", "words"),
    [
        (BlockedPacks, ".bin is blocked (status 403)"),
        (WrongTypes, ".wasm is sent as text/plain, and must be application/wasm"),
    ],
)
def test_a_runtime_file_that_does_not_arrive_is_named(page, site_folder, handler, words):
    page.clock.install()
    with serve_site(site_folder, handler=handler) as site:
        page.goto(site.url("check.html"))
        expect(page.get_by_role("main")).to_contain_text(words)
        Notebook(page, site).open(LESSON, wait_for_python=False)
        expect_python(page, "starting")
        page.clock.fast_forward(8000)
        expect(notice(page, "runtime")).to_contain_text(words)
        expect_python(page, "failed")
        press(page, "Read this lesson")
        page.wait_for_url(site.url(site.lesson(LESSON)["page"]))


def test_a_frame_in_a_learning_platform_is_named_and_offers_a_tab(page, site_folder, tmp_path):
    with serve_site(site_folder, overlay=tmp_path) as site:
        address = site.url(site.lesson(LESSON)["notebook"])
        frame = f'<iframe src="{address}" width="1000" height="800"></iframe>'
        (tmp_path / "platform.html").write_text(frame, encoding="utf-8")
        page.goto(site.url("platform.html").replace("127.0.0.1", "localhost"))
        lesson = page.frame_locator("iframe")
        expect(notice(lesson, "frame")).to_contain_text("inside a frame")
        cell = lesson.locator(".jp-CodeCell").first
        press(cell, "Run")
        expect(cell).to_have_attribute("data-run", "done")
        # Whether work is saved depends on the browser, and only the notice that tried it may say.
        others = lesson.locator(".ll-notices p").filter(has_not_text="work is not being saved")
        assert not re.search("sav|keep|kept", " ".join(others.all_inner_texts()))
        with page.context.expect_page() as opened:
            press(lesson, "Open in its own tab")
        opened.value.wait_for_url(address)


def test_full_storage_is_named_and_the_work_can_still_be_taken_away(notebook, site):
    page = notebook.page
    browser = page.context.new_cdp_session(page)
    origin = {"origin": site.url("/").rstrip("/")}
    page.goto(site.url("course.json"))
    browser.send("Storage.overrideQuotaForOrigin", {**origin, "quotaSize": 1})
    notebook.open(LESSON)
    type_into(notebook, exercise_of(notebook), "print(6 * 7)")
    expect(notice(page, "saving")).to_contain_text("storage is full")
    assert notebook.run_cell(exercise_of(notebook)).printed == "42\n"
    _, backup = download(page, lambda: press(notice(page, "saving"), "Download a backup"))
    assert "print(6 * 7)" in str(backup["items"])

    browser.send("Storage.overrideQuotaForOrigin", origin)
    press(notice(page, "saving"), "Try again")
    expect_saving(page, "saved")
    expect(notice(page, "saving")).to_have_count(0)


def test_blocked_storage_is_named_and_cells_still_run(notebook):
    notebook.page.add_init_script(
        """const refuse = () => { throw new DOMException('Denied.', 'SecurityError'); };
        IDBFactory.prototype.open = refuse;
        for (const name of ['localStorage', 'sessionStorage'])
          Object.defineProperty(window, name, { get: refuse });"""
    )
    notebook.open(LESSON)
    expect(notice(notebook.page, "saving")).to_contain_text("does not let the site store")
    output = notebook.run("open('a.txt', 'w').write('42')\nprint(open('a.txt').read())")
    assert output.printed == "42\n"
    assert "The file a.txt is not being stored" in output.text
