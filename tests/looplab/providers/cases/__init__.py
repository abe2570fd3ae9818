"""The tables of cases that the dialog's tests read too."""

import json
from pathlib import Path

RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6"
KEY = f"sk-proj-{RANDOM}"


def _read(name):
    text = Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8")
    return json.loads(text.replace("RANDOM", RANDOM))


INPUTS = _read("normalize")
RESPONSES = {case["name"]: case for case in _read("responses")["responses"]}


def body_of(case):
    body = case["body"]
    return (body if isinstance(body, str) else json.dumps(body)).encode()
