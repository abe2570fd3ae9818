from looplab.exercises import exercise, expect, expect_started, shown
from looplab.exercises.expectations import expect_docstring
from looplab.scratch import Scratch


def edit(attempt, function, path, text, old, new):
    """What the function returned, and what the file holds afterwards."""
    project = Scratch({path: text})
    with attempt.replacing(project=project):
        return attempt.call(function, path, old, new), project.read(path)


def is_error(result):
    return "error" in str(result).lower()


@exercise("edit_file")
def edit_file(attempt):
    once, twice, new = attempt.word(), attempt.word(), attempt.word()
    path, text = f"{attempt.word()}.py", f"a = {twice}\nb = {once}\nc = {twice}\n"

    for replacement in (new, ""):
        result, after = edit(attempt, "edit_file", path, text, once, replacement)
        expect_started(result or after != text, "`edit_file` does not change the file yet.")
        expect(
            after != text or not is_error(result),
            f"The old text was there exactly once, but you refused the edit: {shown(result)}.",
        )
        expect(
            after != text,
            f"You returned {shown(result)}, but the file is unchanged. It changes only when "
            "`project.write(path, ...)` runs with the new text.",
        )
        wanted = text.replace(once, replacement)
        expect(after == wanted, f"The file should hold {shown(wanted)}, not {shown(after)}.")
        expect(
            result and not is_error(result),
            f"The edit worked, but the model would read {shown(result)}. Tell it that it worked.",
        )

    missing, after = edit(attempt, "edit_file", path, text, attempt.word(), new)
    expect(
        after == text, f"The old text was not there, yet you changed the file to {shown(after)}."
    )
    expect(
        is_error(missing),
        f"The old text was not in the file, and you returned {shown(missing)}. The model would "
        "think that its edit was made. Return a message that starts with `Error:`.",
    )
    unclear, after = edit(attempt, "edit_file", path, text, twice, new)
    expect(
        after == text,
        "The old text was in the file twice, and you changed the file anyway. You cannot know "
        "which one the model meant, so change nothing.",
    )
    expect(
        is_error(unclear),
        f"The old text was there twice, and you returned {shown(unclear)}. Start with `Error:`.",
    )
    expect(
        unclear != missing,
        "The model gets the same error for no match as for two, so it cannot tell what to do "
        "next. Say which it was.",
    )
    expect_docstring(attempt.get("edit_file"))
    return "An edit now lands exactly where the model meant, or not at all."


@exercise("edit_code")
def edit_code(attempt):
    name, old, new = attempt.word(), attempt.word(), attempt.word()
    edited = []

    def record(path, old, new):
        edited.append((path, old, new))
        return f"Edited {name}."

    with attempt.replacing(edit_file=record):
        for path in (f"test_{name}.py", f"./test_{name}.py", f"tests/test_{name}.py"):
            result = attempt.call("edit_code", path, old, new)
            report = expect if "/" in path else expect_started
            report(not edited, f"The model can still edit the test file {shown(path)}.")
            expect(
                is_error(result),
                f"For a test file you returned {shown(result)}. Start your refusal with `Error:`.",
            )
        for path in (f"{name}.py", "latest_prices.py"):
            edited.clear()
            result = attempt.call("edit_code", path, old, new)
            expect(
                edited == [(path, old, new)],
                f"{shown(path)} is not a test file, but `edit_file` did not get its edit, once "
                "and unchanged.",
            )
            expect(
                result == f"Edited {name}.",
                f"You returned {shown(result)}. Return what `edit_file` returns.",
            )
    expect_docstring(attempt.get("edit_code"))
    return "Now this tool cannot move the goalposts."
