"""How many model-written conversations end right, are declined, or go wrong.

usage: python -m benchmarks.practice_model.conversations [--misses] [SET ...]

The rules were never tuned on the sets `ordinary` and `tricky`. Once a rule is changed for one of
their misses, move the set into `tuned` and write a new one.
"""

import sys
from collections import Counter

from tests.practice_model.reasoning.conversations.script import load


def main() -> None:
    for name in [word for word in sys.argv[1:] if word != "--misses"] or ["ordinary", "tricky"]:
        played = [script.play() for script in load(name)]
        if "--misses" in sys.argv:
            print(*(f"{outcome}: {turn}" for outcome, turn in played if turn), sep="\n")
        counts = Counter(outcome for outcome, _ in played)
        shown = ", ".join(f"{counts[one]} {one}" for one in ("right", "declined", "wrong"))
        print(f"{name}: {len(played)} conversations, {shown}")


if __name__ == "__main__":
    main()
