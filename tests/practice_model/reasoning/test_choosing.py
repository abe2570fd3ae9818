"""Which tool is called, if any, and with what."""

import pytest

from tests.practice_model.reasoning.conversations.toolboxes import HELPDESK, MATHS, TRAVEL
from tests.practice_model.reasoning.driver import Chat, ask, tool


def pair(first, second):
    return [tool("a1", first, word="string"), tool("a2", second, word="string")]


CLEAR = pair("Give a word's rhymes.", "Give a word's definition.")
ALIKE = pair("Give facts such as a word's definition.", "Give a word's definition and so on.")


def test_descriptions_decide_between_opaque_names():
    question = 'What is the definition of "ledge"?'
    assert ask(question, CLEAR).calls == [("a2", {"word": "ledge"})]
    assert ask(question, pair("Gets data.", "Does things.")).calls == []


def test_a_description_can_rule_a_use_out():
    tools = pair("Look up a word. Do not use it for rhymes.", "Find rhymes.")
    assert ask('Look up rhymes for the word "ledge"', tools).calls[0][0] == "a2"


def test_temperature_flips_close_choices_far_more_often_than_clear_ones():
    def second_tool_share(tools):
        runs = [ask('Definition of "ledge"?', tools, temperature=1, seed=n) for n in range(40)]
        assert all(len(run.calls) == 1 for run in runs)
        return sum(run.calls[0][0] == "a2" for run in runs) / len(runs)

    assert 0.25 < second_tool_share(ALIKE) < 0.75
    assert second_tool_share(CLEAR) >= 0.95


def test_wording_varies_only_with_temperature_and_a_seed_repeats_it():
    def replies(temperature):
        return [ask("What is 6 times 7?", temperature=temperature, seed=n).text for n in range(12)]

    assert set(replies(0)) == {"6 times 7 is 42."}
    assert len(set(replies(1))) > 1
    assert replies(1) == replies(1)
    assert all("42" in reply for reply in replies(1))


def test_a_near_miss_is_not_called():
    area = tool("circle_area", "Calculate the area of a circle.", radius="number")
    assert ask("What is the area of a circle with radius 3?", [area]).calls
    assert not ask("What is the circumference of a circle with radius 3?", [area]).calls


@pytest.mark.parametrize(
    "said",
    ["Why would anyone book a taxi to Soho?", "Don't book a taxi to Soho", "My taxi was late."],
)
def test_an_action_needs_a_request_for_it(said):
    assert ask(said, TRAVEL).calls == []


def test_tool_choice_none_required_and_forced():
    assert ask("Weather in Lima?", TRAVEL, tool_choice="none").calls == []
    for options in ({"tool_choice": "required"}, {"forced_tool": "is_prime"}):
        chat = Chat(MATHS, **options)
        chat.hear("Hello! Is 13 prime?")
        assert [(c.name, c.arguments) for c in chat.decide().calls] == [("is_prime", {"n": 13})]
    chat = Chat(MATHS, forced_tool="add")
    chat.hear("Hello")
    assert chat.decide().calls[0].arguments == {"a": 0, "b": 0}


def test_calls_come_one_at_a_time_when_parallel_calls_are_off():
    run = ask("Check tickets 301 and 302", HELPDESK, parallel=False)
    assert [len(calls) for calls in run.rounds] == [1, 1]
    assert "301" in run.text and "302" in run.text


@pytest.mark.parametrize(
    ("said", "schema", "value"),
    [
        ("Adjust the machine to twenty-one", "integer", 21),
        ("Adjust the machine to -4.5", "number", -4.5),
        ("Adjust the machine to $1,200", "number", 1200),
        ("Adjust the machine to 2 hours", "integer: How long, in minutes", 120),
        ("Adjust the machine to 5%", "number: As a fraction", 0.05),
        ('Adjust the machine to "red, then blue"', "string", "red, then blue"),
        ("Adjust the machine for Mary Anne Smith", "string: A person's name", "Mary Anne Smith"),
        ("Adjust ~/work/notes.txt please", "string: A file path", "~/work/notes.txt"),
        ("Adjust the machine for 3 March 2031", "string: The date", "2031-03-03"),
        ("Adjust the machine for 7:30 pm", "string: The time, as HH:MM", "19:30"),
        ("Adjust the machine to medum", ["small", "medium"], "medium"),
        ("Adjust the machine to extra large", ["large", "extra_large"], "extra_large"),
        ("Adjust the machine to medum", "string", "medum"),
        ("Adjust the machine with the setting", "boolean", True),
        ("Adjust the machine without the setting", "boolean", False),
        ("Adjust the machine to 3, 5 and 8", "integer[]", [3, 5, 8]),
        ("Adjust the machine to [1.5, -2]", "number[]", [1.5, -2]),
        ("Adjust the machine for Ann, Bo and Cy", "string[]", ["Ann", "Bo", "Cy"]),
    ],
)
def test_a_value_is_read_by_its_schema(said, schema, value):
    run = ask(said, [tool("adjust", "Adjust the machine.", setting=schema)])
    assert run.calls == [("adjust", {"setting": value})]


def test_a_parameter_that_is_an_object_is_not_filled():
    properties = {"item": {"type": "string"}, "quantity": {"type": "integer"}}
    line = {"type": "object", "properties": properties, "required": list(properties)}
    run = ask("Buy 2 lemons", [tool("buy", "Buy things.", line=line)])
    assert run.calls == [] and run.declined


def test_a_missing_value_is_asked_for_and_the_answer_completes_the_call():
    flights = tool("book_flight", "Book a flight.", origin="string", destination="string")
    chat = Chat([flights])
    asked = chat.say("Book a flight to Rome")
    assert not asked.calls and "origin" in asked.text and "destination" not in asked.text
    assert chat.say("Oslo").calls == [("book_flight", {"origin": "Oslo", "destination": "Rome"})]


PARCEL = tool("get_parcel", "Look up a parcel by its number.", parcel_id="integer")


@pytest.mark.parametrize("said", ["has 5120 arrived yet?", "where is 5120"])
def test_a_number_spoken_of_as_a_thing_is_looked_up(said):
    assert ask(said, [PARCEL]).calls == [("get_parcel", {"parcel_id": 5120})]


@pytest.mark.parametrize("count", ["six people", "3 children", "two friends"])
def test_a_count_is_neither_a_records_number_nor_a_name(count):
    assert ask(f"Look up the parcel for {count}", [PARCEL]).calls == []
    stock = tool("stock", "Check the stock of a bread.", bread="string")
    calls = ask(f"Is there bread for {count} in stock?", [stock]).calls
    assert ("stock", {"bread": count.split()[0]}) not in calls


@pytest.mark.parametrize("fact", ["my cat is called Miso", "my hens are named Ida and Bo"])
def test_a_fact_about_a_name_is_kept_whole(fact):
    keep = tool("remember", "Remember a fact about the user.", fact="string")
    assert ask(f"remember {fact}", [keep]).calls == [("remember", {"fact": fact})]


@pytest.mark.parametrize(("kind", "value"), [("string", "5120"), ("integer", 5120)])
@pytest.mark.parametrize("said", ["show parcel 5120 details", "get parcel 5120"])
def test_a_labelled_number_is_no_count_of_the_word_after_it(said, kind, value):
    parcel = tool("get_parcel", "Look up a parcel by its id.", parcel_id=kind)
    assert ask(said, [parcel]).calls == [("get_parcel", {"parcel_id": value})]
