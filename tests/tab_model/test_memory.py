"""Too little memory, in a Chromium whose WebAssembly may have only so much."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import Notebook, Visitor, launch_chromium
from tests.browser.model_dialog import ModelDialog
from tests.browser.tab_model import SMOLLM2, TAB_URL, choose_tab_model, serve_with_models

ASK = f"""
import json, looplab
body = dict(model="{SMOLLM2}", max_tokens=2, messages=[dict(role="user", content="tea " * %d)])
reply = await looplab.pyfetch("{TAB_URL}/chat/completions", method="POST", body=json.dumps(body))
print(reply.status)
"""


@pytest.fixture
def site(site_folder):
    with serve_with_models(site_folder, SMOLLM2) as served:
        yield served


def limited_to(playwright, megabytes):
    return launch_chromium(playwright, f"--js-flags=--wasm-max-mem-pages={megabytes * 16}")


def test_a_model_that_does_not_fit_is_not_chosen(playwright, site):
    with limited_to(playwright, 100) as browser, Visitor(browser) as visitor:
        page = visitor.new_page()
        page.goto(site.url())
        dialog = ModelDialog(page).open()
        dialog.choose("In this tab")
        dialog.dialog.get_by_role("button", name="Download").click()
        advice = "Close other tabs and try again, or choose a smaller model."
        expect(dialog.dialog.get_by_role("alert")).to_contain_text(advice, timeout=120_000)
        dialog.press("Cancel")
        expect(dialog.button).to_contain_text("Practice model")


def test_a_prompt_that_does_not_fit_leaves_the_model_usable(playwright, site):
    with limited_to(playwright, 260) as browser, Visitor(browser) as visitor:
        notebook = Notebook(visitor.new_page(), site).open("01-one-call")
        choose_tab_model(notebook.page, SMOLLM2)
        long = notebook.run(ASK % 7000)
        assert long.printed == "507\n"
        assert "too little memory" in long.text
        expect(notebook.page.get_by_role("button", name="Open the model settings")).to_be_visible()
        assert notebook.run(ASK % 1).printed == "200\n"
