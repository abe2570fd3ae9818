"""What running a cell produced."""

from dataclasses import dataclass, field
from typing import Any

from looplab import exercises, tracing
from looplab.errors import NotYet
from looplab.hosts import Bundle, notes
from looplab_site.course import Cell, Place

from .calls import ModelCall

# Marks printed text among the outputs. Its value is "stdout" or "stderr".
STREAM = "stream"
# Marks the value of a cell's last expression.
RESULT = "result"


@dataclass
class CellRun:
    cell: Cell
    outputs: list[Bundle] = field(default_factory=list)
    value: Any = None
    error: BaseException | None = None
    # The lines of lesson code that the error passed through, outermost first.
    error_places: list[Place] = field(default_factory=list)
    calls: list[ModelCall] = field(default_factory=list)
    # Each question put to the learner, with its answer.
    prompts: list[tuple[dict[str, Any], Any]] = field(default_factory=list)

    @property
    def text(self) -> str:
        """What was printed, then the last expression's value."""
        shown = (o for o in self.outputs if o.get(STREAM) == "stdout" or RESULT in o)
        return "".join(output["text/plain"] for output in shown)

    @property
    def checks(self) -> list[dict[str, Any]]:
        return self._shown(exercises.MIME_TYPE)

    @property
    def passed(self) -> bool:
        """Whether its last check passed."""
        return bool(self.checks) and self.checks[-1]["status"] == "passed"

    @property
    def notes(self) -> list[dict[str, Any]]:
        return self._shown(notes.MIME)

    @property
    def trace(self) -> dict[str, Any] | None:
        return next(iter(self._shown(tracing.MIME_TYPE)), None)

    @property
    def not_yet(self) -> bool:
        """Whether the cell ended early because it needs an exercise that is not solved."""
        return any(note["title"] == NotYet.title for note in self.notes)

    @property
    def requests(self) -> list[Any]:
        return [call.request for call in self.calls]

    @property
    def responses(self) -> list[Any]:
        return [call.response for call in self.calls]

    @property
    def suggestions(self) -> list[str]:
        """Everything that `ask` offered, once each."""
        asked = (request for request, _ in self.prompts if request["kind"] == "ask")
        return list(dict.fromkeys(text for request in asked for text in request["suggestions"]))

    @property
    def error_text(self) -> str:
        return f"{type(self.error).__name__}: {self.error}".removesuffix(": ") if self.error else ""

    @property
    def place_in_cell(self) -> Place:
        return self.error_places[0] if self.error_places else self.cell.place

    def _shown(self, mime: str) -> list[dict[str, Any]]:
        return [output[mime] for output in self.outputs if mime in output]
