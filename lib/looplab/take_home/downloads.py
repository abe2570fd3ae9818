"""The data behind the download buttons. The page's cards/agent-file.ts describes each field."""

import base64
from typing import Any

from looplab import hosts
from looplab.take_home.agent_file import agent_for, calls_in, source_of
from looplab.take_home.assembly import CannotAssemble, refuse_keys
from looplab.take_home.project import FOLDER, Project

_MOST_NAMED = 20


def agent_offer(call: str = "") -> dict[str, Any]:
    """agent.py for the agent that `call` asks, or else the likeliest. Or the `problem`."""
    sources = hosts.current().notebook_cells()
    offer: dict[str, Any] = {"version": 1, "agents": []}
    try:
        calls = calls_in(sources)
        offer |= {"agents": calls, "agent": call if call in calls else calls[0]}
        agent = agent_for(offer["agent"], sources)
        project = Project(agent, sources)
        source = source_of(agent, imports=project.dependencies.imports)
        refuse_keys(source)
    except CannotAssemble as problem:
        return offer | {"problem": str(problem)}
    return offer | {
        "source": source,
        "files": _shortened(list(project.dependencies.files)),
        "leftBehind": _shortened(list(project.dependencies.left_behind)),
        "unused": agent.unused,
        "leftOut": agent.left_out,
        "callsTab": "//tab.invalid/" in source,
        "hasCases": project.has_cases,
    }


def project_zip(call: str, practice_model: str, with_all_files: bool = False) -> dict[str, str]:
    """`practice_model` is the site's practice_model.pyz, in base64."""
    sources = hosts.current().notebook_cells()
    try:
        if call not in calls_in(sources):
            raise CannotAssemble(f"The cells have changed, and `{call}` is not in them any more.")
        project = Project(agent_for(call, sources), sources)
        data = project.zipped(base64.b64decode(practice_model), with_all_files)
    except CannotAssemble as problem:
        return {"problem": str(problem)}
    return {"name": f"{FOLDER}.zip", "base64": base64.b64encode(data).decode()}


def _shortened(names: list[str]) -> list[str]:
    more = len(names) - _MOST_NAMED
    return [*names[:_MOST_NAMED], f"and {more} more"] if more > 1 else names
