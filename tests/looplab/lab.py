"""Runs source text as notebook cells, in CPython."""

import ast
import asyncio
import inspect
from textwrap import dedent

from looplab import hosts, tracing
from looplab.hosts import notes
from looplab.hosts.headless import HeadlessHost
from looplab.providers import settings
from looplab.providers.endpoint import PRACTICE
from looplab.runtime import cell

PRELUDE = """
import asyncio, json
from looplab import LLM_API_KEY, LLM_BASE_URL, LLM_MODEL
from looplab import approve, ask, be_the_model, connect, faults, limit_calls, open_db, pyfetch

HEADERS = {"Authorization": f"Bearer {LLM_API_KEY}", "Content-Type": "application/json"}
QUESTION = [{"role": "user", "content": "What is 2 + 3?"}]
NUMBERS = {
    "type": "object",
    "properties": {"a": {"type": "number"}, "b": {"type": "number"}},
    "required": ["a", "b"],
}
ADD = {"name": "add", "description": "Add two numbers.", "parameters": NUMBERS}
TOOLS = [{"type": "function", "function": ADD}]

async def post(route="chat/completions", **body):
    if route == "chat/completions":
        body.setdefault("messages", QUESTION)
    text = json.dumps({"model": LLM_MODEL, **body})
    return await pyfetch(f"{LLM_BASE_URL}/{route}", method="POST", headers=HEADERS, body=text)

async def reply(**body):
    return (await (await post(**body)).json())["choices"][0]
"""


class Lab:
    def __init__(self, surroundings=None):
        self.host = surroundings or HeadlessHost()
        self.names = {"__name__": "__main__"}
        self.endpoint = PRACTICE
        self.run(PRELUDE)

    def run(self, source):
        """Runs one cell, and returns the value of its last expression."""
        return asyncio.run(self.run_async(source))

    async def run_async(self, source):
        source = dedent(source)
        self.host.outputs.clear()
        self.names.pop("_", None)
        with hosts.using(self.host), settings.using(self.endpoint):
            try:
                with cell.running(source, "<cell>", self.names):
                    result = eval(_compile(source), self.names)
                    if inspect.iscoroutine(result):
                        await result
            finally:
                self.endpoint = settings.current()
        return self.names.get("_")

    def shown(self, mime):
        return [output[mime] for output in self.host.outputs if mime in output]

    @property
    def notes(self):
        return [f"{note['title']}: {note['text']}" for note in self.shown(notes.MIME)]

    @property
    def calls(self):
        (trace,) = self.shown(tracing.MIME_TYPE)
        return trace["calls"]


def _compile(source):
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    tree = compile(source, "<cell>", "exec", flags | ast.PyCF_ONLY_AST)
    if isinstance(last := tree.body[-1], ast.Expr):
        tree.body[-1] = ast.copy_location(
            ast.Assign([ast.Name("_", ast.Store())], last.value), last
        )
    return compile(ast.fix_missing_locations(tree), "<cell>", "exec", flags)
