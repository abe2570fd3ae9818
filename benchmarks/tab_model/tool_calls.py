"""Model-written questions that each need one of lesson 5's tools. Nothing was tuned on them."""

import json

from benchmarks.tab_model.in_tab import turns_of
from tests.browser.harness import Notebook

ORDERS = {
    "Has order 1041 been delivered?": 1041,
    "whats happening with 1043, i ordered last week": 1043,
    "How much did I pay for order number 2210?": 2210,
    "My order is #877. Which tea was it?": 877,
    "I'm still waiting for my parcel. The order number is 5120.": 5120,
    "Status of order 64, please.": 64,
    "Could you look up 3009 for me? It's an order from March.": 3009,
    "I bought 3 packs in order 1177. Have they shipped?": 1177,
    "order 980 total?": 980,
    "Hello! My mother placed order 4455 and wants to know where it is.": 4455,
}
TEAS = {
    "Do you have any assam?": "assam",
    "is rooibos in stock": "rooibos",
    "How many packs of sencha are left?": "sencha",
    "I'd like 5 packs of oolong. Do you have enough?": "oolong",
    "Are you out of matcha?": "matcha",
    "Can I buy some Darjeeling today?": "darjeeling",
    "any earl grey left?": "earl grey",
    "Before I order: is chamomile available?": "chamomile",
    "Check the stock of genmaicha.": "genmaicha",
    "My friend loves hojicha. Have you got it at the moment?": "hojicha",
}
CASES = [
    case
    for (first, order), (second, tea) in zip(ORDERS.items(), TEAS.items(), strict=True)
    for case in ((first, "get_order", {"order_id": order}), (second, "check_stock", {"tea": tea}))
]


def called_rightly(notebook: Notebook, grammar: bool, tool_choice: str) -> int:
    """How many of the questions get exactly the right call, letter case aside."""
    right = 0
    for question, name, arguments in CASES:
        messages = (
            f'[dict(role="system", content=INSTRUCTIONS), dict(role="user", content={question!r})]'
        )
        options = f"tools=TOOLS, tool_choice={tool_choice!r}"
        [turn] = turns_of(notebook, f"await chat({messages}, {options})", grammar)
        made = [call["function"] for call in turn.message.get("tool_calls", [])]
        written = [(call["name"], call["arguments"].lower().replace(" ", "")) for call in made]
        if written == [(name, json.dumps(arguments).replace(" ", ""))]:
            right += 1
        else:
            print(f"Missed {question!r}: {made or turn.message['content']!r}", flush=True)
    return right
