"""The host of a kernel that has a Looplab page to talk to. Nothing here needs a browser."""

import os
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from looplab.errors import NotYet
from looplab.hosts import prompt_text
from looplab.hosts.notes import note
from looplab.notebook import tab_model
from looplab.notebook.link import Message, PageLink, new_id
from looplab.notebook.mirror import FileMirror
from looplab.notebook.outputs import ShellOutputs
from looplab.notebook.timers import time_limit
from looplab.providers import settings
from looplab.providers.endpoint import PRACTICE, Endpoint

PROMPT_MIME = "application/vnd.looplab.prompt+json"

_PAGE_TIMEOUT = 30.0


class NoInput(NotYet):
    title = "input() cannot work here"


class PageHost(ShellOutputs):
    copies_databases = True

    def __init__(self, shell: Any, link: PageLink, files: FileMirror) -> None:
        super().__init__(shell)
        self._link = link
        self._files = files
        self._cells: list[str] = []
        self._choice: int | None = None
        self._from_page = PRACTICE

    async def start_cell(self) -> None:
        """Fetch the model settings and stored files, so that the cell can be synchronous."""
        state = await self._ask_page("start", first=self._choice is None)
        if state is None:
            return
        self._cells = state["cells"]
        # An unchanged choice must not undo `connect`.
        if state["choice"] != self._choice:
            self._choice, chosen = state["choice"], state["endpoint"]
            self._from_page = Endpoint(**chosen) if chosen else PRACTICE
            settings.choose(self._from_page)
        # Two lessons may have an exercise of one name, and this one's check is meant.
        os.environ["LOOPLAB_LESSON"] = state["lesson"]
        self._files.apply_changes(state)

    async def end_cell(self) -> None:
        """Wait until the cell's files are stored, and say so if they could not be."""
        self._files.flush()
        endpoint = settings.current()
        connected = None if endpoint == self._from_page else endpoint.model
        self._files.report(await self._ask_page("end", connected=connected) or {})

    async def prompt(self, request: Message) -> Any:
        card = {"version": 1, "id": new_id(), "request": request, "state": "waiting"}
        text = prompt_text.describe(request)
        output = self.show({PROMPT_MIME: card, "text/plain": text})
        ending: Message = {"state": "stopped"}
        try:
            answer = await self._link.request("question", str(card["id"]))
            ending = {"state": "answered", "answer": answer}
            text += f"\n> {prompt_text.describe_answer(answer)}"
            return answer
        finally:
            self._link.post("question-closed", id=card["id"])
            self.update(output, {PROMPT_MIME: card | ending, "text/plain": text})

    def tab_model(self, job: Message, silence: float) -> AsyncGenerator[Any, None]:
        return tab_model.events(self._link, job, silence)

    def guard_input(self, read: Callable[[str], Any]) -> Callable[..., str]:
        """Without a service worker, the kernel's own `input` returns None at once, in silence."""

        def checked_input(prompt: object = "") -> str:
            self._link.post("input", open=True)  # Python is blocked meanwhile, but not stuck
            typed = None
            with suppress(Exception):  # a failure is a JavaScript error of no use to a learner
                typed = read(str(prompt))
            self._link.post("input", open=False)
            if not isinstance(typed, str):
                raise NoInput(
                    "It needs a service worker, which this browser or address does not allow. "
                    'Use `from looplab import ask` and `answer = await ask("Your question")` '
                    "instead: that works everywhere."
                )
            return typed

        return checked_input

    def load_database(self, name: str) -> Path:
        return self._files.database(name)

    def notebook_cells(self) -> list[str]:
        return self._cells

    async def _ask_page(self, kind: str, **fields: Any) -> Any:
        try:
            async with time_limit(_PAGE_TIMEOUT):
                return await self._link.request(kind, **fields)
        except TimeoutError:
            note(
                "The page is not answering Python",
                "Your choice of model and your files may be out of date. Reload the page.",
                "bad",
            )
            return None
