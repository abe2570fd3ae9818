"""The library in a real kernel, on plain http: so with no service worker, and with no JSPI."""

import pytest
from playwright.sync_api import expect

from looplab.hosts import notes
from tests.browser.harness import Notebook, axe
from tests.browser.harness.servers import serve_without_worker_or_jspi
from tests.looplab.endless import ENDLESS
from tests.looplab.lab import PRELUDE

LESSON = "00-start-here"
ROWS = 'print([row[0] for row in open_db("notes").execute("SELECT text FROM notes")])'


@pytest.fixture(scope="module")
def book(site_folder, shared_visitor):
    with serve_without_worker_or_jspi(site_folder) as plain_http:
        notebook = Notebook(shared_visitor.new_page(), plain_http).open(LESSON)
        assert notebook.run(PRELUDE).items == []
        yield notebook


def start(book, source):
    index = book.add_cell(source)
    book.start(index)
    return index, book.cell(index).locator(".jp-OutputArea")


def titles(output):
    return [note["title"] for note in output.data(notes.MIME)]


def expect_accessible(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert axe(page, "looplab-prompt, looplab-note") == []


def test_ask_and_approve_by_keyboard(book):
    keys = book.page.keyboard
    index, cell = start(
        book,
        'print([await ask("Which?", ["assam"]), await ask("And?", ["<b>oolong</b>"]),\n'
        '       await approve("Pay?", {"euros": 5}), await approve("Twice?")])',
    )
    expect(cell.get_by_label("Which?")).to_be_focused()
    expect_accessible(book.page)
    keys.type("dd a thé\n")  # each of these letters is one of Jupyter's shortcuts
    expect(cell.get_by_label("And?")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    for question, tabs in (("Pay?", 1), ("Twice?", 2)):
        expect(cell.get_by_text(question)).to_be_focused()
        for key in ("Enter", *["Tab"] * tabs, "Enter"):
            keys.press(key)
    assert book.finish(index).printed == "['dd a thé', '<b>oolong</b>', True, False]\n"


def test_being_the_model(book):
    index, cell = start(
        book,
        "with be_the_model():\n"
        '    calls = (await reply(tools=TOOLS))["message"]["tool_calls"]\n'
        '    print([call["function"]["arguments"] for call in calls])\n'
        '    print((await reply(tools=TOOLS))["message"]["content"])',
    )
    expect(cell.get_by_role("list", name="Messages").last).to_contain_text("What is 2 + 3?")
    cell.get_by_label("Ask for a tool").check()
    cell.get_by_role("button", name="Add another call").click()
    fields = cell.get_by_role("group", name="Tool call").get_by_role("textbox")
    for position, value in enumerate(["2", "three", "4", "-0.5"]):
        fields.nth(position).fill(value)
    book.page.keyboard.press("Enter")
    expect(cell.get_by_text("b needs a number.")).to_be_visible()
    expect(fields.nth(1)).to_be_focused()
    expect_accessible(book.page)
    fields.nth(1).fill("3")
    book.page.keyboard.press("Enter")
    cell.get_by_text("Or pick a suggested reply").click()
    cell.get_by_role("button", name="Guess without checking").click()
    calls, guess = book.finish(index).printed.splitlines()
    assert calls == """['{"a": 2, "b": 3}', '{"a": 4, "b": -0.5}']"""
    assert guess.startswith("I have not checked")


@pytest.mark.parametrize("button", ["toolbar", "diagram"])
def test_stop_ends_a_loop_that_catches_everything_and_keeps_the_variables(book, button):
    index, cell = start(
        book,
        "limit_calls(10**6)\nturns = 0\n"
        "while True:\n    turns += 1\n    try:\n        await post()\n    except:\n        pass",
    )
    stop = cell.locator("looplab-trace").get_by_role("button", name="Stop")
    expect(stop).to_be_visible()
    stop.click() if button == "diagram" else book.command("notebook:interrupt-kernel")
    output = book.finish(index)
    assert (titles(output), output.error) == (["Stopped"], None)
    assert book.run("print(turns > 0, (await post()).status)").printed == "True 200\n"


def test_the_limit_on_calls(book):
    output = book.run("while True:\n    try: await post()\n    except: pass")
    assert titles(output) == ["Stopped after 50 model calls"]
    assert output.error == "TooManyCalls: Stopped at the limit of 50 model calls.\n"


def test_a_deadline_ends_every_kind_of_endless_code(book):
    output = book.run(
        "from looplab.runtime.deadline import OutOfTime, deadline\n"
        f"for name, source in {ENDLESS!r}.items():\n"
        "    exec(source)\n"
        "    try:\n"
        "        with deadline(0.05): await endless()\n"
        "    except OutOfTime: print(name)"
    )
    assert output.text.splitlines() == list(ENDLESS)


def test_traps_get_notes(book):
    assert titles(book.run("post()")) == ["An await is missing"]
    assert titles(book.run("asyncio.run(asyncio.sleep(0))"))[0].endswith("need asyncio.run")
    output = book.run('while True:\n    try: input("Name?")\n    except Exception: pass')
    assert (titles(output), output.error) == (["input() cannot work here"], None)


def test_a_stream_over_http_and_the_name_of_a_model_chosen_in_code(book, mock_endpoint):
    output = book.run(
        f'connect("{mock_endpoint.base_url}", "far-away")\n'
        "print([line async for line in (await post(stream=True)).lines() if line][-1])"
    )
    assert output.printed == "data: [DONE]\n"
    assert mock_endpoint.requests[-1].json["model"] == "far-away"
    expect(book.page.locator("looplab-model")).to_contain_text("far-away")
    assert book.run('connect("practice.invalid", "practice")').error is None


def test_two_tabs_share_databases_and_nothing_else(book):
    create = 'db = open_db("notes")\ndb.executescript("CREATE TABLE notes (text)")\n'
    book.run(create + "with db: db.execute(\"INSERT INTO notes VALUES ('first')\")")
    index, cell = start(
        book, "await ask('Go on?')\nwith db: db.execute(\"INSERT INTO notes VALUES ('late')\")"
    )
    expect(cell.get_by_label("Go on?")).to_be_visible()

    other = Notebook(book.page.context.new_page(), book.site).open("01-one-call")
    other_index, other_cell = start(
        other,
        "from looplab import ask, open_db\n"
        "open_db('notes').executescript(\"INSERT INTO notes VALUES ('other')\")\nawait ask('And?')",
    )
    other_cell.locator("looplab-prompt").get_by_role("button", name="Stop").click()
    assert titles(other.finish(other_index)) == ["Stopped"]
    other.page.close()

    cell.get_by_role("button", name="Send").click()
    assert titles(book.finish(index)) == ["notes was also changed outside this cell"]
    both = book.run(f"{ROWS}\n{ROWS.replace('notes', 'notes-conflict-1', 1)}")
    assert both.printed == "['first', 'other']\n['first', 'late']\n"


def test_a_loop_that_never_yields_is_offered_a_restart_and_its_commit_survives(book):
    start(book, "open_db('stuck').execute('PRAGMA user_version = 7')\nwhile True: pass")
    offer = book.page.locator("[data-notice=stuck]")
    offer.get_by_role("button", name="Restart Python").click()
    expect(offer).to_have_count(0)
    book.wait()
    output = book.run(f"{PRELUDE}print(open_db('stuck').execute('PRAGMA user_version').fetchone())")
    assert output.printed == "(7,)\n"


def test_after_a_reload_cards_are_records_and_lost_names_are_explained(book):
    book.run("open_db('reloaded').execute('PRAGMA user_version = 8')")
    book.evaluate("book.model.sharedModel.deleteCellRange(0, book.model.cells.length)")
    book.run(
        "from looplab import ask, open_db\n"
        "kept = open_db('reloaded').execute('PRAGMA user_version').fetchone()"
    )
    index, cell = start(book, "await ask('Still there?')")
    expect(cell.get_by_label("Still there?")).to_be_visible()
    book.evaluate("await panel.context.save()")
    book.reload()
    expect(cell).to_contain_text("Not answered")
    expect(cell.locator("looplab-prompt").get_by_role("button")).to_have_count(0)

    book.set_source(index, "print(kept)")
    assert "After a reload" in book.run_cell(index).text
    book.cell(index).get_by_role("button", name="Run the cells above").click()
    assert book.run_cell(index).printed == "(8,)\n"
