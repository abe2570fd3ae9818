"""The same prompts and the same number of tokens, from llama-server with 8-bit weights."""

import json
import time
from urllib.request import Request, urlopen

from benchmarks.tab_model.in_tab import Turn
from tests.browser.tab_model import model_folder
from tests.real_model.llama import gguf_file, llama_server


def native_seconds(model: str, turns: list[Turn], threads: int) -> list[float]:
    """It reuses its cache between turns, as the tab does, and has no grammar to follow."""
    with llama_server(gguf_file(model, model_folder(model)), threads) as address:
        _complete(address, "Warm up", 2)
        return [_timed(address, turn) for turn in turns]


def _timed(address: str, turn: Turn) -> float:
    started = time.perf_counter()
    counts = _complete(address, turn.prompt, turn.written)
    seconds = time.perf_counter() - started
    if counts != (turn.tokens, turn.written):
        raise SystemExit(f"llama-server read and wrote {counts} tokens, unlike the tab: {turn}")
    return seconds


def _complete(address: str, prompt: str, tokens: int) -> tuple[int, int]:
    body = {"prompt": prompt, "n_predict": tokens, "ignore_eos": True, "temperature": 0}
    request = Request(f"{address}/completion", json.dumps(body).encode())
    with urlopen(request, timeout=600) as response:
        reply = json.load(response)
    return reply["tokens_evaluated"], reply["tokens_predicted"]
