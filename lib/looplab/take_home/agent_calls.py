"""Finds the agents in a notebook that has no `respond`: each way in which it asks a question."""

import ast
import copy
import re
from collections.abc import Collection, Iterator

from looplab.statements import Statement
from looplab.take_home.cells import Cells

RESPOND = "await respond(messages, text)"

_QUESTION_NAMES = ("question", "text", "prompt", "message", "task", "query")
_NEW_MESSAGE = "{'role': 'user', 'content': text}"
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def agents_in(cells: Cells) -> list[str]:
    """Calls that answer `text`, such as `await agent(text, TOOLS)`. The likeliest is first."""
    functions = {
        one.node.name: one.node for one in cells.statements if isinstance(one.node, _Function)
    }
    own = [RESPOND] if functions.pop("respond", None) else []
    asking = {name: node for name, node in functions.items() if cells.asks_a_model(name)}
    texts = {
        name
        for one in cells.statements
        if isinstance(one.node, ast.Assign) and _is_text(one.node.value, ())
        for name in one.binds
    }
    found: list[str] = []
    # A lesson ends with a cell to chat in, which is seldom the agent that it has built.
    for statement in sorted(cells.statements, key=lambda one: not _in_chat_cell(one, cells)):
        found += _uses_in(statement, asking, texts)
    latest_first = list(dict.fromkeys(reversed(found)))
    whole = [call for call in latest_first if _NEW_MESSAGE not in call] or latest_first
    # One with no tools comes late, and so does one that is itself another's tool.
    tools = set(re.findall(r"\w+", " ".join(re.findall(r"\[.*?\]", " ".join(whole)))))
    return own + sorted(whole, key=lambda call: "[]" in call or _called_in(call) in tools)


def _called_in(call: str) -> str:
    return call.removeprefix("await ").partition("(")[0]


def _in_chat_cell(statement: Statement, cells: Cells) -> bool:
    return "suggestions=" in cells.source_of[statement]


def _uses_in(
    statement: Statement, asking: dict[str, _Function], texts: Collection[str]
) -> Iterator[str]:
    if statement.is_block:
        nodes: list[ast.AST] = [ast.Name(name) for name in statement.binds]
    else:
        nodes = list(ast.walk(statement.node))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name)) if name in asking:
                call = _with_text(copy.deepcopy(node), asking[name], texts)
            case ast.Name(name) if name in asking and node not in called:
                call = _bare_call(asking[name])
            case _:
                continue
        if call:
            yield "await " * isinstance(asking[name], ast.AsyncFunctionDef) + ast.unparse(call)


def _with_text(call: ast.Call, function: _Function, texts: Collection[str]) -> ast.Call | None:
    """The call with what was typed in place of its question, and the chat's own messages."""
    names = [each.arg for each in function.args.args]
    given = dict(zip(names, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
    questions = [name for name in names if name in _QUESTION_NAMES and name in given]
    questions += [name for name in names[:2] if _is_text(given.get(name), texts)]
    swaps: dict[str, ast.expr] = {"messages": ast.Name("messages"), "seed": ast.Constant(0)}
    if questions:
        swaps[questions[0]] = ast.Name("text")
    elif names and names[0] in ("messages", "items") and _loops(function):
        swaps[names[0]] = ast.parse(f"[*messages, {_NEW_MESSAGE}]", mode="eval").body
    else:
        return None
    for index, name in enumerate(names[: len(call.args)]):
        call.args[index] = swaps.get(name, call.args[index])
    for keyword in call.keywords:
        keyword.value = swaps.get(keyword.arg or "", keyword.value)
    return call


def _loops(function: _Function) -> bool:
    return any(isinstance(node, ast.For | ast.While) for node in function.body)


def _is_text(node: ast.AST | None, texts: Collection[str]) -> bool:
    match node:
        case ast.JoinedStr() | ast.Constant(str()):
            return True
    return isinstance(node, ast.Name) and node.id in texts


def _bare_call(function: _Function) -> ast.Call | None:
    """A call to a function that needs only a question, and perhaps `messages` or a seed."""
    parameters = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    others = [each.arg for each in parameters if each.arg not in ("messages", "seed")]
    if len(others) != 1 or others[0] not in _QUESTION_NAMES:
        return None
    blank = ast.Call(ast.Name(function.name), [ast.Name("_") for _ in parameters], [])
    return _with_text(blank, function, ())
