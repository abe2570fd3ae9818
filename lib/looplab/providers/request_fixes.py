"""The changes to a request's body that a preset can ask for by name.

Each edits the body in place and returns what it did, or None if there was nothing to do. They
repair what one provider wrote and another refuses; a learner's own mistake is left to be seen.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from looplab.http.json_values import Json, as_dict, dicts_in, parse

_MESSAGE_KEYS = {"role", "content", "tool_calls", "tool_call_id", "name"}
_CALL_KEYS = {"id", "type", "function"}
_BOUNDS = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems"),
}


def _replies(body: Json) -> list[Json]:
    return [m for m in dicts_in(body.get("messages")) if m.get("role") == "assistant"]


def _calls(body: Json) -> list[Json]:
    return [call for reply in _replies(body) for call in dicts_in(reply.get("tool_calls"))]


def _functions(body: Json) -> list[Json]:
    return dicts_in([call.get("function") for call in _calls(body)])


def _remove(holders: list[Json], unwanted: Callable[[str, Any], bool]) -> list[str]:
    found = [(h, name) for h in holders for name, value in h.items() if unwanted(name, value)]
    for holder, name in found:
        del holder[name]
    return [name for _, name in found]


def _left_out(names: list[str], what: str) -> str | None:
    listed = ", ".join(f"`{name}`" for name in dict.fromkeys(names))
    return f"Left out {listed} {what}" if names else None


def empty_lists(body: Json) -> str | None:
    names = _remove([body], lambda name, value: name == "tools" and value in (None, []))
    names += _remove(_replies(body), lambda name, value: name == "tool_calls" and not value)
    return _left_out(names, "where the list was empty")


def null_keys(body: Json) -> str | None:
    names = _remove(_replies(body), lambda name, value: value is None and name != "content")
    return _left_out(names, "where an earlier reply had null")


def foreign_keys(body: Json) -> str | None:
    names = _remove(_replies(body), lambda name, _: name not in _MESSAGE_KEYS)
    names += _remove(_calls(body), lambda name, _: name not in _CALL_KEYS)
    return _left_out(names, "from earlier replies")


def empty_replies(body: Json) -> str | None:
    empty = [r for r in _replies(body) if not r.get("content") and not r.get("tool_calls")]
    for reply in empty:
        body["messages"].remove(reply)
    return "Left out an empty assistant message" if empty else None


def argument_strings(body: Json) -> str | None:
    done = None
    for function in _functions(body):
        arguments = function.get("arguments")
        if isinstance(arguments, str) and arguments.strip() in ("", "null"):
            arguments = None
        if arguments is None or isinstance(arguments, dict):
            function["arguments"] = json.dumps(arguments or {})
            done = "Rewrote the `arguments` of an earlier call"
    return done


def _is_json_object(text: Any) -> bool:
    return isinstance(text, str) and isinstance(parse(text), dict)


def broken_arguments(body: Json) -> str | None:
    broken = [f for f in _functions(body) if not _is_json_object(f.get("arguments"))]
    for function in broken:
        function["arguments"] = "{}"
    return "Sent `{}` for the broken `arguments` of an earlier call" if broken else None


def _calls_and_results(body: Json) -> Iterator[tuple[Json, Json | None]]:
    """Pairs each call with its result. Results that share an id are taken in order."""
    waiting: list[Json] = []
    for message in dicts_in(body.get("messages")):
        if message.get("role") != "tool":
            yield from ((call, None) for call in waiting)
            waiting = dicts_in(message.get("tool_calls"))
            continue
        for position, call in enumerate(waiting):
            if (call.get("id") or "") == (message.get("tool_call_id") or ""):
                yield waiting.pop(position), message
                break
    yield from ((call, None) for call in waiting)


def _replace_ids(body: Json, pattern: str) -> bool:
    taken = {str(call.get("id")) for call in _calls(body)}
    fresh = (name for n in range(1, 100_000) if (name := f"call{n:05}") not in taken)
    changed = False
    for call, result in list(_calls_and_results(body)):
        if not re.fullmatch(pattern, str(call.get("id") or "")):
            call["id"], changed = next(fresh), True
            if result is not None:
                result["tool_call_id"] = call["id"]
    return changed


def missing_ids(body: Json) -> str | None:
    return "Gave an id to a call that had none" if _replace_ids(body, "(?s).+") else None


def nine_character_ids(body: Json) -> str | None:
    return "Renamed the ids of earlier calls" if _replace_ids(body, "[A-Za-z0-9]{9}") else None


def user_after_tool(body: Json) -> str | None:
    messages = body.get("messages")
    roles = [message.get("role") for message in dicts_in(messages)]
    if not isinstance(messages, list) or len(roles) != len(messages):
        return None
    gaps = [at for at in range(1, len(roles)) if roles[at - 1 : at + 1] == ["tool", "user"]]
    for at in reversed(gaps):
        messages.insert(at, {"role": "assistant", "content": "OK."})
    return 'Put the assistant message "OK." after a tool result' if gaps else None


def thought_signature(body: Json) -> str | None:
    done = None
    for reply in _replies(body):
        calls = dicts_in(reply.get("tool_calls"))
        if calls and not any(call.get("extra_content") for call in calls):
            placeholder = {"thought_signature": "skip_thought_signature_validator"}
            calls[0]["extra_content"] = {"google": placeholder}
            done = "Added a placeholder `thought_signature` to an earlier call"
    return done


def _instruct(body: Json, instruction: str) -> None:
    if isinstance(body.get("messages"), list):
        body["messages"].insert(0, {"role": "system", "content": instruction})


def _format(body: Json, kind: str) -> Json | None:
    found = as_dict(body.get("response_format"))
    return found if found.get("type") == kind else None


def json_mode_as_instruction(body: Json) -> str | None:
    if not _format(body, "json_object"):
        return None
    del body["response_format"]
    _instruct(body, "Reply with one JSON object and nothing else: no code fence, no comment.")
    return "Asked for JSON in a system message instead of `response_format`"


def json_mode_as_schema(body: Json) -> str | None:
    if not _format(body, "json_object"):
        return None
    any_object = {"name": "object", "schema": {"type": "object"}}
    body["response_format"] = {"type": "json_schema", "json_schema": any_object}
    return "Asked for JSON with a schema that any object fits"


def _schemas(schema: Any) -> Iterator[Json]:
    """A schema and those inside it. Never a `properties` map, whose names are the learner's."""
    if isinstance(schema, dict):
        yield schema
        inside = [schema.get("items"), *dicts_in(schema.get("anyOf"))]
        for group in dicts_in([schema.get("properties"), schema.get("$defs")]):
            inside += group.values()
        for inner in inside:
            yield from _schemas(inner)


