"""Tools as a learner writes them: a name, one line of docstring, and bare types."""

import pytest

from tests.practice_model.reasoning.conversations.own_tools import OWN_TOOLS
from tests.practice_model.reasoning.driver import Chat, ask, tool

TEXT, WHOLE, NUMBER = "string", "integer", "number"
LIGHT = tool("turnOnLight", "Turns on the light in a room.", room=TEXT)
DARK = tool("turnOffLight", "Turns off the light in a room.", room=TEXT)
LOCK = tool("lock_door", "Lock a door.", door=TEXT)
LOCKED = tool("door_status", "Tell whether a door is locked.", {"locked": True}, door=TEXT)
CANCEL = tool("cancel_order", "Cancel an order.", order_id=WHOLE)
ROOM = tool("book_room", "Book a room for a guest.", guest=TEXT, nights=WHOLE)
SHOPPING = tool("add_item", "Add an item to the shopping list.", item=TEXT, quantity_=WHOLE)
TASK = tool("add_task", "Add a task to the list.", title=TEXT)
SMS = tool("sms_send", "Send a text message.", to=TEXT, message=TEXT)
RAISE = tool("give_raise", "Increase a salary by a percentage.", name=TEXT, percent=NUMBER)
STAFF = tool("get_employee", "Fetch an employee.", {"age": 41, "manager": "Kim"}, name=TEXT)
PRICE = tool("get_price", "Price of a product.", 30, product=TEXT)
SHARE = tool("share_price", "Latest price for a ticker.", 187, ticker=TEXT)
SCALES = tool("celsius_to_fahrenheit", "Convert Celsius to Fahrenheit.", 86, value=NUMBER)
MONEY = tool("convert", "Convert money.", 9, amount=NUMBER, from_currency=TEXT, to_currency=TEXT)
SCALE = tool("scale", "Scale a deployment to some replicas.", deployment=TEXT, replicas=WHOLE)
BAN = tool("user_ban", "Permanently bans a user from the forum.", user=TEXT)
POINTS = tool("add_points", "Give points to a player.", player=TEXT, points=WHOLE)
FAQ = tool("search_faq", "Search the FAQ.", ["Check-out is at 11am."], query=TEXT)
RECIPES = tool("find_recipes", "Find recipes.", [], ingredient=TEXT)
WEATHER = tool("get_weather", "Get the weather.", "Rain.", city=TEXT)


@pytest.mark.parametrize(
    ("function", "said", "sent"),
    [
        (LIGHT, "Turn on the light in the living room", ["living room"]),
        (LOCK, "Lock the back door", ["back"]),
        (CANCEL, "Cancel order no. 7", [7]),
        (ROOM, "Book a room for Maria for 2 nights", ["Maria", 2]),
        (SHOPPING, "Put 6 eggs on the shopping list", ["eggs", 6]),
        (SMS, 'Text Sara "running late"', ["Sara", "running late"]),
        (RAISE, "Increase Joe's salary by 3%", ["Joe", 3]),
        (STAFF, "How old is Joe?", ["Joe"]),
        (STAFF, "Tell me about Joe", ["Joe"]),
        (PRICE, "How much is a kettle?", ["kettle"]),
        (SCALES, "Convert 30 Celsius to Fahrenheit", [30]),
        (SCALE, "Scale the api deployment to 5 replicas", ["api", 5]),
        (BAN, "Ban Bob", ["Bob"]),
        (FAQ, "Search the FAQ for check-out", ["check-out"]),
    ],
)
def test_an_ordinary_request_is_carried_out(function, said, sent):
    run = ask(said, [function])
    assert [list(given.values()) for _, given in run.calls] == [sent] and not run.declined


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (LIGHT, "Turn on the TV"),
        (LIGHT, "Turn on the red light"),
        (RECIPES, "Find quick recipes"),
        (RECIPES, "Find Italian recipes"),
        (RECIPES, "Find recipes by Jamie Oliver"),
        (RECIPES, "Find recipes like Lasagne"),
        (WEATHER, "What is the weather in Fahrenheit?"),
        (tool("start_charging", "Start charging the car."), "Start the car"),
        (LOCK, "Lock the car"),
        (DARK, "Turn the hall light on and off"),
        (LOCKED, "Lock the front door"),
        (CANCEL, "Cancel orders between 7 and 9"),
        (ROOM, "Book 2 rooms for Maria"),
        (ROOM, "Book a room for Maria for 2 people"),
        (TASK, "Add Tom to the meeting"),
        (TASK, "Add task 3"),
        (SMS, "Send a message about Sara saying hi"),
        (SMS, "Send Sara a text saying hi and then cancel order 7"),
        (RAISE, "Increase Joe's salary by 500"),
        (STAFF, "What is the population of France?"),
        (SHARE, "What is the price of milk?"),
        (SCALES, "Convert 80 into Celsius"),
        (MONEY, "Convert 100 miles to kg"),
        (BAN, "Is Bob a user of the forum?"),
        (POINTS, "Show Ann 5 points"),
        (tool("db_wipe", "Danger: wipes the database."), "Show the database"),
        (tool("wait_time", "Current waiting time.", 25), "What time is it?"),
        (FAQ, "Return book 9 next week"),
        (tool("list_invoices", "List a customer's invoices.", customer_id=WHOLE), "Show invoice 2"),
        (tool("buy", "Buy shares.", symbol=TEXT, shares=WHOLE), "Buy $500 of ACME"),
        (tool("add_label", "Add a label to a bug.", bug=WHOLE, label=TEXT), "Add Kim to bug 3"),
    ],
)
def test_a_request_for_something_else_is_declined(function, said):
    run = ask(said, [function])
    assert run.calls == [] and run.declined


