import math

from looplab.exercises import exercise, expect, expect_started, shown


@exercise("pass_rate")
async def pass_rate(attempt):
    async def expect_rate(outcomes):
        cases = [{"question": attempt.word(), "expect": attempt.word()} for _ in range(2)]
        answers, tried = {case["question"]: case["expect"] for case in cases}, []
        crash = RuntimeError("The reply was cut off.")

        async def fake_agent(question, seed):
            tried.append((question, seed))
            if outcomes[seed] == "crash":
                raise crash
            return f"It is {answers[question]}." if outcomes[seed] == "pass" else "No idea."

        run = await attempt.run("pass_rate", fake_agent, cases, len(outcomes), tolerant=True)
        expect(
            run.error is not crash,
            "One run crashed, and that ended the whole eval. Catch the exception and go on.",
        )
        run.expect_clean()
        # Code that has been started gets to see what it printed, which may be its own error.
        report = expect_started if run.value is None and not run.printed else expect
        report(tried, 'No run took place. Each is `await run(case["question"], seed)`.')
        expect(
            all(isinstance(asked, str) and isinstance(seed, int) for asked, seed in tried),
            f'`run` takes `case["question"]` and then the seed, but it got {shown(tried[0])}.',
        )
        expect(
            sorted(tried) == sorted((q, seed) for q in answers for seed in range(len(outcomes))),
            f"With 2 cases and `repeats={len(outcomes)}`, the seeds that you used were "
            f"{shown([seed for _, seed in tried])}. Run each case once with each seed in "
            "`range(repeats)`.",
        )
        expect(
            run.value != 0,
            "Some runs were right, but you returned 0. An `except` can hide a slip in your own "
            "code, so print any error that it catches.",
        )
        passed, crashed = 2 * outcomes.count("pass"), 2 * outcomes.count("crash")
        right = passed / len(tried)
        seen = f"{passed} of {len(tried)} runs passed, so the rate is {right:.2f}, but you "
        seen += f"returned {shown(run.value)}."

        def is_near(rate):
            return isinstance(run.value, int | float) and math.isclose(
                run.value, rate, abs_tol=0.01
            )

        expect(not (is_near(passed) or is_near(100 * right)), f"{seen} It is a share, from 0 to 1.")
        expect(
            not (crashed and is_near(passed / (len(tried) - crashed))),
            f"{seen} That leaves out the {crashed} that crashed, and a crash counts as a failure.",
        )
        expect(is_near(right), seen)

    await expect_rate(["pass", "fail", "pass", "pass"])
    await expect_rate(["fail", "pass", "crash", "crash", "pass"])
    return "Now you can measure a change, and stop guessing."


@exercise("grade_number")
def grade_number(attempt):
    number = attempt.number()

    def passes(answer):
        return attempt.call("grade_number", answer, {"expect": str(number)})

    expect_started(not passes(f"We have {number}0."), f"{number}0 still passes for {number}.")
    for answer in (f"We have {number} packs.", f"It is {number}.", f"{number}, and 3 on order"):
        verdict = passes(answer)
        expect(
            verdict,
            f"For {shown(answer)} you returned {shown(verdict)}. It should pass for {number}.",
        )
    for answer in (f"We have 1{number}.", f"It weighs {number}.5 grams.", "None at all."):
        expect(not passes(answer), f"You passed {shown(answer)}. It should fail for {number}.")
