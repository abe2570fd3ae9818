"""Questions for the person at the keyboard.

Each kind of request, and its answer:

- {"kind": "ask", "prompt", "suggestions"}: text
- {"kind": "approve", "question", "details"}: True or False
- {"kind": "model", "messages", "tools", "suggestions": [{"label", "reply"}]}:
  text, or a reply {"text", "calls": [{"name", "arguments"}]}
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from looplab import hosts, tracing
from looplab.hosts.prompt_text import readable
from looplab.runtime import cell

Script = Callable[[dict[str, Any]], Any]

_script: ContextVar[Script | None] = ContextVar("looplab_answers", default=None)


async def ask(prompt: str = "Your message", suggestions: Iterable[str] = ()) -> str:
    """Show a box under the cell, and return what is typed into it. Needs `await`."""
    offered = [suggestions] if isinstance(suggestions, str) else [str(s) for s in suggestions]
    answer = str(await answer_to({"kind": "ask", "prompt": str(prompt), "suggestions": offered}))
    tracing.trace("user", answer)
    return answer


async def approve(question: str, details: object = None) -> bool:
    """Ask for permission, showing `details` (text, a dict or a list) in full. Needs `await`."""
    shown = details if details is None or isinstance(details, str) else readable(details)
    request = {"kind": "approve", "question": str(question), "details": shown}
    allowed = await answer_to(request) is True
    tracing.trace("approval", f"You {'allowed' if allowed else 'refused'}: {question}", details)
    return allowed


async def answer_to(request: dict[str, Any]) -> Any:
    """The answer to one request: from the person, or from the script given to `answering`."""
    with cell.current().waiting():
        answer = (_script.get() or hosts.current().prompt)(request)
        return await answer if inspect.isawaitable(answer) else answer


@contextmanager
def answering(script: Script) -> Iterator[None]:
    """Have `script(request)` answer every question in this block and in tasks started from it."""
    token = _script.set(script)
    try:
        yield
    finally:
        _script.reset(token)
