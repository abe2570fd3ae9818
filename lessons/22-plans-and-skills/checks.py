from looplab.exercises import exercise, expect, expect_started, shown
from looplab.exercises.expectations import expect_docstring


async def work(attempt, todos, failing=None):
    """The tasks that `agent` was given, when it raises on the `failing` one."""
    given, tools = [], [len]

    async def agent(question, tools=None, *more, **options):
        given.append((question, tools))
        if question == failing:
            raise OSError("The account has run out of credit.")
        return "Done."

    with attempt.replacing(agent=agent):
        run = await attempt.run("follow_plan", todos, tools, model=[], tolerant=True)
    if failing not in [task for task, _ in given] or failing is None:
        run.expect_clean()
    expect(
        all(offered == tools for _, offered in given),
        "`agent` did not get the `tools` that `follow_plan` was given.",
    )
    return [task for task, _ in given]


def todos_of(tasks, *done):
    return [{"task": task, "done": state} for task, state in zip(tasks, done, strict=True)]


@exercise("follow_plan")
async def follow_plan(attempt):
    tasks = [f"Find {attempt.word()}." for _ in range(3)]
    todos = todos_of(tasks, False, False, False)
    given = await work(attempt, todos)
    untouched = todos == todos_of(tasks, False, False, False)
    expect_started(given or not untouched, "`follow_plan` has not run `agent` on any task yet.")
    expect(
        given == tasks,
        f"The tasks were {shown(tasks)}, and `agent` was run on {shown(given)}. "
        "Await it once for each task's text, in order.",
    )
    expect(
        todos == todos_of(tasks, True, True, True),
        f'Every task ran, but the list is now {shown(todos)}. Set `"done"` to `True` in each.',
    )

    given = await work(attempt, todos_of(tasks, False, True, False))
    expect(
        given == [tasks[0], tasks[2]],
        f"The second of three tasks was done already, and `agent` was run on {shown(given)}. "
        "Run the other two, and only those.",
    )

    todos = todos_of(tasks, False, False, False)
    await work(attempt, todos, failing=tasks[1])
    expect(
        not todos[1].get("done"),
        "`agent` raised an error on the second task, but that task is ticked off, so it would "
        "never be done. Tick a task off only after its run.",
    )
    expect(
        todos[0].get("done"),
        "`agent` finished the first task and raised an error on the second, but the first is not "
        "ticked off, so it would be done twice. Tick each task off as soon as it ends.",
    )
    return "The job can now stop at any task and carry on from there."


@exercise("load_skill")
def load_skill(attempt):
    skills = [
        {"name": attempt.word(), "description": attempt.word(), "body": f"Use {attempt.word()}."}
        for _ in range(3)
    ]
    with attempt.replacing(SKILLS=skills):
        results = [attempt.call("load_skill", skill["name"]) for skill in skills]
        expect_started(any(results), "`load_skill` does not return anything yet.")
        for number, (skill, result) in enumerate(zip(skills, results, strict=True), start=1):
            expect(
                result == skill["body"],
                f"Asked for skill {number} of 3, you returned {shown(result)}. "
                f"Its body is {shown(skill['body'])}.",
            )
        error = attempt.call("load_skill", "../secrets")
    names = [skill["name"] for skill in skills]
    expect(
        isinstance(error, str) and all(name in error for name in names),
        f"For an unknown name you returned {shown(error)}. Return a sentence that lists the "
        f"names in `SKILLS`, which in this check are {shown(names)}.",
    )
    expect(
        not any(skill["body"] in error for skill in skills),
        "Your error holds the skills' bodies, which costs the tokens that you set out to save.",
    )
    expect_docstring(attempt.get("load_skill"))
    return "A body now costs nothing until it is asked for."


@exercise("valid_name")
def valid_name(attempt):
    word = attempt.word()
    for name, wanted, why in [
        (word, True, "is one lower-case word"),
        (f"{word}-2-go", True, "has only letters, digits and single hyphens"),
        ("a" * 64, True, "has exactly 64 characters"),
        ("a" * 65, False, "has 65 characters"),
        ("", False, "is empty"),
        (word.title(), False, "has a capital"),
        (f"{word}_guide", False, "has an underscore"),
        (f"{word} guide", False, "has a space"),
        (f"-{word}", False, "starts with a hyphen"),
        (f"{word}-", False, "ends with a hyphen"),
        (f"{word}--guide", False, "has two hyphens in a row"),
    ]:
        verdict = attempt.call("valid_name", name)
        expect_started(
            verdict is not None or name != word, "`valid_name` does not return anything yet."
        )
        expect(
            verdict is wanted,
            f"{shown(name)} {why}, so the answer is `{wanted}`. You returned {shown(verdict)}.",
        )
    return "Those are the format's own rules."
