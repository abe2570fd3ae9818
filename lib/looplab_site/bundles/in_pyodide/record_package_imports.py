"""Run in Pyodide by the build: uses the packages in /exchange, and compiles what they import.

The bytecode goes to /exchange/bytecode/DISTRIBUTION, by its path in the browser. That of the
standard library goes with the first package to need it.
"""

import asyncio
import importlib
import importlib.util
import marshal
import py_compile
import site
import sys
from functools import partialmethod
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

UNPACKED = "/exchange/site-packages"
SITE_PACKAGES = site.getsitepackages()[0]
HEADER_BYTES = 16
QUESTION: Any = [{"role": "user", "content": "Hello"}]
REPLY = {
    "id": "1",
    "object": "chat.completion",
    "created": 1,
    "model": "any",
    "choices": [
        {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Hi"}}
    ],
}


def client() -> Any:
    import httpx2
    import openai

    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=REPLY))
    http = httpx2.AsyncClient(transport=transport)
    return openai.AsyncOpenAI(api_key="none", base_url="https://none.invalid", http_client=http)


async def use_pydantic() -> None:
    import pydantic

    pydantic.create_model("Order", number=(int, pydantic.Field(gt=0))).model_json_schema()
    function: Any = pydantic.validate_call(use_pydantic)
    pydantic.TypeAdapter(function).json_schema()


async def use_openai() -> None:
    await client().chat.completions.create(model="any", messages=QUESTION)


async def use_pydantic_ai() -> None:
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    def double(number: int) -> int:
        """Doubles a number."""
        return 2 * number

    model = OpenAIChatModel("any", provider=OpenAIProvider(openai_client=client()))
    await Agent(model, tools=[double]).run("Hello")


def compile_and_load(loader: SourceFileLoader, distribution: str, module: str) -> Any:
    """Takes the place of the import system's `get_code`, so that no module is compiled twice."""
    shipped = loader.path.replace(UNPACKED, SITE_PACKAGES)
    bytecode = Path(f"/exchange/bytecode/{distribution}{importlib.util.cache_from_source(shipped)}")
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(loader.path, str(bytecode), shipped, doraise=True, invalidation_mode=mode)
    return marshal.loads(bytecode.read_bytes()[HEADER_BYTES:])


async def record() -> None:
    uses = {"pydantic": use_pydantic, "openai": use_openai, "pydantic-ai-slim": use_pydantic_ai}
    for distribution, use in uses.items():
        SourceFileLoader.get_code = partialmethod(compile_and_load, distribution)  # type: ignore[assignment, method-assign]
        await use()


sys.dont_write_bytecode = True
importlib.import_module("looplab_boot").start()
sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
sys.path.append(UNPACKED)
# The runner waits for the value of the last line.
asyncio.ensure_future(record())
