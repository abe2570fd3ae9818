"""Downloads the notebook's agent as a file or a project that runs on plain Python."""

from collections.abc import Callable

from looplab import hosts
from looplab.hosts.notes import note
from looplab.take_home.assembly import CannotAssemble, refuse_keys
from looplab.take_home.downloads import agent_offer
from looplab.take_home.script import script_for

__all__ = ["download_agent", "download_script"]

MIME_TYPE = "application/vnd.looplab.agent-file+json"


def download_agent() -> None:
    """Show buttons that download `agent.py` or a project, made from the cells as they are now."""
    offer = agent_offer()
    if "problem" in offer and len(offer["agents"]) < 2:
        note("agent.py cannot be made yet", offer["problem"], "bad")
        return
    if left_out := offer.pop("leftOut", None):
        lines = ", ".join(f"`{line}`" for line in left_out)
        note("Left out of agent.py", f"Only a notebook can `await` outside a function: {lines}.")
    text = "agent.py is ready. In the course's live notebook, the download buttons are here."
    hosts.current().show({MIME_TYPE: offer, "text/plain": offer.get("problem", text)})


def download_script(name: str, function: Callable[[], object]) -> None:
    """Show a button that downloads a program which calls `function`, with all that it uses."""
    host = hosts.current()
    try:
        source = script_for(name, function, host.notebook_cells())
        refuse_keys(source)
    except CannotAssemble as problem:
        note(f"{name} cannot be made yet", str(problem), "bad")
        return
    text = f"{name} is ready. In the course's live notebook, the download button is here."
    offer = {"version": 1, "source": source, "script": name}
    host.show({MIME_TYPE: offer, "text/plain": text})
