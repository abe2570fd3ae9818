from looplab.exercises import exercise, expect, expect_started, shown


@exercise("matching")
def matching(attempt):
    city, other, fruit = (attempt.word() for _ in range(3))
    rows = [
        {"city": city, "fruit": fruit},
        {"city": other, "fruit": fruit},
        {"city": city.title(), "fruit": other},
        {"city": f"{city} north", "fruit": other},
    ]
    trials = [
        ({"fruit": fruit}, [0, 1], "Keep every row that has the value, and no others."),
        ({"city": other, "fruit": fruit}, [1], "A row must have all of the values."),
        ({"city": other, "fruit": other}, [], "A row must have all of the values."),
        ({"city": "", "fruit": fruit}, [0, 1], 'A value of `""` fits any row.'),
        ({"city": city.upper()}, [0, 2], "Compare the whole cell, with both in lower case."),
    ]
    for wanted, kept, advice in trials:
        given = [dict(row) for row in rows]
        found = attempt.call("matching", given, wanted)
        expect_started(found is not None, "`matching` does not return anything yet.")
        expect(isinstance(found, list), f"You returned {shown(found)}. Return a list of rows.")
        expect(given == rows, "You changed the table. The next question needs it as it was.")
        expect(
            found == [rows[index] for index in kept],
            f"For {shown(wanted)} you returned {shown(found)}. {len(kept)} of the 4 rows should "
            f"be there. {advice}",
        )
    return "It can pick rows out of any table, by any of its columns."


@exercise("add_up")
async def add_up(attempt):
    column, number = attempt.word(), attempt.number()

    def rows(*cells):
        return [{"amount": "1", column: cell} for cell in cells]

    trials = [
        (["2", str(number)], number + 2, "Add up the column that you are given."),
        (["2.25", "-0.50"], 1.75, "Keep the decimals, and the minus of a refund."),
        ([f"{number:,}.00", "1"], number + 1, "A comma only marks thousands."),
        (["", "5"], 5, "An empty cell counts as 0."),
        (["0.101", "0.21"], 0.31, "Round the total to two decimals."),
        ([], 0, "With no rows, the total is 0."),
    ]
    for cells, total, advice in trials:
        found = attempt.call("add_up", rows(*cells), column)
        expect_started(found is not None, "`add_up` does not return anything yet.")
        expect(found == total, f"For {shown(cells)} you returned {shown(found)}. {advice}")

    async def unreadable():
        return attempt.get("add_up")(rows("5", "about ten"), column)

    run = await attempt.run(unreadable, tolerant=True)
    expect(
        isinstance(run.error, ValueError),
        'One cell said "about ten", and no `ValueError` came. Nobody would know that the total '
        "is wrong.",
    )
    return "Python does the sums, so the model does not have to."
