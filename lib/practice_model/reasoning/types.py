"""What the simulator is shown and what it decides, free of any wire format."""

from dataclasses import dataclass
from typing import Any, Literal

Json = dict[str, Any]
Role = Literal["system", "user", "assistant", "tool"]
ToolChoice = Literal["auto", "none", "required"]


@dataclass(frozen=True)
class Call:
    """A request to run a tool. `broken` marks echoed arguments that were not a JSON object."""

    name: str
    arguments: Json
    id: str = ""
    broken: bool = False


@dataclass(frozen=True)
class Message:
    role: Role
    text: str
    calls: tuple[Call, ...] = ()
    call_id: str = ""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    strict: bool = False


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    tool_choice: ToolChoice = "auto"
    forced_tool: str | None = None
    parallel: bool = True
    json_mode: bool = False
    schema: Json | None = None
    strict: bool = False
    temperature: float = 0.0
    seed: int = 0


@dataclass(frozen=True)
class Decision:
    """Text or tool calls, with one line on why, for the trace to show.

    `declined` says why a request was not carried out, and `suggestion` is a wording that would
    be. `unfollowed` holds the instructions that had no effect on the reply.
    """

    text: str | None
    calls: tuple[Call, ...]
    reason: str
    declined: str = ""
    suggestion: str = ""
    unfollowed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """Something to say and why. `gist` is its shortest form, and `declined` is as in Decision."""

    text: str
    reason: str
    gist: str = ""
    declined: str = ""
