"""Sends lesson 5's requests to the model in a notebook, and times them from Python."""

import json
from dataclasses import dataclass
from typing import Any

from tests.browser.harness import Notebook

# Takes the place of the lesson's `pyfetch`, so that the lesson's own code makes each request.
_RECORDER = """
import time, urllib.parse, looplab

async def pyfetch(url, headers, body, **options):
    body = json.dumps({"max_tokens": 80, **json.loads(body)})
    started = time.perf_counter()
    response = await looplab.pyfetch(url, headers=headers | extra, body=body, **options)
    seconds, reply = time.perf_counter() - started, await response.json()
    sent.append({
        "seconds": seconds,
        "runtime_seconds": float(response.headers["server-timing"].partition("=")[2]) / 1000,
        "prompt": urllib.parse.unquote(response.headers["x-chat-template-text"]),
        "tokens": reply["usage"]["prompt_tokens"],
        "cached": reply["usage"]["prompt_tokens_details"]["cached_tokens"],
        "written": reply["usage"]["completion_tokens"],
        "message": reply["choices"][0]["message"],
    })
    return response
"""


@dataclass(frozen=True)
class Turn:
    seconds: float
    runtime_seconds: float  # inside ONNX Runtime
    prompt: str
    tokens: int
    cached: int
    written: int
    message: dict[str, Any]


def turns_of(notebook: Notebook, statement: str, grammar: bool = True) -> list[Turn]:
    """The requests that a statement makes. The lesson's code raises on a reply that is cut off."""
    extra = {} if grammar else {"X-Grammar": "off"}
    output = notebook.run(
        f"{_RECORDER}\nsent, extra = [], {extra}\n"
        f"try:\n    {statement}\nexcept RuntimeError:\n    pass\nprint(json.dumps(sent))"
    )
    if output.error:
        raise SystemExit(output.error)
    return [Turn(**turn) for turn in json.loads(output.printed.splitlines()[-1])]
