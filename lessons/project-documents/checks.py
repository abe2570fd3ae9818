from pathlib import Path
from tempfile import TemporaryDirectory

from looplab.exercises import exercise, expect, expect_started, shown


@exercise("passages_in")
def passages_in(attempt):
    first, second, third = (f"{attempt.word()} café" for _ in range(3))
    two_lines = f"{second}\nand its second line"
    contents = {"a.txt": f"{first}\n\n\n\n\n{two_lines}\n\n", "b.md": f"{third}\n"}
    with TemporaryDirectory() as folder:
        for name, text in contents.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        found = attempt.call("passages_in", [Path(folder, name) for name in contents])
    expect_started(found is not None, "`passages_in` does not return anything yet.")
    expect(
        isinstance(found, list)
        and all(isinstance(each, dict) and {"source", "text"} <= each.keys() for each in found),
        f'You returned {shown(found)}. Return one list of dicts, each with "source" and "text".',
    )
    texts, sources = ([each[key] for each in found] for key in ("text", "source"))
    expect(all(str(text).strip() for text in texts), "One passage is empty. Leave those out.")
    expect(
        texts == [first, two_lines, third],
        f"The two files hold three paragraphs, one of them two lines long. Your texts are "
        f"{shown(texts)}. Cut each file at its empty lines, and strip each paragraph.",
    )
    expect(
        sources == ["a.txt", "a.txt", "b.md"],
        f"Your sources are {shown(sources)}. Each should be just its file's name, as text.",
    )
    return "Each passage knows where it came from, so an answer can say so."


@exercise("best_passages")
def best_passages(attempt):
    words = [attempt.word() for _ in range(5)]
    sharing = {n: {"source": "a.md", "text": " ".join(["The", *words[:n]])} for n in range(5)}

    def ranked(*counts):
        given = [sharing[count] for count in counts]
        found = attempt.call("best_passages", f"the {' '.join(words).upper()}", given)
        expect_started(found is not None, "`best_passages` does not return anything yet.")
        expect(
            isinstance(found, list) and all(each in sharing.values() for each in found),
            f"You returned {shown(found)}. Return a list of the passages that you were given.",
        )
        return [len(each["text"].split()) - 1 for each in found]

    for counts, right, advice in [
        ((1, 3, 2), [3, 2, 1], "The one that shares most comes first."),
        ((2, 1, 3, 4), [4, 3, 2], "Return the best three."),
        ((0, 1), [1], "Leave out a passage that shares none."),
        ((0,), [], "Leave out a passage that shares none."),
    ]:
        found = ranked(*counts)
        expect(
            found == right,
            f"The passages shared {list(counts)} keywords with the query, and you returned those "
            f"that share {found}. {advice}",
        )
    return "It finds the best passages, and finds nothing when there is nothing."
