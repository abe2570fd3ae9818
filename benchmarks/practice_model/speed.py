"""The time for one reply, with 10 tools, for 20 messages and for ten times as many.

usage: python -m benchmarks.practice_model.speed
"""

import json
import statistics
import sys
import time
from typing import Any

from practice_model import handle
from tests.practice_model.reasoning.conversations.toolboxes import HOME, TRAVEL

TARGET_MS = 20
TARGET_RATIO = 12
REPEATS = 15
REQUESTS = [
    "What is the weather in Lima?",
    "Check the weather in Paris and if it is raining book a taxi to the Louvre.",
    "Where does my cousin live?",
    "Who painted the Mona Lisa?",
]
TOOLS = [
    {"type": "function", "function": {"name": t.name, "description": t.description} | shape}
    for t in (function.tool for function in TRAVEL + HOME)
    for shape in [{"parameters": t.parameters}]
]


def earlier_messages(count: int) -> list[dict[str, Any]]:
    """A system prompt, then look-ups and remarks in turn, no two alike."""
    messages: list[dict[str, Any]] = [{"role": "system", "content": "You are a travel agent."}]
    while len(messages) + 6 < count:
        at = len(messages)
        function = {"name": "flight_status", "arguments": json.dumps({"flight_number": f"BA{at}"})}
        call = {"id": f"call_{at}", "type": "function", "function": function}
        messages += [
            {"role": "user", "content": f"Is flight BA{at} on time?"},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": json.dumps({"gate": at})},
            {"role": "assistant", "content": f"The gate for flight BA{at} is {at}."},
            {"role": "user", "content": f"My cousin lives at number {at} and I visit her often."},
            {"role": "assistant", "content": "Got it."},
        ]
    return messages + [{"role": "user", "content": "Thanks."}] * (count - 1 - len(messages))


def milliseconds(count: int, request: str) -> float:
    messages = [*earlier_messages(count), {"role": "user", "content": request}]
    body = json.dumps({"model": "practice", "messages": messages, "tools": TOOLS}).encode()
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        reply = handle("POST", "/v1/chat/completions", body)
        times.append(time.process_time() - start)
        assert reply.status == 200, reply.chunks
    return statistics.median(times) * 1000


def main() -> int:
    met = True
    for request in REQUESTS:
        short, long = milliseconds(20, request), milliseconds(200, request)
        print(f"{short:5.1f} ms for 20, {long:5.1f} ms for 200 ({long / short:.1f}x)  {request}")
        met = met and short < TARGET_MS and long / short < TARGET_RATIO
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
