"""Offers the notebook's agent as one file that runs on plain Python."""

from looplab import hosts, providers
from looplab.hosts.notes import note
from looplab.take_home.assembly import CannotAssemble, assemble

__all__ = ["download_agent"]

MIME_TYPE = "application/vnd.looplab.agent-file+json"


def download_agent() -> None:
    """Show buttons that download `agent.py`, made from the cells as they are now."""
    surroundings = hosts.current()
    try:
        source, left_out = assemble(surroundings.notebook_cells())
        if providers.explain_typed_key(source) or providers.redact(source) != source:
            raise CannotAssemble(
                "One of its cells seems to hold an API key. Take the key out: at home, the file "
                "reads it from the environment variable `LLM_API_KEY`."
            )
    except CannotAssemble as problem:
        note("agent.py cannot be made yet", str(problem), "bad")
        return
    if left_out:
        lines = ", ".join(f"`{line}`" for line in left_out)
        note("Left out of agent.py", f"Only a notebook can `await` outside a function: {lines}.")
    text = "agent.py is ready. In the course's live notebook, the download buttons are here."
    surroundings.show({MIME_TYPE: {"version": 1, "source": source}, "text/plain": text})
