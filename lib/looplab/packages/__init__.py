"""Packages from PyPI in a notebook: the `openai` client over `pyfetch`, and `%pip`.

Most of it is fetched only when a cell needs it: see ON_FIRST_USE in bundles/sources.py.
"""

from functools import cache

from looplab.packages.import_hooks import patch_on_import

_PATCHES = {
    "httpx2": "looplab.packages.httpx_transport",
    "openai": "looplab.packages.openai_defaults",
    "pydantic_ai": "looplab.packages.pydantic_ai_defaults",
}


@cache
def connect_sdks() -> None:
    """From now on, `OpenAI()` in a cell talks to the chosen model through `pyfetch`."""
    patch_on_import(_PATCHES)
