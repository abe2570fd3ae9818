"""What a Looplab notebook imports. Each name is loaded when it is first used."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from looplab import exports

if TYPE_CHECKING:
    from looplab.client.faults import faults as faults
    from looplab.client.fetching import pyfetch as pyfetch
    from looplab.client.role_play import be_the_model as be_the_model
    from looplab.exercises import check as check
    from looplab.exercises import needs as needs
    from looplab.providers.settings import connect as connect
    from looplab.runtime.cell import limit_calls as limit_calls
    from looplab.runtime.databases import open_db as open_db
    from looplab.runtime.prompts import approve as approve
    from looplab.runtime.prompts import ask as ask
    from looplab.tracing import span as span
    from looplab.tracing import trace as trace

    LLM_BASE_URL: str
    LLM_API_KEY: str
    LLM_MODEL: str

__all__ = exports.NAMES


def __getattr__(name: str) -> Any:
    if name in exports.FUNCTIONS:
        return getattr(import_module(f"looplab.{exports.FUNCTIONS[name]}"), name)
    if name in __all__:
        return import_module("looplab.providers.settings").exported_value(name)
    raise AttributeError(f"module 'looplab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


# In the browser the kernel's start-up file installs the hooks instead.
if "IPython" in sys.modules and sys.platform != "emscripten":
    import_module("looplab.notebook.desktop").install()
