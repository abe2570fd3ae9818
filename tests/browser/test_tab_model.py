"""A real model in the tab, from the dialog to a second visit. The tests share a page, in order.

LOOPLAB_TAB_MODEL=granite-4.0-350m runs them with the larger model.
"""

import json
import os

import pytest
from playwright.sync_api import expect

from tests.browser.harness import axe
from tests.browser.model_dialog import ModelDialog, open_with_definitions, value_of
from tests.browser.tab_model import (
    MINILM,
    OFFERS,
    SMOLLM2,
    TAB_URL,
    agree_to_download,
    choose_tab_model,
    model_folder,
    serve_with_models,
)
from tests.looplab.providers.lesson_code import definitions

MODEL = os.environ.get("LOOPLAB_TAB_MODEL", SMOLLM2)
HELPERS = f"""
async def post(path, **fields):
    body = json.dumps({{"model": "{MODEL}", **fields}})
    response = await pyfetch("{TAB_URL}" + path, method="POST", headers=HEADERS, body=body)
    return await response.json()

async def say(text, **fields):
    return await post("/chat/completions", messages=[{{"role": "user", "content": text}}], **fields)
"""
JAPAN = 'await say("What is the capital of Japan?", max_tokens=8, logprobs=True, top_logprobs=3)'
# The smallest model was not trained to call tools, so its first turn is made to.
LOOP = """
usual_chat, messages = chat, [{"role": "user", "content": "Where is order 1042?"}]

async def chat(messages, **options):
    choice = "required" if len(messages) == 1 else "auto"
    options |= {"tool_choice": choice, "parallel_tool_calls": False, "stop": "."}
    return await usual_chat(messages, **options)

await agent_loop(messages, TOOLS[:1], FUNCTIONS, max_turns=2)
print(json.dumps(messages))
"""


@pytest.fixture(scope="module")
def chromium_arguments():
    """A model needs V8's optimisers."""
    return []


@pytest.fixture(scope="module")
def notebook(shared_visitor, site_folder):
    with serve_with_models(site_folder, MODEL, MINILM) as site:
        opened = open_with_definitions(shared_visitor.new_page(), site, "05-the-loop")
        assert opened.run(HELPERS).error is None
        yield opened


def fetched(visitor, part):
    return [url for url in visitor.requests if part in url]


def test_nothing_is_fetched_before_the_learner_agrees(notebook, shared_visitor):
    dialog = ModelDialog(notebook.page).open()
    dialog.choose("In this tab")
    row = dialog.dialog.locator(f"[data-model='{MODEL}']")
    expect(row).to_contain_text("MB from this site. Licence: Apache-2.0")
    expect(row).to_contain_text("tokens a second")
    assert not axe(notebook.page)
    dialog.press("Cancel")

    cell = notebook.add_cell(f'print(({JAPAN})["error"]["code"])')
    notebook.start(cell)
    notebook.page.get_by_role("button", name="Not now").click()
    assert notebook.finish(cell).printed == "model_not_downloaded\n"
    assert fetched(shared_visitor, "/models/") + fetched(shared_visitor, "/tab-model/") == []


def test_embeddings_ask_for_their_own_model(notebook, shared_visitor):
    texts = ["Where is my parcel?", "Track a delivery", "Green tea is grown in Japan"]
    call = f'await post("/embeddings", model="{MINILM}", input={texts})'
    cell = notebook.add_cell(f"print(json.dumps({call}))")
    notebook.start(cell)
    agree_to_download(notebook.page)
    question, *others = [e["embedding"] for e in json.loads(notebook.finish(cell).printed)["data"]]
    near, far = (sum(a * b for a, b in zip(question, other, strict=True)) for other in others)
    assert near > far + 0.2
    assert fetched(shared_visitor, f"/models/{MODEL}") == []


def test_a_downloaded_model_answers(notebook):
    choose_tab_model(notebook.page, MODEL)
    output = notebook.run(f"print(json.dumps({JAPAN}))")
    reply = json.loads(output.printed)
    [choice] = reply["choices"]
    assert "Tokyo" in choice["message"]["content"]
    assert (
        "".join(e["token"] for e in choice["logprobs"]["content"]) == choice["message"]["content"]
    )

    [trace] = output.traces
    prompt = trace["texts"][trace["calls"][0]["template"]]
    tokens = value_of(notebook, f'await post("/tokenize", content={prompt!r})')["tokens"]
    assert "What is the capital of Japan?" in prompt
    assert len(tokens) == reply["usage"]["prompt_tokens"]

    again = value_of(notebook, JAPAN)
    assert again["usage"]["prompt_tokens_details"]["cached_tokens"] == len(tokens) - 1
    assert again["choices"] == reply["choices"]


def test_the_loop_runs_a_valid_call_and_reads_only_what_is_new(notebook):
    output = notebook.run(LOOP)
    assert output.error is None
    _, asked, result, *_ = json.loads(output.printed)
    [call] = asked["tool_calls"]
    assert call["function"] == {"name": "get_order", "arguments": '{"order_id": 1042}'}
    assert "sencha" in result["content"]
    [trace] = output.traces
    first, second = (json.loads(trace["texts"][c["response"]])["usage"] for c in trace["calls"])
    assert second["prompt_tokens_details"]["cached_tokens"] >= first["prompt_tokens"]


def test_stop_ends_the_reading_of_a_long_prompt(notebook):
    cell = notebook.add_cell('await say("tea " * 7000)')
    notebook.start(cell)
    status = notebook.page.get_by_role("region", name="The model in this tab")
    expect(status).to_contain_text("Reading the prompt")
    status.get_by_role("button", name="Stop").click()
    assert notebook.finish(cell).traces[0]["status"] == "stopped"
    expect(status).to_have_count(0)
    # This waits its turn, so it shows that the model stopped too: reading on would take minutes.
    refusal = value_of(notebook, 'await say("tea " * 9000)')["error"]
    assert refusal["code"] == "context_length_exceeded"


def test_a_second_visit_downloads_nothing(notebook, shared_visitor):
    before = fetched(shared_visitor, "/models/")
    notebook.reload()
    assert notebook.run(definitions("05-the-loop") + HELPERS).error is None
    assert value_of(notebook, "LLM_BASE_URL") == TAB_URL
    assert "Tokyo" in value_of(notebook, JAPAN)["choices"][0]["message"]["content"]
    assert fetched(shared_visitor, "/models/") == before


def test_a_folder_is_opened_from_disk_and_models_are_deleted(notebook, tmp_path):
    dialog = ModelDialog(notebook.page).open()
    picker = dialog.dialog.locator("input[type=file]")
    (tmp_path / "holiday.txt").write_text("no model")
    picker.set_input_files(tmp_path)
    expect(dialog.dialog.get_by_role("alert")).to_contain_text("The folder has no config.json")

    for name in (MODEL, MINILM):
        dialog.press(f"Delete {OFFERS[name]['title']}")
    expect(dialog.dialog.get_by_text("On this computer", exact=True)).to_have_count(0)
    expect(dialog.button).to_contain_text("Practice model")

    picker.set_input_files(model_folder(MINILM))
    expect(dialog.dialog.get_by_text("On this computer", exact=True)).to_have_count(1)
