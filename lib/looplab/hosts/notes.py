"""Plain-words notes under a cell. In `text`, backticks mark code."""

from typing import Literal, NamedTuple

from looplab.hosts import installed

MIME = "application/vnd.looplab.note+json"

Tone = Literal["info", "good", "warn", "bad"]
# A button on the note, which only a live notebook shows.
Action = Literal["run-above", "open-model"]


class Note(NamedTuple):
    title: str
    text: str
    tone: Tone = "warn"
    action: Action | None = None


def note(title: str, text: str, tone: Tone = "info", action: Action | None = None) -> None:
    data = {"version": 1, "title": title, "text": text, "tone": tone}
    if not action and "model settings" in text:
        action = "open-model"
    if action:
        data["action"] = action
    installed.current().show({MIME: data, "text/plain": f"{title}\n{text}".strip()})
