"""A learner's code carries on to later lessons, from a pass here or in the first release."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.harness import axe
from tests.browser.lesson_page import choose, download, expect_saving, press, restore

VERSION_1_BACKUP = Path(__file__).parents[1] / "fixtures" / "v1" / "backup.json"
LATER = "02-the-agent-function"
MINE = """from textwrap import dedent


def say(role, content):
    return {"role": role, "content": dedent(content)}


async def ask_llm(prompt, system="You are a helpful assistant."):
    assert prompt != "Break", "not that one"
    messages = [say("system", system), say("user", prompt)]
    body = json.dumps({"model": LLM_MODEL, "messages": messages})
    url = f"{LLM_BASE_URL}/chat/completions"
    response = await pyfetch(url, method="POST", headers=HEADERS, body=body)
    return (await response.json())["choices"][0]["message"]["content"]


await check("ask_llm")"""


def so_far(notebook):
    return notebook.cells()[notebook.find("# The agent so far")]["source"]


def test_their_code_carries_on_and_can_be_switched(notebook, page):
    card = page.locator("looplab-pieces")
    notebook.open(LATER)
    ours = so_far(notebook)
    choose(page, "My work:")
    expect(restore(page, VERSION_1_BACKUP)).to_contain_text("Restored")
    page.keyboard.press("Escape")
    expect(card).to_contain_text("ask_llm is yours, from lesson 1.")
    assert 'return data["choices"][0]["message"]["content"]\n# --- End' in so_far(notebook)
    notebook.run("print('some work')")
    expect_saving(page, "saved")
    released = so_far(notebook)

    notebook.open("01-one-call")
    exercise = notebook.find('check("ask_llm")')
    notebook.set_source(exercise, MINE)
    for index in (notebook.find("import json"), notebook.find("HEADERS ="), exercise):
        notebook.run_cell(index)
    for label in ("Show a hint", *["Show another hint"] * 2, "Show the solution"):
        if notebook.cell(exercise).get_by_role("button", name=label).count():
            press(notebook.cell(exercise), label)
    press(notebook.cell(exercise), "Try it in a new cell")
    assert notebook.run_cell(exercise + 1).checks[0]["status"] == "passed"
    expect_saving(page, "saved")

    notebook.open(LATER)
    expect(card).to_contain_text("differs from yours, as it last passed")
    assert so_far(notebook) == released
    choose(page, "Reset this lesson")
    press(page, "Reset the lesson")
    expect(card).to_contain_text("ask_llm is yours, from lesson 1.")
    assert "from textwrap import dedent" in so_far(notebook)
    press(card, "Compare")
    expect(card.locator("ins", has_text="not that one")).to_be_visible()
    assert axe(page, "looplab-pieces") == []

    notebook.run_cell(notebook.find("# The agent so far"))
    broken = notebook.add_cell("print(await ask_llm('Break'))")
    assert "not that one" in notebook.run_cell(broken).error
    suspects = notebook.cell(broken).locator("looplab-suspects")
    expect(suspects).to_contain_text("The error came through your own ask_llm")
    press(suspects, "Use ours, and run from the top")
    expect(card).to_contain_text("ask_llm is ours")
    expect(notebook.cell(broken)).to_have_attribute("data-run", "done")
    assert so_far(notebook) == ours

    press(card, "Use yours")
    expect(card).to_contain_text("Run the cells again")
    choose(page, "My work:")
    _, backup = download(page, lambda: press(page.get_by_role("dialog"), "Download a backup"))
    assert "not that one" in json.dumps(backup["progress"]["solutions"]["ask_llm"])
