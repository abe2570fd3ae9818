from looplab.exercises import exercise, expect, expect_started, shown
from looplab.exercises.expectations import expect_docstring


def is_error(result):
    return isinstance(result, str) and result.lower().startswith("error")


def world(attempt):
    """The player is in a hall with a coin. A key lies in the yard, and opens the vault."""
    hall, yard, vault, coin, key = (attempt.word() for _ in range(5))
    rooms = {
        hall: {"exits": {"east": yard, "up": vault}},
        yard: {"exits": {"west": hall}},
        vault: {"exits": {"down": hall}, "needs": key},
    }
    return rooms, {"room": hall, "items": {coin: hall, key: yard}}


@exercise("take")
def take(attempt):
    rooms, game = world(attempt)
    coin, key = game["items"]
    with attempt.replacing(ROOMS=rooms, GAME=game):
        result = attempt.call("take", coin)
        taken = game["items"].get(coin) == "bag"
        expect_started(taken or result is not None, "`take` does not do anything yet.")
        expect(taken, 'The item was in the room, but its place is not `"bag"` afterwards.')
        expect(
            result and not is_error(result),
            f"The item was taken, but you returned {shown(result)}. Say that it worked.",
        )
        before = dict(game["items"])
        for item, case in [(key, "in another room"), (attempt.word(), "not in the game")]:
            result = attempt.call("take", item)
            expect(game["items"] == before, f"The player got an item that was {case}.")
            expect(
                is_error(result),
                f"For an item that was {case}, you returned {shown(result)}. Start with `Error:`.",
            )
    expect_docstring(attempt.get("take"))
    return "The player can take what is there, and nothing else."


@exercise("go")
def go(attempt):
    rooms, game = world(attempt)
    (hall, yard, vault), (_, key) = rooms, game["items"]
    with attempt.replacing(ROOMS=rooms, GAME=game):
        result = attempt.call("go", "east")
        expect_started(game["room"] != hall or result is not None, "`go` does nothing yet.")
        expect(game["room"] == yard, 'The exit was open, but `GAME["room"]` is not the next room.')
        expect(
            yard in str(result) and not is_error(result),
            f"After the move you returned {shown(result)}. Return `look()`, from the new room.",
        )
        for direction, case in [("north", "there was no exit"), ("up", "the room was locked")]:
            game["room"] = hall
            result = attempt.call("go", direction)
            expect(game["room"] == hall, f"The player moved, though {case}.")
            expect(
                is_error(result), f"When {case}, you returned {shown(result)}. Start with `Error:`."
            )
        expect(key in result, f"You returned {shown(result)}. Name the item that the room needs.")
        game["items"][key] = "bag"
        attempt.call("go", "up")
        expect(game["room"] == vault, "The needed item was in the bag, but the door stayed shut.")
    expect_docstring(attempt.get("go"))
    return "No wording can open that door. Only the key can."
