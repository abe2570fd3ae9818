"""Records one request that `pyfetch` sends, and what comes back."""

import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from looplab.http import Request
from looplab.http.json_values import as_dict
from looplab.tracing import active, requests, sentences, sources, tool_lines
from looplab.tracing.active import Position
from looplab.tracing.conversations import Conversation
from looplab.tracing.recording import Step, without_empty
from looplab.tracing.replies import Reply, ends_stream, read_reply
from looplab.tracing.request_steps import record_request
from looplab.tracing.snapshot import as_text, clean, clip, one_line

_CHARACTERS_PER_TOKEN = 4
_STREAM_REFRESH_SECONDS = 0.1
_MAX_PAGE = 5_000
_MODEL_PATHS = ("/chat/completions", "/responses")


class CallRecord:
    """Told about a request's progress. This one stands in when nothing is being recorded."""

    def respond(self, status: int, headers: Mapping[str, str]) -> None:
        """The status and headers have arrived."""

    def receive(self, chunk: bytes) -> None:
        """The body, or the next part of it, has arrived."""

    def finish(self) -> None:
        """The body is complete."""

    def fail(self, error: BaseException) -> None:
        """No complete response will come."""

    def explain(self, title: str, text: str) -> None:
        """Adds the cause of a failure, and what to do about it."""

    def abandon(self, interrupted: bool) -> None:
        """The recording is ending before the call has."""


def start_call(
    request: Request,
    *,
    answered_by: str = "network",
    changes: Sequence[str] = (),
    fault: str | None = None,
) -> CallRecord:
    """Call this from the task that makes the request, so that its line and list can be found."""
    tool_lines.stop()
    here = active.position()
    if here is None or not here.recording.has_room():
        return CallRecord()
    about = {"by": answered_by, "changes": [clean(each) for each in changes], "fault": fault}
    return _RecordedCall(here, request, without_empty(about))


