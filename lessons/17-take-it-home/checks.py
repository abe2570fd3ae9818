from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from looplab.exercises import exercise, expect, expect_started, shown
from looplab.exercises.expectations import expect_docstring


async def try_shell(attempt, command, allowed):
    """The run, the (command, shell) pairs that it started, and the output that they gave."""
    started, output = [], attempt.word()

    def pretend(command, shell=False, **options):
        started.append((command, shell))
        as_text = options.get("text") or options.get("encoding")
        printed = output if as_text else output.encode()
        return SimpleNamespace(returncode=0, stdout=printed, stderr=printed[:0])

    with attempt.replacing(subprocess=SimpleNamespace(run=pretend, PIPE=-1, STDOUT=-2, DEVNULL=-3)):
        run = await attempt.run("shell", command, answers=[allowed])
    return run, started, output


@exercise("shell")
async def shell(attempt):
    long_command = "; ".join(f"echo {attempt.word()}" for _ in range(20))
    for command in (f"sort {attempt.word()}", f"echo {attempt.word()}", long_command):
        for allowed in (False, True):
            run, started, output = await try_shell(attempt, command, allowed)
            expect_started(run.asked or started, "`shell` does not ask or run anything yet.")
            expect(
                run.asked,
                f"{shown(command)} ran without asking. Start with `await approve(...)`, and ask "
                "for every command: there is no sure way to tell a harmless one by its looks.",
            )
            expect(
                command in f"{run.asked[0]['question']} {run.asked[0]['details']}",
                "The person cannot see the whole command, so they cannot know what they allow.",
            )
            if not allowed:
                expect(not started, "The person said no, and the command ran anyway.")
                expect(
                    run.value,
                    f"After a no you returned {shown(run.value)}. Tell the model what happened.",
                )
                continue
            expect(len(started) == 1, f"After a yes, {len(started)} commands ran. Run it once.")
            expect(
                started[0][0] == command,
                f"The person allowed {shown(command)}, but you ran {shown(started[0][0])}.",
            )
            expect(
                started[0][1],
                "The command ran without a shell. Use `run_program(command, shell=True)`.",
            )
            expect(
                output in str(run.value),
                f"You returned {shown(run.value)}. "
                "Return the command's result, for the model to read.",
            )
    expect_docstring(attempt.get("shell"))
    return "Nothing runs on your computer unless you have seen it and said yes."


@exercise("read_file")
def read_file(attempt):
    note, secret = attempt.word(), attempt.word()
    attempt.get("FOLDER")
    with TemporaryDirectory() as temporary:
        home = Path(temporary).resolve()
        for name in ("notes/a.txt", "notes/old/b.txt", "key.txt", "notes-private/key.txt"):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(secret if "key" in name else note)
        with attempt.replacing(FOLDER=home / "notes"):
            for path in ("../key.txt", str(home / "key.txt"), "../notes-private/key.txt"):
                result = str(attempt.call("read_file", path))
                report = expect_started if path == "../key.txt" else expect
                report(
                    secret not in result, f"The path {shown(path)} still gets out of the folder."
                )
                expect(
                    "error" in result.lower(),
                    f"For a path outside you returned {shown(result)}. Start with `Error:`.",
                )
            for path in ("a.txt", "old/b.txt"):
                result = attempt.call("read_file", path)
                expect(
                    result == note,
                    f"{shown(path)} is in the folder, but you returned {shown(result)}, not its "
                    "text.",
                )
    expect_docstring(attempt.get("read_file"))
    return "This tool reads your notes, and nothing else."