def strict_schema(body: Json) -> str | None:
    wrapper = (_format(body, "json_schema") or {}).get("json_schema")
    if not isinstance(wrapper, dict):
        return None
    schemas = list(_schemas(wrapper.get("schema")))
    done = _left_out(_remove(schemas, lambda name, _: name in _BOUNDS), "from the schema")
    if wrapper.get("strict") is True:
        return done
    wrapper["strict"] = True
    for schema in schemas:
        if schema.get("type") == "object":
            schema.setdefault("additionalProperties", False)
    return f"{done} and made it strict" if done else "Made the schema strict"


def _name_of(tool: Any) -> Any:
    return as_dict(as_dict(tool).get("function")).get("name")


def choice_by_tools(body: Json) -> str | None:
    """Says what `tool_choice` says by offering fewer tools."""
    choice = body.get("tool_choice")
    if choice == "none" and "tools" in body:
        _remove([body], lambda name, _: name in ("tools", "tool_choice", "parallel_tool_calls"))
        return 'Offered no tools instead of `tool_choice="none"`'
    name = _name_of(choice)
    chosen = [tool for tool in dicts_in(body.get("tools")) if name and _name_of(tool) == name]
    if not chosen:
        return None
    body.update(tools=chosen, tool_choice="required")
    return f'Offered only `{name}`, with `tool_choice="required"`'


def unforced_tool(body: Json) -> str | None:
    name = _name_of(body.get("tool_choice"))
    if not name and body.get("tool_choice") != "required":
        return None
    del body["tool_choice"]
    _instruct(body, f"Reply by calling {f'the tool {name}' if name else 'one of the tools'}.")
    return "Asked for the call in a system message instead of `tool_choice`"


FIXES: dict[str, Callable[[Json], str | None]] = {
    fix.__name__: fix
    for fix in (
        *(empty_lists, null_keys, foreign_keys, argument_strings, broken_arguments),
        *(missing_ids, nine_character_ids, user_after_tool, thought_signature),
        *(empty_replies, json_mode_as_schema),
        *(json_mode_as_instruction, strict_schema, choice_by_tools, unforced_tool),
    )
}
