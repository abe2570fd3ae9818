import textwrap

import pytest
from typer.testing import CliRunner

from looplab_site.authoring.mutation import try_mutants
from looplab_site.cli import app
from looplab_site.course import load_course
from tests.looplab_site.courses import code, line_of, region, write_course

SOLUTION = "def size(n):\n    if n < 0:\n        return 0\n    return n"
CHECKS = """\
from looplab.exercises import exercise, expect


@exercise("size")
def size(attempt):
"""
WEAK = '    expect(attempt.call("size", 5) == 5, "Five is five.")\n'
STRONG = WEAK + '    expect(attempt.call("size", -5) == 0, "Below zero is zero.")\n'


@pytest.fixture
def mutate(tmp_path):
    def mutate(check, answers=""):
        lesson = (
            "# Size\n\n"
            + code("from looplab import check")
            + code('def size(n):\n    pass\n\n\nawait check("size")', "exercise")
            + region("Use `if`.", "hint")
            + code(SOLUTION, "solution")
        )
        files = {"lesson.md": lesson, "checks.py": CHECKS + check, "answers.md": answers}
        [lesson] = load_course(write_course(tmp_path, {"01-size": files})).lessons
        return try_mutants(lesson)

    return mutate


def test_a_strong_check_has_no_problems_and_its_advice_is_listed(mutate):
    summary, problems = mutate(STRONG)
    assert problems == []
    assert summary.startswith("6 mutants\n")
    assert "size: Drop `return 0`\n    Below zero is zero." in summary


def test_what_a_check_never_tries_is_reported_at_its_line(mutate):
    lines = [line_of(problem.place).strip() for problem in mutate(WEAK)[1]]
    assert lines == ["if n < 0:", "if n < 0:", "return 0"]


def test_the_answer_that_a_problem_offers_excuses_only_that_mutant(mutate):
    first, *others = mutate(WEAK)[1]
    offered = textwrap.dedent(first.message.partition("answers.md:\n")[2])
    assert mutate(WEAK, code(offered + "  # harmless"))[1] == others


def test_a_check_that_raises_is_reported_at_its_own_line(mutate):
    [problem] = mutate('    assert attempt.call("size", 5) + 0 >= 0\n' + STRONG)[1]
    assert "The check raised TypeError" in problem.message
    assert "Drop `return n`" in problem.message and "+ 0" in line_of(problem.place)


def test_the_command_fails_and_shows_the_advice(mutate, tmp_path):
    mutate(WEAK)
    result = CliRunner().invoke(app, ["check", str(tmp_path), "--mutate"])
    assert result.exit_code == 1
    assert "Five is five." in result.output and "3 problems." in result.output


def test_a_check_that_fails_the_solution_proves_nothing(mutate):
    [problem] = mutate('    expect(False, "No.")\n')[1]
    assert "no solution that passes" in problem.message
