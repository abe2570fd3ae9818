"""Gives `OpenAI()` and `AsyncOpenAI()` the chosen model, unless they are told of another."""

import functools
import os
from typing import Any

import openai

from looplab import hosts
from looplab.hosts.headless import HeadlessHost
from looplab.packages import chosen_model
from looplab.providers import STAND_IN, settings
from looplab.tracing import sources

_OTHER_ACCOUNT = ("admin_api_key", "workload_identity", "provider", "data_residency")
_VARIABLES = ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_ADMIN_KEY")


def patch() -> None:
    for client in (openai.OpenAI, openai.AsyncOpenAI):
        _add_defaults(client)


def _add_defaults(client: Any) -> None:
    create = client.__init__

    @functools.wraps(create)
    def create_with_defaults(self: object, **options: Any) -> None:
        create(self, **options | _defaults(options))

    client.__init__ = create_with_defaults


def _defaults(options: dict[str, Any]) -> dict[str, str]:
    host = hosts.current()
    key, address = options.get("api_key"), str(options.get("base_url") or "")
    # A key of the learner's own is meant for OpenAI, and must not go to the chosen model.
    if not host.hides_key or key not in (None, STAND_IN) or any(map(options.get, _OTHER_ACCOUNT)):
        return {}
    if address:
        return {"api_key": STAND_IN} if chosen_model.is_course_model(address) else {}
    # A build must not spend the key of whoever runs it.
    if not key and not isinstance(host, HeadlessHost) and any(map(os.environ.get, _VARIABLES)):
        return {}
    # Such a client is no use without the model's name, so a quick start needs no import for it.
    if (namespace := sources.namespace()) is not None:
        namespace.setdefault("LLM_MODEL", settings.exported_value("LLM_MODEL"))
    return {"api_key": STAND_IN, "base_url": chosen_model.BASE_URL}
