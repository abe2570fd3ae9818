"""Nothing is lost: saving, backups, resets, updated lessons and second tabs."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import Notebook, axe, serve_site
from tests.browser.lesson_page import (
    LESSON,
    answer,
    choose,
    download,
    exercise_of,
    expect_answer,
    expect_saving,
    notice,
    press,
    restore,
    type_into,
)

VERSION_1_BACKUP = Path(__file__).parents[1] / "fixtures" / "v1" / "backup.json"
KEY = "made-up-key-0123456789"
NOTE_PERSIST = "navigator.storage.persist = async () => (window.askedToPersist = true)"
STORE_KEY = """([root, key]) => {
  const base_url = 'http://127.0.0.1:1/v1';
  const endpoint = { base_url, model: 'm', preset: 'custom' };
  localStorage[`looplab:${root}:settings`] = JSON.stringify({ version: 1, endpoint });
  sessionStorage[`looplab:${root}:key`] = JSON.stringify({ version: 1, base_url, key });
}"""
NOTES = "from looplab import open_db\ndb = open_db('notes')\n"


def second_tab(notebook):
    tab = Notebook(notebook.page.context.new_page(), notebook.site)
    return tab.open(LESSON, wait_for_python=False)


def test_an_edit_is_saved_within_three_seconds_and_reset_keeps_a_copy(notebook):
    page = notebook.page
    page.add_init_script(NOTE_PERSIST)
    page.clock.install()
    notebook.open(LESSON, wait_for_python=False)
    expect_saving(page, "saved")
    # With the page's clock held, a save that needed more than three seconds would never come.
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    notebook.set_source(exercise_of(notebook), "my_answer = 1")
    expect_saving(page, "unsaved")
    page.clock.run_for(2900)
    expect_saving(page, "saved")
    assert page.evaluate("window.askedToPersist")
    page.clock.resume()
    notebook.reload(wait_for_python=False)
    expect_answer(notebook, "my_answer = 1")
    _, saved = download(page, lambda: choose(page, "Download this lesson"))
    assert "my_answer = 1" in json.dumps(saved["cells"])

    choose(page, "Reset this lesson")
    press(page, "Reset the lesson")
    expect_answer(notebook, "async def ask_llm")
    press(notice(page, "version"), "Earlier copies")
    copy = page.get_by_role("dialog").get_by_role("listitem")
    expect(copy).to_contain_text("Before you reset the lesson")
    copy.get_by_text("What you wrote in it").click()
    expect(copy.locator("pre")).to_have_text("my_answer = 1")
    assert axe(page) == []
    press(copy, "Go back to this")
    expect_answer(notebook, "my_answer = 1")


def test_work_survives_a_wiped_computer_through_one_file_without_the_key(notebook, site):
    page = notebook.page
    notebook.open(LESSON)
    notebook.fill_in_solutions()
    notebook.run_all()
    notebook.run(NOTES + "db.execute('create table t as select 42')\ndb.commit()")
    other = second_tab(notebook).page
    for tab in (page, other):
        tab.evaluate(STORE_KEY, ["/school/course/", KEY])
    notebook.add_cell(f"typed = '{KEY}'")
    end = page.locator(".ll-end")
    file, backup = download(page, lambda: press(end, "Download a backup"))
    assert (backup["format"], backup["version"]) == ("looplab-backup", 1)
    assert KEY not in file.read_text(encoding="utf-8")

    press(end, "Clear my work and key…")
    with page.expect_navigation(), other.expect_navigation():
        press(page, "Clear everything")
    for tab in (page, other):
        expect(tab.locator(".ll-header")).to_contain_text("0 of 1 exercise passed")
        assert "looplab:" not in tab.evaluate("JSON.stringify([localStorage, sessionStorage])")
    other.close()
    _, empty = download(page, lambda: press(end, "Download a backup"))
    assert (empty["items"], empty["copies"]) == ([], [])

    answer(notebook, "work_since = 1")
    choose(page, "My work:")
    cut = {"name": "b.json", "mimeType": "application/json", "buffer": file.read_bytes()[:-50]}
    expect(restore(page, cut)).to_contain_text("damaged")
    expect(restore(page, site.folder / "course.json")).to_contain_text("not a backup")
    expect_answer(notebook, "work_since = 1")
    expect(restore(page, file)).to_contain_text("1 notebook, 1 database, and 2 passed checks")
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_contain_text("work_since = 1")
    press(page, "Close")
    expect_answer(notebook, "await pyfetch(")
    expect(page.locator(".ll-header")).to_contain_text("1 of 1 exercise passed")
    assert notebook.run(NOTES + "print(*db.execute('select * from t'))").printed == "(42,)\n"


def test_a_backup_restored_on_the_home_page_is_there_in_the_notebook(notebook, site):
    page = notebook.page
    lesson = json.loads((site.folder / site.lesson(LESSON)["file"]).read_bytes())
    lesson["cells"][0]["source"] = "# From my other computer"
    file = {"name": "a.ipynb", "mimeType": "text/plain", "buffer": json.dumps(lesson).encode()}
    page.goto(site.url("index.html"))
    page.locator("looplab-work").first.get_by_role("button").click()
    expect(restore(page, file)).to_contain_text("Restored 1 notebook")
    notebook.open(LESSON, wait_for_python=False)
    expect(page.get_by_role("heading", name="From my other computer")).to_be_visible()


def test_a_backup_from_the_first_release_restores_whole(notebook, site):
    page = notebook.page
    page.goto(site.url("index.html"))
    page.locator("looplab-work").first.get_by_role("button").click()
    backup = json.loads(VERSION_1_BACKUP.read_bytes())

    def nested(depth):
        last = {"path": "deep.json", "type": "file", "format": "json", "content": "DEEP"}
        text = json.dumps({**backup, "items": [*backup["items"], last]})
        text = text.replace('"DEEP"', "[" * (depth - 3) + "]" * (depth - 3))
        return {"name": "b.json", "mimeType": "application/json", "buffer": text.encode("utf-16")}

    expect(restore(page, nested(100_000))).to_contain_text("nested over 500 deep")
    expect(restore(page, VERSION_1_BACKUP)).to_contain_text("Restored 1 notebook")
    expect(restore(page, nested(500))).to_contain_text("3 files")
    notebook.open(LESSON)
    expect_answer(notebook, "await pyfetch(")
    code = "print(*db.execute('select * from t'), open('data/list.txt').read())"
    assert notebook.run(NOTES + code).printed == "(42,) thé\n"


@pytest.fixture
def instructor(site_folder, tmp_path):
    """A site, and a function that publishes a new version of the lesson on it."""
    with serve_site(site_folder, overlay=tmp_path) as site:
        file = site.lesson(LESSON)["file"]

        def publish(heading):
            lesson = json.loads((site_folder / file).read_bytes())
            lesson["cells"][0]["source"] = f"# {heading}"
            lesson["metadata"]["looplab"]["hash"] = heading
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(json.dumps(lesson), encoding="utf-8")

        yield site, publish


def test_an_updated_lesson_arrives_by_itself_unless_it_was_edited(page, instructor):
    site, publish = instructor
    notebook, title = Notebook(page, site).open(LESSON), page.get_by_role("heading", level=1)
    assert notebook.run_cell(notebook.find("import json")).printed
    expect_saving(page, "saved")
    publish("First fix")
    notebook.open(LESSON, wait_for_python=False)
    expect(title).to_contain_text("First fix")
    expect(notice(page, "version")).to_contain_text("This lesson was updated")

    answer(notebook, "my_answer = 1")
    publish("Second fix")
    notebook.reload(wait_for_python=False)
    press(notice(page, "version"), "Keep mine")
    expect(title).to_contain_text("First fix")
    choose(page, "Get the new version")
    expect(title).to_contain_text("Second fix")
    expect_answer(notebook, "my_answer = 1")
    choose(page, "Earlier copies")
    expect(page.get_by_role("dialog").get_by_role("listitem").first).to_contain_text("my_answer")


def test_two_tabs_never_overwrite_each_other_silently(notebook):
    first = notebook.open(LESSON, wait_for_python=False)
    second = second_tab(notebook)
    expect_saving(second.page, "saved")
    answer(first, "first_tab = 1")
    type_into(second, exercise_of(second), "second_tab = 1")
    conflict = notice(second.page, "saving")
    expect(conflict).to_contain_text("also changed in another tab")
    assert axe(second.page, ".ll-notices") == []
    press(conflict, "This tab's")
    expect_saving(second.page, "saved")

    first.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(notice(first.page, "version")).to_contain_text("in another tab")
    expect_answer(first, "second_tab = 1")
    choose(first.page, "Earlier copies")
    expect(first.page.get_by_role("dialog").get_by_role("listitem")).to_contain_text("first_tab")
