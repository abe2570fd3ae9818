"""The workbench, walked by someone with a CSV of their own and then by a colleague."""

from playwright.sync_api import expect

from tests.browser.harness import Notebook, axe
from tests.browser.lesson_page import choose, expect_saving, notice, press

NAME = "Café #1 & co"
TOTAL = """import csv
total = sum(int(row["cost"]) for row in csv.DictReader(open("costs.csv")))
print(total, open("policy/travel.md").read(), file=open("report.txt", "w"), flush=True)
print(total)"""


def drop(page, *paths):
    """As from a file manager, so that folders arrive as folders."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 200, "data": data})


def downloaded(page, button, folder):
    with page.expect_download() as started:
        press(page, button)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def sources(notebook):
    return [cell["source"] for cell in notebook.cells()]


def test_a_notebook_on_ones_own_files_is_made_and_opens_beside_a_colleagues(
    visitor, site, tmp_path
):
    (tmp_path / "policy").mkdir()
    (tmp_path / "policy" / "travel.md").write_text("No taxis")
    (costs := tmp_path / "costs.csv").write_text("what,cost\ntea,2\ntrain,40\n")
    page = visitor.new_page()
    page.goto(site.url("index.html#workbench"))
    expect(page.get_by_text("0 bytes of 50 MB used")).to_be_visible()
    drop(page, tmp_path / "policy")
    expect(page.get_by_text("1 file, 8 bytes")).to_be_visible()
    press(page, "New notebook")
    page.keyboard.type(NAME)
    page.keyboard.press("Enter")

    notebook = Notebook(page, site).wait()
    expect(page.locator(".ll-title")).to_contain_text(NAME)
    drop(page, costs)
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("Added costs.csv")
    press(page, "Close")
    notebook.cell(1).locator(".cm-content").click()
    page.keyboard.insert_text(TOTAL)
    assert notebook.run_cell(1).text == "42\n"
    assert downloaded(page, "Download report.txt", tmp_path).read_text() == "42 No taxis\n"

    press(notebook.cell(1), "Add text below")
    expect(notebook.cell(2).locator(".cm-content")).to_be_focused()
    page.keyboard.type("It adds **up**")
    page.keyboard.press("Shift+Enter")
    notebook.cell(2).locator("strong").dblclick()
    page.keyboard.press("End")
    page.keyboard.type(".")
    press(notebook.cell(2), "Done editing")
    press(notebook.cell(2), "Move up")
    expect(notebook.cell(1).locator(".jp-MarkdownOutput")).to_have_text("It adds up.")
    press(notebook.cell(2), "Delete this cell")
    assert len(sources(notebook)) == 2
    press(notice(page, "deleted"), "Undo")
    expect_saving(page, "saved")
    assert axe(page) == []
    choose(page, "Share")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    shared = downloaded(page, "Make the file", tmp_path)

    page.goto(site.url("index.html#workbench"))
    press(page, f"Duplicate {NAME}")
    press(page, f"Rename {NAME} copy")
    page.keyboard.type("Mine\n")
    press(page, f"Delete {NAME}")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_role("link", name=NAME, exact=True)).to_have_count(0)
    assert "It adds **up**." in downloaded(page, "Download Mine", tmp_path).read_text("utf-8")
    # From here this browser is the colleague's, whose file of that name is another.
    costs.write_text("what,cost\nink,7\n")
    drop(page, costs, shared)
    press(page, "Replace")
    expect(page.get_by_role("link", name=NAME, exact=True)).to_have_count(2)
    assert axe(page) == []
    page.get_by_role("link", name=NAME, exact=True).first.click()
    assert sources(notebook.wait())[1:] == ["It adds **up**.", TOTAL]
    assert notebook.run_cell(2).text == "42\n"
    assert notebook.run("print(open('../costs.csv').read())").text == "what,cost\nink,7\n\n"

    # Another notebook opens without a page load, and the last one no longer hears a drop.
    drop(page, shared)
    page.get_by_role("dialog").get_by_role("link", name=f"{NAME} 2").click()
    expect(page.locator(".ll-end")).to_contain_text(f"a folder of its own, {NAME} 2/")
    drop(page, tmp_path / "report.txt", tmp_path / "policy")
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text(
        "Added report.txt and policy/travel.md"
    )
    expect(page.get_by_role("dialog")).to_contain_text(f"{NAME} 2/")
