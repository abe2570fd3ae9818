"""Lesson 17 to its end: the agent is downloaded in the browser, and runs outside it."""

import shutil
import zipfile

from tests.browser.harness import axe
from tests.browser.lesson_page import press
from tests.lessons.at_home import chat_with, practice_model_from


def test_the_edited_agent_runs_at_home(notebook, page, tmp_path):
    notebook.open("17-take-it-home")
    notebook.fill_in_solutions()
    index = notebook.find("TOOLS = [ping")
    edited = notebook.cells()[index]["source"].replace(
        'own computer."', 'own computer. The door code is 7311."'
    )
    notebook.set_source(index, edited)
    notebook.run_all()
    assert [output.error for output in notebook.outputs() if output.error] == []

    for name in ("agent.py", "practice_model.pyz"):
        with page.expect_download() as started:
            page.get_by_role("link", name=f"Download {name}").click()
        started.value.save_as(tmp_path / started.value.suggested_filename)
    assert axe(page, "looplab-agent-file") == []
    notebook.command("looplab:take-home")
    with page.expect_download() as started:
        press(page.get_by_role("dialog"), "Download the project (.zip)")
    zipfile.ZipFile(started.value.path()).extractall(tmp_path)
    page.keyboard.press("Escape")
    assert "oolong" in chat_with(tmp_path / "my-agent" / "agent.py", "What is my favourite tea?")
    refused = notebook.run("print(await respond(messages, 'Ping 127.0.0.1'))")
    assert "does not support processes" in refused.printed

    endless = "Scratch({'test_a.py': 'def test_a():\\n  while True: pass'}).run_tests(seconds=0.3)"
    assert "timed out" in notebook.run(f"from looplab.scratch import Scratch\nawait {endless}").text

    typed = ["What is the door code?", "Remember that my kettle is blue.", "Ping 127.0.0.1"]
    typed += ['Run the command "echo hello > made.txt"', "y"]
    with practice_model_from(tmp_path / "practice_model.pyz") as address:
        first = chat_with(tmp_path / "agent.py", *typed, LLM_BASE_URL=address)
        later = chat_with(tmp_path / "agent.py", "What colour is my kettle?", LLM_BASE_URL=address)
    _, code, _, pinged, *_ = first.split("agent> ")
    assert "7311" in code
    assert (" up" if shutil.which("ping") else "could not") in pinged.splitlines()[0]
    assert (tmp_path / "made.txt").read_text().strip() == "hello"
    assert "blue" in later
