import math

from looplab.exercises import exercise, expect, expect_started, shown


def close(value, wanted):
    return isinstance(value, int | float) and math.isclose(value, wanted, abs_tol=1e-6)


@exercise("cosine")
def cosine(attempt):
    scale = attempt.number()
    for a, b, wanted, what in [
        ([1, 0], [1, 0], 1, "are the same"),
        ([1, 0], [0, 1], 0, "are at right angles"),
        ([0.6, 0.8], [-0.6, -0.8], -1, "are opposites"),
        ([0.6, 0.8], [3 * scale, 4 * scale], 1, "point the same way, though one is longer"),
        ([2, 1, 2], [2, 3, 6], 19 / 21, "give a sum of 19, and have the lengths 3 and 7"),
    ]:
        value = attempt.call("cosine", a, b)
        expect_started(value is not None, "`cosine` does not return anything yet.")
        expect(
            close(value, wanted),
            f"{shown(a)} and {shown(b)} {what}, so the answer is {wanted:.3g}. "
            f"You returned {shown(value)}.",
        )
    return "That one formula is the heart of every vector database."


@exercise("recall_at")
async def recall_at(attempt):
    names = [attempt.word() for _ in range(4)]
    # The right passage comes first, second, third, first again, and not at all.
    questions = {attempt.word(): name for name in [*names[:3], names[0], attempt.word()]}

    async def search(question):
        return list(names)

    for k, found in [(2, 3), (1, 2), (3, 4)]:
        run = await attempt.run("recall_at", k, search, questions, model=[])
        expect_started(run.value is not None, "`recall_at` does not return anything yet.")
        expect(
            close(run.value, found / 5),
            "For five questions, the right passage came first, second, third, first and not at "
            f"all. With `k` = {k}, that is {found} of 5, or {found / 5}. "
            f"You returned {shown(run.value)}.",
        )
    return "Now a change to the search is something that you can measure."


@exercise("unseen_citations")
def unseen_citations(attempt):
    seen, other, invented = f"Spare {attempt.word()}", attempt.word(), f"On {attempt.word()}"
    for answer, wanted in [
        (f"Yes [{invented}].", [invented]),
        (f"Yes [{seen}].", []),
        (f"Yes [{seen}], and no [{invented}].", [invented]),
        ("I do not know.", []),
    ]:
        names = attempt.call("unseen_citations", answer, [seen, other])
        expect_started(names is not None, "`unseen_citations` does not return anything yet.")
        expect(
            names == wanted,
            f"The search gave {shown([seen, other])}, and the answer was {shown(answer)}. "
            f"That should give {shown(wanted)}, not {shown(names)}.",
        )
    return "That catches an invented source. Whether a real one supports the answer is harder."
