"""Copied into agent.py, as its last part. Standard library only."""

import asyncio
import inspect
import io
import sys
from collections.abc import Callable
from typing import Any

from looplab.take_home.embedded.looplab_shim import LLM_BASE_URL, LLM_MODEL, _show


def main(respond: Callable[[list[Any], str], Any], instructions: str) -> None:
    if not LLM_BASE_URL.startswith(("http://", "https://")):
        sys.exit("LLM_BASE_URL must start with https:// or http://, as in https://example.com/v1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal can show every character.
    simulated = " (a rule-based simulator)" if LLM_MODEL == "practice" else ""
    _show(f"Talking to {LLM_MODEL}{simulated} at {LLM_BASE_URL}. Type quit to leave.")
    messages = [{"role": "system", "content": instructions}]
    loop = asyncio.new_event_loop()
    while (text := _next_message()) is not None:
        before = list(messages)
        try:
            answer = respond(messages, text)
            if inspect.isawaitable(answer):
                answer = loop.run_until_complete(answer)
            if answer is not None:  # Some agents print their answer themselves.
                _show(f"agent> {answer}")
        except (Exception, KeyboardInterrupt) as error:
            messages[:] = before  # Half a turn may hold a tool call that has no result.
            _show(f"That did not finish. {type(error).__name__}: {error}")
    loop.close()


def _next_message() -> str | None:
    """What the user types next, or None when they leave."""
    try:
        while not (text := input("\nyou> ").strip()):
            pass
    except (EOFError, KeyboardInterrupt):
        return None
    return None if text.lower() in ("quit", "exit") else text
