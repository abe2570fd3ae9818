"""The WebGPU path, on Chromium's software adapter. That is slow, so the model is tiny."""

import json
import math
import random
import shutil
import statistics

from playwright.sync_api import expect

from tests.browser.harness import Notebook, Visitor, launch_chromium
from tests.browser.model_dialog import ModelDialog
from tests.browser.tab_model import SMOLLM2, TAB_URL, model_folder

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


def test_the_graphics_card_agrees_with_the_processor(playwright, site, tmp_path):
    software = ("--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader")
    with launch_chromium(playwright, *software) as browser, Visitor(browser) as visitor:
        notebook = Notebook(visitor.new_page(), site).open("01-one-call")
        dialog = ModelDialog(notebook.page).open()
        dialog.choose("In this tab")
        dialog.dialog.get_by_label("Use the graphics card").check()
        picker = dialog.dialog.locator("input[type=file]")
        picker.set_input_files(write_tiny_model(tmp_path / "tiny"))
        expect(dialog.dialog.get_by_role("radio", name="tiny")).to_be_checked()
        dialog.save()
        on_gpu = json.loads(notebook.run(LOGPROBS).printed)
        runtimes = {url.rpartition("/")[2] for url in visitor.requests if "/runtime-" in url}
        assert runtimes == {"runtime-gpu.js", "runtime-gpu.wasm"}

        dialog.open().dialog.get_by_label("Use the graphics card").uncheck()
        dialog.save()
        on_cpu = json.loads(notebook.run(LOGPROBS).printed)
    errors = [abs(a - b) for a, b in zip(on_gpu, on_cpu, strict=True)]
    # The two devices round differently. Unrelated numbers would differ by more than their spread.
    assert 0 < statistics.mean(errors) < statistics.stdev(on_cpu) / 2, (on_gpu, on_cpu)
