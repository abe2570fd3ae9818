"""Runs cells through the real `pyfetch` and recorder, against a model that obeys to the letter."""

import ast
import asyncio
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

from looplab import hosts
from looplab.client import routing
from looplab.hosts.headless import HeadlessHost
from looplab.http import Response
from looplab.runtime import cell
from looplab.tracing import MIME_TYPE

EARLIER_CELL = """
import asyncio, json
from looplab import LLM_BASE_URL, LLM_API_KEY, faults, open_db, pyfetch, span, trace

async def post(body, path="chat/completions"):
    headers = {"Authorization": f"Bearer {LLM_API_KEY}", "Content-Type": "application/json"}
    return await pyfetch(f"{LLM_BASE_URL}/{path}", method="POST", headers=headers, body=body)

async def chat(messages, **options):
    response = await post(json.dumps({"model": "m", "messages": messages, **options}))
    return (await response.json())["choices"][0]["message"]

def user(text):
    return {"role": "user", "content": text}

async def stock(about):
    return [{"tea": "sencha", "tins": 12}, {"tea": "assam", "tins": 0}]

async def helper(about):
    return await agent(f"Use stock for {about}")

async def agent(question, messages=None):
    messages = messages or [{"role": "system", "content": "Be brief."}]
    messages.append(user(question))
    tools = [{"type": "function", "function": {"name": "stock"}}]
    while True:
        reply = await chat(messages, tools=tools)
        messages.append(reply)
        if not reply.get("tool_calls"):
            return reply["content"]
        messages += await run_all(reply["tool_calls"])

async def run_all(calls):
    return [await run(call) for call in calls]

async def run(call):
    result = await globals()[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
    return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}
""".strip()

_numbers = itertools.count()


async def obedient(request):
    """Answers "Use a b for x" with a call of each tool named, and anything else in words."""
    messages = request.json()["messages"]
    last = messages[-1]
    message = {"role": "assistant", "content": f"Here is my answer to {last['content'][:40]}"}
    if last["role"] == "user" and last["content"].startswith("Use "):
        names, _, about = last["content"][4:].partition(" for ")
        calls = [
            {
                "id": f"call_{n}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps({"about": f"{about}{n or ''}"})},
            }
            for n, name in enumerate(names.split())
        ]
        message = {"role": "assistant", "content": None, "tool_calls": calls}
    usage = {"prompt_tokens": 10 * len(messages), "completion_tokens": 7}
    body = {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}
    return Response.of(200, body, {"X-Practice-Reason": "It%20was%20told%20to."})


def replying(*responses):
    """A model that gives these responses, or raises these errors, and then obeys."""
    waiting = list(responses)

    async def model(request):
        response = waiting.pop(0) if waiting else await obedient(request)
        if isinstance(response, BaseException):
            raise response
        return response

    return model


class Recorded:
    """The outcome of one cell. `model=None` leaves the requests to the practice model."""

    def __init__(self, source, model=obedient, surroundings=None, earlier="", **names):
        self.host = surroundings or HeadlessHost()
        self.names = {"__name__": "__main__", **names}
        self.error = None
        self.requests = []
        self._earlier = f"{EARLIER_CELL}\n{earlier}".strip()
        # In a thread of its own, because Playwright keeps an event loop running in this one.
        with ThreadPoolExecutor(1) as thread, hosts.using(self.host):
            thread.submit(asyncio.run, self._run(source.strip(), model)).result()
        shown = [output for output in self.host.outputs if MIME_TYPE in output]
        self.trace = shown[0][MIME_TYPE] if shown else None
        self.text = shown[0]["text/plain"] if shown else None

    async def _run(self, source, model):
        async def remembering(request):
            self.requests.append(request)
            return await model(request)

        with routing.intercept(obedient), hosts.using(HeadlessHost()):
            await self._run_cell(self._earlier)
        try:
            if model is None:
                await self._run_cell(source)
            else:
                with routing.intercept(remembering):
                    await self._run_cell(source)
        except BaseException as error:
            self.error = error

    async def _run_cell(self, source):
        filename = f"<recorded cell {next(_numbers)}>"
        code = compile(source, filename, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        with cell.running(source, filename, {}):
            if running := eval(code, self.names):
                await running

    @property
    def types(self):
        return [step["type"] for step in self.trace["steps"]]

    @property
    def lists(self):
        """The list that each call belongs to."""
        return [call.get("list") for call in self.trace["calls"]]

    @property
    def parents(self):
        return [each.get("parent") for each in self.trace["lists"]]

    def steps(self, type):
        return [step for step in self.trace["steps"] if step["type"] == type]

    def value(self, ref):
        return json.loads(self.trace["texts"][ref])

    def sent(self, index):
        """A call's messages, rebuilt as docs/contributors/trace.md describes."""
        call = self.trace["calls"][index]
        messages = (
            self.sent(call["base"])
            if "base" in call
            else [*map(self.value, call.get("earlier", []))]
        )
        for start, dropped, added in reversed(call["edits"]):
            messages[start : start + dropped] = map(self.value, added)
        return messages

    def lines(self, step):
        """The lines of code that a step points at, innermost first."""
        sources = [(self.trace["sources"][index], line) for index, line in step.get("at", [])]
        return [each["text"].split("\n")[line - each["first"]].strip() for each, line in sources]
