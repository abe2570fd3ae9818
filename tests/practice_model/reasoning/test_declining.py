"""Every word is accounted for, or nothing is done."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.practice_model.reasoning.conversations.toolboxes import BANK, HOME, TRAVEL
from tests.practice_model.reasoning.driver import Chat, ask, tool

POLICY = "Hotels are capped at 150 euros. In London the cap is 220 euros. Taxis need a receipt."
TOOLS = [
    tool("get_order", "Look up an order.", {"status": "shipped"}, order_id="integer"),
    tool("refund", "Refund an order.", order_id="integer"),
    tool("cancel_order", "Cancel an order that has not shipped.", order_id="integer"),
    tool("check_stock", "Find out how many packs of a tea are in stock.", 3, tea="string"),
    tool("set_stock", "Set the packs of a tea in stock.", tea="string", packs="integer"),
    tool("unlock_door", "Unlock a door.", door="string"),
    tool("total_spent", "Add up what one person has spent.", {"total": 900}, person="string"),
    *TRAVEL,
    *BANK[:2],
    *HOME[:2],
]
WORKING = [
    "Where is order 1042?",
    "Refund order 1042",
    "Please cancel orders 1041 and 1043.",
    "How much rooibos is in stock?",
    "Set the assam stock to 2",
    "Unlock the front door",
    "What did Tom spend?",
    "What is the weather in Oslo?",
    "Book a taxi to the airport for 3 people",
    "Transfer 50 from savings to checking",
    "Turn off the kitchen light",
    "Convert 100 dollars to euros",
    "If order 1042 has shipped, refund it.",
    "Look up order 1042 and then refund it",
]


@pytest.mark.parametrize(
    ("said", "named"),
    [
        ("Refund every order except 1042", "except"),
        ("Refund 1041, no wait, 1043", "no wait"),
        ("Refund order 1042. Never mind.", "Never mind"),
        ("Cancel 1041 unless it has shipped", "unless"),
        ("Cancel order 1041 if the customer asks", "customer"),
        ("What is not the capital of Japan?", "not"),
        ("Refund order 1042 tomorrow", "tomorrow"),
        ("Unlock the front door later", "later"),
        ("I refunded order 1042", "I"),
        ("Did you refund order 1042?", "you"),
        ('Tom said "refund order 1042"', "said"),
        ("Set the assam stock by 2", "2"),
        ("Book a taxi from the airport", "airport"),
        ("Lock the front door", "Lock"),
        ("Unlock the door with caution", "caution"),
        ("Refund 3 orders", "3"),
        ("Refund 1041 or 1043", "or"),
        ("Cancel the refund for order 1042", "refund"),
        ("What is the stock market doing?", "market"),
        ("What did Tom spend in March?", "March"),
        ("What was the weather in Oslo?", "was"),
        ("Refund order 1042 and paint the fence", "fence"),
    ],
)
def test_a_phrase_that_changes_the_meaning_is_named_and_nothing_is_called(said, named):
    run = ask(said, TOOLS)
    assert run.calls == []
    assert run.declined.startswith("words: ") and named in run.declined and named in run.text


@pytest.mark.parametrize("said", WORKING)
def test_the_plain_requests_work(said):
    run = ask(said, TOOLS)
    assert run.calls and not run.declined


UNKNOWN = ["zorble", "purple", "giraffe", "quietly", "wobbling", "borrowed", "abroad"]
NEGATIONS = ["not", "never", "don't", "no", "without"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(WORKING), st.sampled_from(UNKNOWN + NEGATIONS), st.data())
def test_an_unknown_word_or_a_negation_gives_a_decline(said, word, data):
    """A look-up may still be made, for a word that its result might have explained."""
    words = said.rstrip(".?").split()
    words.insert(data.draw(st.integers(0, len(words))), word)
    run = ask(" ".join(words) + "?" * said.endswith("?"), TOOLS)
    look_ups = [call for call in ask(said, TOOLS).calls if call[0].startswith(("get", "check"))]
    assert all(call in look_ups for call in run.calls)
    assert run.declined or (said.startswith("If") and "condition does not hold" in run.text)


def test_from_and_to_are_read_in_either_order():
    [(_, sent)] = ask("Transfer 50 to savings from checking", TOOLS).calls
    assert (sent["source"], sent["target"]) == ("checking", "savings")


def test_a_condition_that_the_result_does_not_settle_stops_the_change():
    run = ask("Refund order 1042 if it is damaged", TOOLS)
    assert run.calls == [("get_order", {"order_id": 1042})] and "can't tell" in run.text


def test_a_change_that_fits_two_tools_is_not_made():
    tools = [tool(f"cancel_{kind}", f"Cancel a {kind}.", id="integer") for kind in ("hire", "sale")]
    run = ask("Cancel 7", tools)
    assert run.calls == [] and "equally well" in run.text


@pytest.mark.parametrize("follow_up", ["Sorry, I meant 1043", "What about 1043?"])
def test_a_doubtful_follow_up_repeats_a_look_up_but_not_a_change(follow_up):
    for first, calls in [("Look up order 1042", 1), ("Refund order 1042", 0)]:
        chat = Chat(TOOLS)
        chat.say(first)
        assert len(chat.say(follow_up).calls) == calls


def test_can_i_cancel_it_asks_for_the_action():
    chat = Chat(TOOLS)
    chat.say("Where is order 1042?")
    assert chat.say("can I cancel it?").calls == [("cancel_order", {"order_id": 1042})]


def test_an_exception_in_the_next_sentence_is_quoted_too():
    policy = tool("read_policy", "Read the expenses policy, with the caps for hotels.", POLICY)
    text = ask("What is the hotel cap in London?", [policy]).text
    assert text == "Hotels are capped at 150 euros. In London the cap is 220 euros."


@pytest.mark.parametrize("function", TOOLS, ids=lambda function: function.tool.name)
def test_the_suggested_wording_works(function):
    suggestion = ask("Wobble the giraffe", [function]).last.suggestion
    assert [name for name, _ in ask(suggestion, [function]).calls] == [function.tool.name]


def test_a_suggestion_does_not_repeat_the_value_that_was_ruled_out():
    assert ask("Refund every order except 1042", TOOLS).last.suggestion == "Refund order 123."


@pytest.mark.parametrize(
    "said", ["¿Dónde está el pedido 1042?", "Wo ist Bestellung 1042?", "注文1042はどこですか"]
)
def test_another_language_is_told_that_it_reads_only_english(said):
    run = ask(said, TOOLS)
    assert run.declined.startswith("language") and "only English" in run.text


@pytest.mark.parametrize("said", ["De-ice runway 2", "Paint Los Angeles"])
def test_terse_english_is_not_taken_for_another_language(said):
    assert ask(said, TOOLS).declined.startswith("words")
