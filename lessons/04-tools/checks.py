import json

from looplab.exercises import exercise, expect, expect_started, shown, tool_call
from looplab.exercises.expectations import expect_tool_message

SCHEMA_WORDS = {"type", "description", "title", "examples", "default", "format", "multipleOf"}
SCHEMA_WORDS |= {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}


def expect_arguments(positional, named, call):
    text = call["function"]["arguments"]
    wanted = json.loads(text)
    got = f"The tool got {shown(positional[0] if len(positional) == 1 else positional)}"
    expect(
        positional != (text,),
        f"{got}, which is still JSON text. `arguments_of(call)` makes it a dict, and `**` turns "
        "that into arguments.",
    )
    expect(
        positional != (wanted,),
        f"{got}: the whole dict, as one argument. Put `**` before it, to pass each by name.",
    )
    expect(positional != tuple(wanted), f"{got}. One `*` passes the dict's keys. Use two: `**`.")
    expect(
        not positional,
        f"{got}, by position. A model may write arguments in any order, so pass them by name, "
        "with `**`.",
    )
    expect(
        named == wanted,
        f"The call's arguments were {shown(wanted)}, but the tool got {shown(named or None)}.",
    )


@exercise("run_tool")
def run_tool(attempt):
    ran, found = [], attempt.word()

    def tool(name):
        # It takes anything, so that a wrong call gets advice and not a TypeError.
        def function(*positional, **named):
            ran.append((name, positional, named))
            return {"found": found} if name == "weigh" else [found, True]

        return function

    shop = {name: tool(name) for name in ["get_order", "check_stock"]}
    functions = {"weigh": tool("weigh"), "wrap": tool("wrap"), **shop}
    for name in ["wrap", "weigh"]:
        ran.clear()
        call = tool_call(name, {"grams": attempt.number(), "item": attempt.word()})
        with attempt.replacing(FUNCTIONS={key: tool("FUNCTIONS") for key in functions}, **shop):
            message = attempt.call("run_tool", call, functions)
        expect_started(ran, "`run_tool` does not run a function from `functions` yet.")
        expect(len(ran) == 1, f"You ran {len(ran)} functions for one call. Run one, once.")
        [(used, positional, named)] = ran
        expect(
            used != "FUNCTIONS",
            "You ran a tool from the shop's dict. Use the `functions` given, not `FUNCTIONS`.",
        )
        expect(
            used == name,
            f"The call asked for a tool named `{name}`, but you ran `{used}`. "
            "Look the call's name up in `functions`.",
        )
        expect_arguments(positional, named, call)
        content = expect_tool_message(message, call, "The tool ran")
        expect(found in content, f"The `content` is {shown(content)}, not what the tool returned.")
    return "The model asked, and your program acted."


@exercise("postage")
async def postage(attempt):
    schema = attempt.get("POSTAGE")
    expect_started(schema, "`POSTAGE` is still empty.")
    expect(
        not isinstance(schema, dict)
        or all(schema.get("function") is not tool["function"] for tool in attempt.get("TOOLS")),
        "`POSTAGE` shares its insides with another tool's description, so changing one changes "
        "both. Run the cells above again, then write `POSTAGE` out in full.",
    )
    tools, grams = [*attempt.get("TOOLS"), schema], attempt.number()
    question = {"role": "user", "content": f"What is the postage for a parcel of {grams} grams?"}
    run = await attempt.run("chat", [question], tools=tools)
    described = schema["function"]
    expect(
        described["name"] == "postage",
        f"Your description is named {shown(described['name'])}. Give it the function's name.",
    )
    about = described.get("description")
    expect(
        about,
        'Your tool has no `"description"` beside its name. It tells a model when to use the tool.',
    )
    expect(
        all(about != tool["function"]["description"] for tool in tools[:-1]),
        "That is another tool's description. Write this one a `description` of its own.",
    )
    parameters = described.get("parameters")
    expect(parameters, 'Your tool has no `"parameters"` beside its name.')
    expect("properties" in parameters, 'Its `"parameters"` have no `"properties"`.')
    expect(
        list(parameters["properties"]) == ["grams"],
        f"The properties are {shown(list(parameters['properties']))}. The model's arguments go "
        "straight to the function, so the one property must be `grams`.",
    )
    expect(
        parameters.get("required") == ["grams"],
        f'`"required"` is {shown(parameters.get("required"))}. It should list `"grams"`, alone.',
    )
    grams_schema = parameters["properties"]["grams"]
    kind = grams_schema.get("type") if isinstance(grams_schema, dict) else None
    expect(
        "integer" in str(kind) or "number" in str(kind),
        f'The `"type"` of `grams` is {shown(kind)}, but the function needs a number. Use '
        '`"integer"`.',
    )
    unknown = sorted(set(grams_schema) - SCHEMA_WORDS)
    expect(
        not unknown,
        f'`grams` has {shown(unknown)}, where it needs only `"type"` and `"description"`.',
    )
    calls = [call["function"] for call in run.value.get("tool_calls") or []]
    expect(
        [call["name"] for call in calls] == ["postage"],
        "Asked about postage, the model did not choose your tool. Say plainly what it is for.",
    )
    expect(
        json.loads(calls[0]["arguments"]) == {"grams": grams},
        f"For a parcel of {grams} grams, the model sent {shown(calls[0]['arguments'])}.",
    )
    for weight, euros in [(200, 4), (grams, 7)]:
        price = attempt.call("postage", grams=weight)
        expect(
            price == {"euros": euros},
            f"`postage({weight})` returned {shown(price)}. Leave the function as it was given.",
        )
    return "The model had never heard of your tool, and used it from your description alone."
