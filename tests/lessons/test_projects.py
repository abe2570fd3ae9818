"""The starting projects do what their briefs say, here and at home."""

import pytest

from tests.lessons.at_home import chat_with
from tests.lessons.reading import assert_suggestions, says, solved
from tests.looplab.take_home.projects import pytest_in, taken_home


@pytest.mark.parametrize(
    ("project", "suggestions", "data"),
    [
        (
            "project-csv",
            {
                "How much did we spend on software?": r"\b87\b",
                "How much did we spend on coffee?": "meals, repairs",
            },
            "expenses.csv",
        ),
        (
            "project-documents",
            {
                "How many days of holiday do I get?": r"\[leave\.md\].*28 days",
                "What is the vacation allowance?": "nothing",
            },
            "policies/leave.md",
        ),
    ],
)
def test_an_assistant_passes_its_cases_here_and_at_home(project, suggestions, data, tmp_path):
    run = solved(project)
    assert run.cell("for case in CASES").text.count("True") == 3
    assert_suggestions(run, suggestions)
    home = taken_home(run, tmp_path)
    assert (home / data).is_file()
    assert "3 passed" in pytest_in(home)


def test_the_search_for_a_hotel_finds_the_meal_too():
    asked = solved("project-documents").cell('await assistant("What is the limit for a hotel')
    assert "meal" in asked.calls[-1].request["messages"][-1]["content"]
    assert says(asked.value, r"\[travel\.md\].*120")


def test_the_game_is_won_only_by_its_rules_here_and_at_home(tmp_path):
    run = solved("project-game")
    cheat = run.cell('await play(["Take the teapot"').text
    assert says(cheat, "no teapot here(.|\n)*need the key")
    assert "won" not in cheat
    assert run.cell('await play(["Go north"').text.count("You have won!") == 1
    assert says(run.interact().text, "in the shop(.|\n)*in the kitchen")
    moves = ["Go north", "Take the key", "Go south", "Go down", "Take the teapot"]
    assert "You have won!" in chat_with(taken_home(run, tmp_path) / "agent.py", *moves)
