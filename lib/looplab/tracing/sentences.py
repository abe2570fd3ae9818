"""What the trace says about a request and its reply."""

from typing import Any

from looplab.http.json_values import as_list
from looplab.tracing.replies import Reply
from looplab.tracing.text import counted


def about_request(body: Any, messages: list[Any] | None, dropped: int, again: bool) -> str:
    if not isinstance(body, dict):
        return "Your program sends a request whose body is not a JSON object"
    if messages is None:
        return "Your program sends a request with no list of messages"
    if again:
        return "Your program sends the same messages again"
    tools = len(as_list(body.get("tools")))
    text = f"Your program sends the model {counted(len(messages), 'message')}"
    if tools:
        text += f" and describes {counted(tools, 'tool')}"
    if dropped:
        text += f", leaving out {dropped:,} that it sent last time"
    return text


def about_reply(status: int, reply: Reply, body: str, by: str) -> tuple[str, str, bool]:
    """The sentence, what it quotes, and whether the call failed."""
    if status >= 400 or (reply.error and not reply.items):
        cause = "an error" if status < 400 else f"error {status}"
        return f"The server answers with {cause}", reply.error or body, True
    if not reply.items:
        return "The server's answer holds no message from a model", body, True
    said = reply.message
    who = "You, playing the model," if by == "human" else "The model"
    ending = "" if by == "human" else "s"
    if said.calls:
        tools = "a tool" if len(said.calls) == 1 else f"{len(said.calls)} tools"
        text = f"{who} ask{ending} your program to run {tools}"
        quoted = ", ".join(call.written() for call in said.calls)
    else:
        text = f"{who} answer{ending} {'in words' if said.text else 'with an empty message'}"
        quoted = said.text
    if reply.error:
        return f"{text}, then the server reports an error", reply.error, True
    return text + (", cut off by the token limit" if reply.cut_off else ""), quoted, False
