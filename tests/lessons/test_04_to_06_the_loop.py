"""What lessons 4 to 6 say will happen, happens."""

from tests.lessons.reading import ADMITS, assert_suggestions, says, solved, tools_used, turns

NONE_LEFT = r"\b0\b|\bno\b|out of stock|not in stock"


def test_tools():
    run = solved("04-tools")
    assert says(run.cell("text_of(await chat(messages))").value, ADMITS)
    asked = run.cell("indent=2")
    assert turns(asked) == [[("get_order", {"order_id": 1042})]]
    assert '"content": null' in asked.text and '"arguments": "{' in asked.text
    assert run.cell("result = get_order(").value["status"] == "shipped"
    assert "shipped" in run.cell("needs to see its own call").value

    stock = run.cell("How much rooibos")
    assert tools_used(stock) == [["check_stock"], []] and "31" in stock.value
    tried = assert_suggestions(
        run,
        {
            "What is the total of order 1041?": r"9\.5",
            "Is assam in stock?": "14",
            "What is 6 times 7?": "42",
        },
    )
    assert tools_used(tried["What is 6 times 7?"]) == [[]]


def test_the_loop():
    run = solved("05-the-loop")
    two_steps = [[("get_order", {"order_id": 1042})], [("check_stock", {"tea": "sencha"})]]
    one_round = run.cell("reply = await one_round")
    assert turns(one_round) == two_steps and one_round.text.startswith("Text: \n")
    looped = run.cell('await agent("Is the tea')
    assert turns(looped) == [*two_steps, []]
    assert "sencha" in looped.value.lower() and says(looped.value, NONE_LEFT)

    servers = run.cell("Which of our servers")
    assert tools_used(servers) == [["list_servers"], ["ping"] * 3, []]
    assert says(servers.value, r"pay\.teapot\.example (is|was)? ?down")

    stuck = run.cell("never_stops")
    assert len(stuck.calls) == 8 and "stopped after 8 turns" in stuck.text
    assert run.cell('faults("cut_off")').text.startswith("The reply was cut off.")

    tried = assert_suggestions(
        run,
        {
            "Where are orders 1041 and 1043?": "(?s)delivered.*being packed",
            "Is the tea in order 1043 in stock?": r"^(?!No\b).*31",
            "Ping pay.teapot.example. If it is down, ping www.teapot.example.": "(?s)down.*up",
        },
    )
    assert [tools_used(result) for result in tried.values()] == [
        [["get_order", "get_order"], []],
        [["get_order"], ["check_stock"], []],
        [["ping"], ["ping"], []],
    ]


def call(name, **arguments):
    return {"text": "", "calls": [{"name": name, "arguments": arguments}]}


def test_you_be_the_model():
    run = solved("06-you-be-the-model")
    blind = run.cell("print(STOCK)")
    assert "'rooibos': 31" in blind.text and says(blind.value, ADMITS)

    careful = run.interact("ORDERS[2001]", [call("get_order", order_id=2001), "I looked."])
    first, second = (request for request, _ in careful.prompts)
    tea = run.namespace["tea"]
    assert tea not in str(first["messages"]) and tea in str(second["messages"])
    assert [tool["name"] for tool in first["tools"]] == ["get_order", "check_stock"]
    guess = run.interact("ORDERS[2001]", ["Yes, plenty!"])
    assert guess.text.startswith("You told the customer: Yes, plenty!\nThe truth:")

    run.execute("random.seed(1)")
    endings = {
        run.interact("ORDERS[2002]", [call("order_a", order_id=2002), "Done."]).text
        for _ in range(12)
    }
    assert endings == {"The order is now: shipped\n", "The order is now: cancelled\n"}


def test_the_models_own_suggestion_answers_each_suggested_question():
    run = solved("06-you-be-the-model")
    expected = {"Where are orders 1041 and 1043?": "being packed", "Is assam in stock?": "14"}
    assert run.suggestions("Be the customer") == list(expected)
    for question, fact in expected.items():

        def follow(request, question=question):
            if request["kind"] == "ask":
                return question
            return next(s["reply"] for s in request["suggestions"] if "practice" in s["label"])

        assert fact in run.interact("Be the customer", follow).text
