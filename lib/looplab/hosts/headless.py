"""A host with no screen and no person, for running lessons in tests and at build time."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from looplab.errors import Stopped
from looplab.hosts.base import Bundle, Host, database_file


class HeadlessHost(Host):
    """Records `outputs`, and `prompts` as (request, answer) pairs.

    `answers` is a list, used in order, or a function of the request. Without it, each question
    gets its suggestions in turn, the model's part gets the first suggested reply, and nothing is
    approved. When the answers run out the run ends as if Stop had been pressed.
    """

    def __init__(
        self, answers: Iterable[Any] | Callable[[dict[str, Any]], Any] | None = None
    ) -> None:
        self.outputs: list[Bundle] = []
        self.prompts: list[tuple[dict[str, Any], Any]] = []
        self._times_asked: Counter[str] = Counter()
        if answers is None or callable(answers):
            self._answer = answers or self._suggested
        else:
            remaining = iter(answers)
            self._answer = lambda request: _next_or_stop(remaining)

    def show(self, bundle: Bundle) -> str:
        self.outputs.append(bundle)
        return str(len(self.outputs) - 1)

    def update(self, output_id: str, bundle: Bundle) -> None:
        self.outputs[int(output_id)] = bundle

    async def prompt(self, request: dict[str, Any]) -> Any:
        answer = self._answer(request)
        self.prompts.append((request, answer))
        return answer

    def load_database(self, name: str) -> Path:
        return database_file(Path(self._folder.name), name)

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="looplab-", ignore_cleanup_errors=True)

    def _suggested(self, request: dict[str, Any]) -> Any:
        if request["kind"] == "approve":
            return False
        if request["kind"] == "model":
            return request["suggestions"][0]["reply"]
        question = repr(request)
        self._times_asked[question] += 1
        return _next_or_stop(request["suggestions"][self._times_asked[question] - 1 :])


def _next_or_stop(answers: Iterable[Any]) -> Any:
    for answer in answers:
        return answer
    raise Stopped
