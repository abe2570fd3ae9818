"""The WebGPU path, on Chromium's software adapter. A real model takes minutes a token there."""

import json
import math
import os
import random
import shutil
import statistics

import pytest
from playwright.sync_api import expect

from tests.browser.harness import Notebook, Visitor, launch_chromium
from tests.browser.model_dialog import ModelDialog
from tests.browser.tab_model import (
    SMOLLM2,
    TAB_URL,
    choose_tab_model,
    model_folder,
    serve_with_models,
)
from tests.tab_model.patience import run_and_agree

MODEL = os.environ["LOOPLAB_TAB_MODEL"]
WIDTH = 64
LAYER = {
    "input_layernorm": [WIDTH],
    "post_attention_layernorm": [WIDTH],
    **{f"self_attn.{part}_proj": [2 * WIDTH if part == "q" else WIDTH, WIDTH] for part in "qkv"},
    "self_attn.o_proj": [WIDTH, 2 * WIDTH],
    **{f"mlp.{part}_proj": [WIDTH, WIDTH] for part in ("gate", "up", "down")},
}
CONFIG = {
    "model_type": "llama",
    "hidden_size": WIDTH,
    "head_dim": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "rms_norm_eps": 1e-5,
}
# Each request is made to write one token three times, and shares a start with the one before.
LOGPROBS = f"""
import json, looplab
url, found = "{TAB_URL}/chat/completions", []
for text, token in [("Tea", 300), ("Tea for two", 500), ("Milk", 700)]:
    body = dict(model="tiny", max_tokens=3, logprobs=True, logit_bias={{token: 100}})
    body["messages"] = [dict(role="system", content="Hi"), dict(role="user", content=text)]
    reply = await looplab.pyfetch(url, method="POST", body=json.dumps(body))
    found += [e["logprob"] for e in (await reply.json())["choices"][0]["logprobs"]["content"]]
print(json.dumps(found))
"""
FRANCE = f"""
import json, looplab
body = dict(model="{MODEL}", max_tokens=3, logprobs=True)
question = dict(role="user", content="Capital of France?")
body["messages"] = [dict(role="system", content="Hi"), question]
url = "{TAB_URL}/chat/completions"
reply = await looplab.pyfetch(url, method="POST", body=json.dumps(body), timeout=3600)
entries = (await reply.json())["choices"][0]["logprobs"]["content"]
print(json.dumps([(entry["token"], entry["logprob"]) for entry in entries]))
"""


@pytest.fixture
def visitor(playwright):
    software = ("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader")
    browser = launch_chromium(playwright, *software, "--disable-gpu-watchdog")
    with browser, Visitor(browser) as visitor:
        yield visitor


def write_tiny_model(folder):
    folder.mkdir()
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(model_folder(SMOLLM2) / name, folder)
    (folder / "config.json").write_text(json.dumps(CONFIG))
    shapes = {"embed_tokens": [49152, WIDTH], "norm": [WIDTH]}
    shapes |= {f"layers.0.{name}": shape for name, shape in LAYER.items()}
    chance, index, data = random.Random(0), {}, bytearray()
    for name, shape in shapes.items():
        count = math.prod(shape)
        values = bytearray(b"\x80\x3f" * count)  # ones, in bfloat16
        if len(shape) == 2:  # from 0.125 to 0.5, of either sign
            values[::2] = chance.randbytes(count)
            values[1::2] = chance.randbytes(count).translate(b"\x3e\xbe" * 128)
        offsets = [len(data), len(data) + len(values)]
        index[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
        data += values
    header = json.dumps(index).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    return folder


def choose_gpu(notebook):
    dialog = ModelDialog(notebook.page).open()
    dialog.choose("In this tab")
    dialog.dialog.get_by_label("Use the graphics card").check()
    return dialog


def on_both_devices(visitor, notebook, code):
    """What the code prints on the graphics card, which is in use, and then on the processor."""
    on_gpu = run_and_agree(notebook, notebook.add_cell(code))
    # If the card had failed, the processor's runtime would have been fetched.
    runtimes = {url.rpartition("/")[2] for url in visitor.requests if "/runtime-" in url}
    assert runtimes == {"runtime-gpu.js", "runtime-gpu.wasm"}

    dialog = ModelDialog(notebook.page).open()
    dialog.dialog.get_by_label("Use the graphics card").uncheck()
    dialog.press("Cancel")
    on_cpu = run_and_agree(notebook, notebook.add_cell(code))
    return json.loads(on_gpu.printed), json.loads(on_cpu.printed)


def test_the_devices_agree_on_a_tiny_model(visitor, site, tmp_path):
    notebook = Notebook(visitor.new_page(), site).open("01-one-call")
    dialog = choose_gpu(notebook)
    dialog.dialog.locator("input[type=file]").set_input_files(write_tiny_model(tmp_path / "tiny"))
    expect(dialog.dialog.get_by_role("radio", name="tiny")).to_be_checked()
    dialog.save()
    on_gpu, on_cpu = on_both_devices(visitor, notebook, LOGPROBS)
    errors = [abs(a - b) for a, b in zip(on_gpu, on_cpu, strict=True)]
    # The two devices round differently. Unrelated numbers would differ by more than their spread.
    assert 0 < statistics.mean(errors) < statistics.stdev(on_cpu) / 2, (on_gpu, on_cpu)


def test_the_devices_agree_on_a_real_model(visitor, site_folder):
    with serve_with_models(site_folder, MODEL) as site:
        notebook = Notebook(visitor.new_page(), site).open("01-one-call")
        choose_gpu(notebook).press("Cancel")
        choose_tab_model(notebook.page, MODEL)
        on_gpu, on_cpu = on_both_devices(visitor, notebook, FRANCE)
    print(on_gpu, on_cpu)
    assert on_gpu == [[token, pytest.approx(logprob, abs=0.5)] for token, logprob in on_cpu]
