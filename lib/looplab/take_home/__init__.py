"""Offers the notebook's agent as one file that runs on plain Python."""

from collections.abc import Callable

from looplab import hosts, providers
from looplab.hosts.notes import note
from looplab.take_home.assembly import CannotAssemble, assemble
from looplab.take_home.script import script_for

__all__ = ["download_agent", "download_script"]

MIME_TYPE = "application/vnd.looplab.agent-file+json"


def download_agent() -> None:
    """Show buttons that download `agent.py`, made from the cells as they are now."""
    surroundings = hosts.current()
    try:
        source, left_out = assemble(surroundings.notebook_cells())
        _refuse_keys(source)
    except CannotAssemble as problem:
        note("agent.py cannot be made yet", str(problem), "bad")
        return
    if left_out:
        lines = ", ".join(f"`{line}`" for line in left_out)
        note("Left out of agent.py", f"Only a notebook can `await` outside a function: {lines}.")
    text = "agent.py is ready. In the course's live notebook, the download buttons are here."
    surroundings.show({MIME_TYPE: {"version": 1, "source": source}, "text/plain": text})


def download_script(name: str, function: Callable[[], object]) -> None:
    """Show a button that downloads a program which calls `function`, with all that it uses."""
    surroundings = hosts.current()
    try:
        source = script_for(name, function, surroundings.notebook_cells())
        _refuse_keys(source)
    except CannotAssemble as problem:
        note(f"{name} cannot be made yet", str(problem), "bad")
        return
    text = f"{name} is ready. In the course's live notebook, the download button is here."
    offer = {"version": 1, "source": source, "script": name}
    surroundings.show({MIME_TYPE: offer, "text/plain": text})


def _refuse_keys(source: str) -> None:
    if providers.explain_typed_key(source) or providers.redact(source) != source:
        raise CannotAssemble(
            "One of its cells seems to hold an API key. Take the key out: at home, the file "
            "reads it from the environment variable `LLM_API_KEY`."
        )
