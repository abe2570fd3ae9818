"""Lets the page call a few functions between cells, over a Jupyter comm, with JSON both ways."""

import json
from importlib import import_module
from typing import Any

# Each with its module, which is imported on first use so that start-up does not pay.
_CALLS = {
    "agent_offer": "take_home.downloads",
    "project_zip": "take_home.downloads",
    "passed_code": "exercises.own_code",
    "swap": "exercises.own_versions",
    "suspects": "exercises.own_versions",
}


def listen(shell: Any) -> None:
    shell.kernel.comm_manager.register_target("looplab", _answer)


def _answer(comm: Any, message: dict[str, Any]) -> None:
    name, arguments = json.loads(message["content"]["data"]["json"])
    try:
        function = getattr(import_module(f"looplab.{_CALLS[name]}"), name)
        reply = {"value": function(**arguments)}
    except Exception as error:
        reply = {"error": f"{type(error).__name__}: {error}"}
    comm.send({"json": json.dumps(reply)})
