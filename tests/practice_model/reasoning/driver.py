"""A small agent loop around `decide`, for tests and benchmarks."""

import json
from dataclasses import dataclass, field, replace

from practice_model.reasoning import decide
from practice_model.reasoning.types import Message, Prompt, Tool

MOST_ROUNDS = 10


@dataclass(frozen=True)
class Function:
    tool: Tool
    run: object


def tool(tool_name, description, run="ok", /, **properties):
    """A property is a schema, or "type: description". A name that ends in _ is optional."""
    schemas = {name.rstrip("_"): _schema(given) for name, given in properties.items()}
    required = [name for name in properties if not name.endswith("_")]
    parameters = {"type": "object", "properties": schemas, "required": required}
    answer = run if callable(run) else lambda **_: run
    return Function(Tool(tool_name, description, parameters), answer)


def _schema(given):
    if isinstance(given, dict):
        return given
    if isinstance(given, list):
        return {"type": "string", "enum": given}
    kind, _, description = given.partition(": ")
    schema = {"type": "array", "items": {"type": kind[:-2]}} if "[]" in kind else {"type": kind}
    return schema | ({"description": description} if description else {})


@dataclass
class Run:
    text: str = ""
    last: object = None  # The decision that ended the run.
    rounds: list = field(default_factory=list)
    reasons: list = field(default_factory=list)

    @property
    def declined(self):
        return self.last.declined

    @property
    def calls(self):
        return [call for calls in self.rounds for call in calls]


class Chat:
    def __init__(self, functions=(), system=None, **options):
        self.functions = {function.tool.name: function for function in functions}
        self.messages = [Message("system", system)] if system else []
        self.options = options

    def decide(self):
        tools = tuple(function.tool for function in self.functions.values())
        return decide(Prompt(tuple(self.messages), tools, **self.options))

    def hear(self, text):
        self.messages.append(Message("user", text))

    def say(self, text):
        self.hear(text)
        return self.finish()

    def finish(self):
        run = Run()
        for _ in range(MOST_ROUNDS):
            decision = self.decide()
            run.reasons.append(decision.reason)
            stamp = len(self.messages)
            calls = [replace(call, id=f"{stamp}-{at}") for at, call in enumerate(decision.calls)]
            self.messages.append(Message("assistant", decision.text or "", tuple(calls)))
            if not calls:
                run.text, run.last = decision.text, decision
                return run
            run.rounds.append([(call.name, call.arguments) for call in calls])
            for call in calls:
                result = self.functions[call.name].run(**call.arguments)
                text = result if isinstance(result, str) else json.dumps(result)
                self.messages.append(Message("tool", text, call_id=call.id))
        raise AssertionError(f"The model is still calling tools: {run.rounds}")


def ask(text, functions=(), system=None, **options):
    return Chat(functions, system, **options).say(text)
