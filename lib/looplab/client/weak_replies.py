"""Tells when a cell's error follows from a real model's reply that no program could use."""

from json import JSONDecodeError

from looplab.client.model_calls import ModelCall
from looplab.hosts.notes import Note
from looplab.http import Request
from looplab.http.json_values import as_dict, as_list, parse
from looplab.tracing.messages import ToolCall, read_message
from looplab.tracing.replies import read_reply

TITLE = "The model's reply could not be used"
_ADVICE = (
    "Models do that at times, and small ones often. Reword the request, or press the model's name "
    "at the top and choose another. Then run this cell again."
)

# What is wrong with a reply, and the errors that code meets when it takes that reply on trust.
Flaw = tuple[str, tuple[type[Exception], ...]]


def explanation(request: Request, body: bytes, error: BaseException) -> Note | None:
    """None for any other error, so that a mistake in the learner's code keeps its traceback."""
    for words, errors in _flaws(ModelCall.of(request), body):
        # The lessons and the frameworks raise RuntimeError when they notice a flaw themselves.
        if isinstance(error, (RuntimeError, *errors)):
            return Note(TITLE, f"{words} {_ADVICE}")
    return None


def _flaws(asked: ModelCall, body: bytes) -> list[Flaw]:
    reply = read_reply(body.decode(errors="replace"))
    if reply.error or not (reply.items or reply.tokens_out is not None or reply.pieces):
        return []
    parts = [read_message(item) for item in reply.items]
    text = "".join(part.text for part in parts)
    calls = [call for part in parts for call in part.calls]
    choice = asked.body.get("tool_choice")
    must_call = as_dict(choice).get("type", choice) in ("required", "any", "function", "tool")
    wants_json = as_dict(asked.body.get("response_format")).get("type", "text") != "text"
    flaws: list[Flaw] = []
    if reply.cut_off:
        flaws.append(("It was cut off at the length limit.", (JSONDecodeError,)))
    if not calls and must_call:
        flaws.append(("It has no tool call, though one was required.", (LookupError, TypeError)))
    if not calls and not text:
        flaws.append(("It is empty.", (JSONDecodeError,)))
    if not calls and wants_json and parse(text) is None:
        flaws.append(("It is not JSON, though JSON was required.", (JSONDecodeError,)))
    return flaws + [flaw for call in calls if (flaw := _flaw_of_call(asked, call))]


def _flaw_of_call(asked: ModelCall, call: ToolCall) -> Flaw | None:
    schema = {tool["name"]: tool["parameters"] for tool in asked.tools()}.get(call.name)
    if schema is None:
        return f"It asks for `{call.name}`, which is not a tool that was offered.", (KeyError,)
    arguments = parse(call.arguments or "{}")
    if not isinstance(arguments, dict):
        errors = (JSONDecodeError, TypeError)
        return f"Its arguments for `{call.name}` are not a JSON object.", errors
    missing = [name for name in as_list(schema.get("required")) if name not in arguments]
    if missing or arguments.keys() - as_dict(schema.get("properties", arguments)).keys():
        return f"Its arguments for `{call.name}` are not the ones in the schema.", (TypeError,)
    before = [(old.name, parse(old.arguments)) for turn in asked.history() for old in turn.calls]
    if before[-2:] == [(call.name, arguments)] * 2:
        return f"It makes the same call to `{call.name}` again and again.", ()
    return None
