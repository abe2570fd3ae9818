"""The trace under a real cell: live, after an error, and after a reload has ended its kernel."""

import re

from playwright.sync_api import expect

from tests.looplab.tracing.recorded import EARLIER_CELL

WAITS_THEN_FAILS = """
import js
gate, opened = js.BroadcastChannel.new("gate"), asyncio.Event()
gate.onmessage = lambda event: opened.set()
await chat([user("What is 6 times 7?")])
await opened.wait()
trace("tool", "pour")
{}["teapot"]
"""
NEVER_ENDS = 'trace("note", "waiting")\nawait asyncio.Event().wait()'


def test_a_trace_is_live_and_outlasts_an_error_and_a_reload(notebook, page):
    notebook.open("00-start-here")
    assert notebook.run(EARLIER_CELL).error is None
    failing = notebook.add_cell(WAITS_THEN_FAILS)
    viewer = notebook.cell(failing).locator("looplab-trace")
    notebook.start(failing)

    expect(viewer.locator(".quote")).to_contain_text("42")
    expect(viewer.get_by_role("button", name="Stop")).to_be_visible()
    viewer.get_by_role("button", name="Details").click()
    viewer.get_by_role("slider").press("ArrowLeft")
    page.evaluate("new BroadcastChannel('gate').postMessage('go')")
    output = notebook.finish(failing)

    # The reader's place and focus are kept while the run goes on.
    expect(viewer.locator(".position")).to_have_text("2 / 5")
    expect(viewer.get_by_role("button", name="Stop")).to_be_hidden()
    expect(viewer.locator(".line[aria-current]")).to_contain_text("return await pyfetch(")
    page.keyboard.press("End")
    expect(viewer.locator(".caption [data-tone=bad]")).to_contain_text("KeyError: 'teapot'")
    expect(viewer.locator(".line[aria-current]")).to_contain_text('{}["teapot"]')
    assert "The model answers in words" in output.text

    with page.expect_download() as started:
        viewer.get_by_role("button", name="Save as an HTML file").click()
    assert started.value.suggested_filename == "run-what-is-6-times-7.html"
    again = notebook.add_cell('await chat([user("What is 6 times 8?")])')
    notebook.start(again)
    notebook.finish(again)
    other = notebook.cell(again).locator("looplab-trace")
    other.get_by_role("button", name="Details").click()
    other.get_by_role("tab", name="Compare").click()
    other.get_by_role("combobox").select_option(label="What is 6 times 7? · 1 call")
    expect(other.locator(".pair").last).to_contain_text(re.compile("48.*42"))

    endless = notebook.add_cell(NEVER_ENDS)
    cut_short = notebook.cell(endless).locator("looplab-trace")
    notebook.start(endless)
    expect(cut_short.get_by_role("button", name="Stop")).to_be_visible()
    notebook.evaluate("await panel.context.save()")
    notebook.reload(wait_for_python=False)

    viewer.get_by_role("button", name="Previous step").click()
    expect(viewer.locator(".caption")).to_contain_text("Your program runs a tool:pour")
    cut_short.scroll_into_view_if_needed()
    expect(cut_short.locator(".caption")).to_contain_text("this run did not finish")
    expect(cut_short.get_by_role("button", name="Stop")).to_be_hidden()
