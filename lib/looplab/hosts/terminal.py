"""The host of a plain script: text out, and `input()` in."""

import json
from typing import Any

from looplab.hosts import prompt_text
from looplab.hosts.base import Bundle, Host


class TerminalHost(Host):
    # Outside the browser, other libraries may need the real key.
    hides_key = False

    def show(self, bundle: Bundle) -> str:
        print(bundle["text/plain"])
        return ""

    def update(self, output_id: str, bundle: Bundle) -> None:
        """Printed text cannot be changed."""

    async def prompt(self, request: dict[str, Any]) -> Any:
        print(prompt_text.describe(request))
        if request["kind"] == "approve":
            return input("Allow? [y/N] ").strip().lower() in ("y", "yes")
        if request["kind"] == "model":
            return _model_reply(request)
        # No numbered choices here: a number is a likely answer in its own right.
        for suggestion in request["suggestions"]:
            print(f"  Try: {suggestion}")
        return input("> ")


def _model_reply(request: dict[str, Any]) -> Any:
    choices = {f"#{n}": choice for n, choice in enumerate(request["suggestions"], 1)}
    for number, choice in choices.items():
        print(f"  {number} {choice['label']}: {prompt_text.describe_reply(choice['reply'])}")
    print('Type a reply, a choice such as #1, or a tool call such as /name {"argument": 1}')
    while True:
        typed = input("> ").strip()
        if typed in choices:
            return choices[typed]["reply"]
        if not typed.startswith("/"):
            return typed
        name, _, arguments = typed[1:].partition(" ")
        try:
            return {"calls": [{"name": name, "arguments": json.loads(arguments or "{}")}]}
        except ValueError:
            print('After the name, write the arguments as JSON: {"argument": 1}')