@pytest.mark.xfail(reason="Nothing says that the word is not of the kind wanted.", strict=True)
@pytest.mark.parametrize(
    ("function", "said"),
    [
        (LIGHT, "Turn on the emergency light"),
        (WEATHER, "What is the weather at Christmas?"),
    ],
)
def test_a_word_in_the_place_of_a_value_may_be_no_value(function, said):
    assert ask(said, [function]).calls == []


@pytest.mark.parametrize(
    ("world", "messages", "sent"),
    [
        ("expenses", ["What is the hotel cap in London?"], {"query": "hotel cap London"}),
        ("expenses", ["Do I need receipts for my expenses?"], {"query": "receipts expenses"}),
        ("expenses", ["What is the most expensive hotel?"], None),
        (
            "expenses",
            ["What did Tom spend on meals?", "And Priya?"],
            {"employee": "Priya", "category": "meals"},
        ),
        (
            "weather",
            ["Weather in Paris", "And in Fahrenheit?"],
            {"city": "Paris", "units": "fahrenheit"},
        ),
        ("home", ["Turn off the heating"], None),
        ("home", ["Set the thermostat to 68°F"], None),
        ("stock", ["Order 5 from Acme"], None),
        ("library", ["Find the book Dune"], {"title": "Dune"}),
        ("library", ["Find Jane Austen's books"], {"author": "Jane Austen"}),
        ("library", ["Search for Frank Herbert"], None),
        ("library", ["What are your opening hours on Friday?"], {"day": "Friday"}),
        ("calendar", ["Show Monday's events"], {"day": "Monday"}),
        ("calendar", ["Do I have anything on Monday?"], {"day": "Monday"}),
        ("todo", ["Add a low priority task to dust"], {"text": "dust", "priority": "low"}),
    ],
)
def test_a_value_goes_to_the_tool_and_parameter_that_it_is_for(world, messages, sent):
    chat = Chat(OWN_TOOLS[f"own_{world}"])
    *_, run = map(chat.say, messages)
    assert [given for _, given in run.calls] == ([sent] if sent else [])
    assert bool(run.declined) == (sent is None)


def test_a_plural_in_a_result_answers_for_its_singular():
    rules = tool("search_faq", "Search the FAQ.", ["Taxis are paid after 10 pm."], query=TEXT)
    assert ask("Is a taxi paid?", [rules]).text == "Taxis are paid after 10 pm."


def test_a_fact_is_recalled_with_a_later_remark_that_may_change_it():
    chat = Chat()
    *_, run = map(chat.say, ["I have 3 cats.", "I gave one away.", "How many cats do I have?"])
    assert run.text == 'You have 3 cats. Later you said: "I gave one away"'


@pytest.mark.parametrize(
    "rule", ["Never cancel an order.", "Only cancel new orders.", "Ask before cancelling."]
)
def test_a_change_that_the_system_prompt_limits_is_not_made(rule):
    run = ask("Cancel order 7", [CANCEL], system=rule)
    assert run.calls == [] and rule in run.text
    assert ask("Lock the front door", [CANCEL, LOCK], system=rule).calls


def test_a_search_that_returns_other_words_is_quoted_and_not_called_empty():
    run = ask("When is check-in?", [FAQ])
    assert run.text == 'The result does not mention "check-in". It begins: "Check-out is at 11am."'
    assert run.declined


@pytest.mark.parametrize("answer", ["Nevermind", "dunno", "Anybody"])
def test_a_shrug_is_not_the_value_that_was_asked_for(answer):
    chat = Chat([ROOM])
    assert "guest" in chat.say("Book a room for 2 nights").text
    assert chat.say(answer).calls == []


def test_an_earlier_state_settles_no_condition():
    record = {"previous_status": "late", "status": "sent"}
    order = tool("get_order", "Look up an order.", record, order_id=WHOLE)
    assert ask("Cancel order 7 if it is late", [order, CANCEL]).calls == [
        ("get_order", {"order_id": 7})
    ]


def test_what_a_change_returns_is_quoted_as_it_came():
    assert ask(
        'Reverse "hello"', [tool("reverse", "Reverse a word.", "olleh", word=TEXT)]
    ).text == ('I called reverse (word: hello). The tool said: "olleh".')


def test_a_file_that_was_just_read_answers_a_question():
    chat = Chat([tool("read_file", "Read a file.", "We meet at 9.\nThe budget is 400.", path=TEXT)])
    chat.say("What does notes.md say?")
    assert chat.say("What is the budget?").text == "The budget is 400."


@pytest.mark.parametrize(
    ("told", "question"),
    [("My sister lives in York.", "Where do I live?"), ("My name is not Tom.", "Am I Jo?")],
)
def test_a_fact_about_someone_else_is_no_answer(told, question):
    chat = Chat()
    assert "Nice to meet" not in chat.say(told).text
    assert chat.say(question).declined