class _RecordedCall(CallRecord):
    def __init__(self, here: Position, request: Request, about: dict[str, Any]) -> None:
        self._recording = recording = here.recording
        self._index = len(recording.calls)
        self._place = {"call": self._index, "span": here.span}
        self._frames = sources.running_now()
        self._chunks: list[bytes] = []
        self._reply_step: Step | None = None
        self._conversation: Conversation | None = None
        self._started = time.monotonic()
        self._refresh_at = self._started + _STREAM_REFRESH_SECONDS
        url = clip(clean(request.url), 2_000)
        self._call: dict[str, Any] = {
            "method": clean(request.method),
            "url": recording.store(url),
            **about,
        }
        text = clean((request.body or b"").decode("utf-8", "replace"))
        self._characters_sent = len(text)
        body = recording.bodies.parse(text)
        path = url.partition("?")[0].rstrip("/")
        to_model = path.endswith(_MODEL_PATHS) or "messages" in as_dict(body)
        to_model &= not path.endswith("/apply-template")  # it takes messages, and answers none
        secret = "$LLM_API_KEY" if to_model or path.endswith("/models") else "$TOKEN"
        self._call["headers"] = requests.store_headers(recording, request.headers, secret)
        if to_model:
            self._conversation = record_request(here, body, self._call, self._frames)
        else:
            detail = one_line(f"{request.method} {url}")
            sentence = "Your program makes a web request"
            recording.add("fetch", sentence, self._frames, detail=detail, **self._place)
        if text and "fields" not in self._call:
            self._call["body"] = requests.store_text(recording, text, self._call)
        recording.calls.append(self._call)
        recording.open_calls.append(self)
        recording.on_change()

    @property
    def _open(self) -> bool:
        return self in self._recording.open_calls

    def respond(self, status: int, headers: Mapping[str, str]) -> None:
        if not self._open:
            return
        shown = {name.lower(): value for name, value in headers.items()}
        reason = one_line(unquote(shown.pop("x-practice-reason", "")), 600)
        if template := clean(unquote(shown.pop("x-chat-template-text", ""))):
            self._call["template"] = requests.store_text(self._recording, template, self._call)
        stored = requests.store_headers(self._recording, shown)
        self._call.update(
            without_empty({"status": status, "response_headers": stored, "reason": reason})
        )

    def receive(self, chunk: bytes) -> None:
        if not self._open:
            return
        self._chunks.append(chunk)
        if ends_stream(b"".join(self._chunks[-8:])):
            self.finish()  # Many loops stop reading at the last event, and so never reach the end.
        elif self._conversation and time.monotonic() >= self._refresh_at:
            self._show_progress()

    def _show_progress(self) -> None:
        began = time.monotonic()
        reply = read_reply(self._body())
        if reply.pieces and reply.items:
            said = reply.message
            words = said.text or ", ".join(f"{c.name}({c.arguments}" for c in said.calls)
            self._set_step("The model's reply is arriving in pieces", words, failed=False)
        # This reads the stream from its start, so a long one is looked at less often.
        now = time.monotonic()
        self._refresh_at = now + max(_STREAM_REFRESH_SECONDS, 10 * (now - began))

    def finish(self) -> None:
        if not self._open:
            return
        body = self._close()
        status = self._call.get("status", 200)
        if self._conversation is None:
            self._set_step(f"The server answers with status {status}", body, failed=status >= 400)
            return
        reply = read_reply(body)
        text, quoted, failed = sentences.about_reply(status, reply, body, self._call["by"])
        self._conversation.failed = failed or reply.cut_off
        if not failed:
            self._conversation.reply, self._conversation.reply_id = reply.message, reply.id
            self._store_reply(reply)
        self._set_step(text, quoted, failed)
        tool_lines.start(active.awaiting_tools)

    def _store_reply(self, reply: Reply) -> None:
        call, said = self._call, reply.message
        call["reply"] = [requests.store_value(self._recording, item, call) for item in reply.items]
        call["tokens"] = [reply.tokens_in, reply.tokens_out]
        if reply.tokens_in is None or reply.tokens_out is None:
            written = len(said.text) + sum(len(c.name + c.arguments) for c in said.calls)
            sizes = (self._characters_sent, written)
            call["tokens"] = [-(-size // _CHARACTERS_PER_TOKEN) for size in sizes]
            call["estimated"] = True
        call.update(without_empty({"pieces": reply.pieces or None, "asks": bool(said.calls)}))

    def fail(self, error: BaseException) -> None:
        if not self._open:
            return
        self._close()
        if self._conversation:
            self._conversation.failed = True
        if isinstance(error, Exception):
            text = "The reply breaks off" if self._chunks else "No reply arrives"
            self._set_step(text, f"{type(error).__name__}: {as_text(error)}", failed=True)

    def explain(self, title: str, text: str) -> None:
        self._call["explanation"] = {"title": clean(title), "text": clean(text)}
        self._recording.on_change()

    def abandon(self, interrupted: bool) -> None:
        if self._chunks:
            self.finish()
            return
        self._close()
        if not interrupted:
            self._set_step("The cell ends before your program has read the reply", "", failed=True)

    def _body(self) -> str:
        return clean(b"".join(self._chunks).decode("utf-8", "replace"))

    def _close(self) -> str:
        self._recording.open_calls.remove(self)
        self._call["ms"] = round((time.monotonic() - self._started) * 1000)
        body = self._body()
        if self._conversation:
            self._conversation.busy = False
        if body:
            kept = body if self._conversation else clip(body, _MAX_PAGE)
            self._call["response"] = requests.store_text(self._recording, kept, self._call)
        return body

    def _set_step(self, text: str, quoted: str, failed: bool) -> None:
        """Adds the reply's step, or rewrites the one that showed a stream arriving."""
        if self._reply_step is None:
            kind = "reply" if self._conversation else "fetch"
            self._reply_step = self._recording.add(kind, text, self._frames, **self._place)
        self._reply_step.pop("detail", None)
        self._reply_step.update(
            without_empty({"text": text, "detail": one_line(quoted), "failed": failed})
        )
        self._recording.on_change()
