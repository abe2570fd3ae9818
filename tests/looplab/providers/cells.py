"""Runs code as a notebook would, against a given endpoint."""

import ast
import asyncio
import inspect
from dataclasses import dataclass

from looplab import hosts
from looplab.hosts import notes
from looplab.hosts.headless import HeadlessHost
from looplab.providers import settings
from looplab.providers.endpoint import Endpoint
from looplab.runtime import cell

CALL = """
import json
from looplab import LLM_API_KEY, LLM_BASE_URL, LLM_MODEL, pyfetch

async def post(url=f"{LLM_BASE_URL}/chat/completions", timeout=30, **options):
    request = {"model": LLM_MODEL, "messages": [{"role": "user", "content": "Hi"}], **options}
    headers = {"Authorization": f"Bearer {LLM_API_KEY}", "Content-Type": "application/json"}
    return await pyfetch(
        url, method="POST", headers=headers, body=json.dumps(request), timeout=timeout
    )
"""


@dataclass
class Run:
    names: dict
    outputs: list
    error: Exception | None

    @property
    def notes(self):
        return [output[notes.MIME] for output in self.outputs if notes.MIME in output]


def endpoint_of(provider, **changes):
    fields = {name: getattr(provider, name) for name in ("base_url", "model", "preset", "key")}
    return Endpoint(**fields | changes)


def run_cells(endpoint, *sources):
    """Stops at the first cell that raises."""
    screen, names = HeadlessHost(), {}

    async def run_all():
        for source in sources:
            code = compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            with cell.running(source, "<cell>", names):
                if inspect.isawaitable(result := eval(code, names)):
                    await result

    with hosts.using(screen), settings.using(endpoint):
        try:
            asyncio.run(run_all())
        except Exception as error:
            return Run(names, screen.outputs, error)
    return Run(names, screen.outputs, None)
