"""Times `looplab grade` on made-up classes, and verifies every mark.

    PYTHONPATH=lib python benchmarks/grading.py [--students 15 30 60] [--keep FOLDER]

Each student hands in the first ten lessons. Of the answers, 70% are the solution or another right
answer, 20% a known wrong one and 10% the untouched starter. One student in 20 has an endless loop.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

from looplab_site.authoring.answers import read_answers
from looplab_site.bundles import build_bundles
from looplab_site.course import (
    Course,
    Lesson,
    bundled_lessons_folder,
    learner_notebook,
    load_course,
)

LESSONS = 10
ENDLESS = "def serve(text):\n    while True:\n        pass"


def attempt(
    course: Course, lesson: Lesson, dice: random.Random, endless: bool
) -> tuple[dict[str, Any], dict[str, str]]:
    """A student's notebook, and the marks that it should get."""
    notebook, marks = learner_notebook(course, lesson), {}
    for cell, written in zip(lesson.cells, notebook["cells"], strict=True):
        if not (exercise := cell.exercise) or exercise.optional or not exercise.solution:
            continue
        known = [answer for answer in read_answers(lesson) if answer.exercise == exercise.name]
        right = [exercise.solution, *(a.cell for a in known if a.advice is None)]
        wrong = [a.cell for a in known if a.advice is not None]
        [kind] = dice.choices([right, wrong, [cell]], weights=[7, 2, 1])
        written["source"], marks[exercise.name] = dice.choice(kind).source, str(int(kind is right))
        if endless and exercise.name == "serve":
            written["source"], marks[exercise.name] = f"{ENDLESS}\n\n{exercise.check_line}", "0"
    return notebook, marks


def write_class(course: Course, size: int, path: Path) -> dict[str, dict[str, str]]:
    """A zip as Moodle exports it. Returns the marks to expect, by participant."""
    dice, expected = random.Random(1), {}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, size + 1):
            items, marks = [], {}
            for lesson in course.lessons:
                notebook, earned = attempt(course, lesson, dice, endless=number % 20 == 10)
                items.append(
                    {"path": f"{lesson.id}.ipynb", "type": "notebook", "content": notebook}
                )
                marks |= earned
            backup = {"format": "looplab-backup", "version": 1, "items": items}
            folder = f"Student {number:02}_{number}_assignsubmission_file"
            archive.writestr(f"{folder}/backup.json", json.dumps(backup))
            expected[str(number)] = marks
    return expected


def measure(course: Course, size: int, folder: Path) -> bool:
    export, out = folder / f"class-{size}.zip", folder / f"marks-{size}"
    expected = write_class(course, size, export)
    command = [sys.executable, "-m", "looplab_site", "grade", str(course.folder), str(export)]
    command += ["--out", str(out), "--jobs=2", *(f"--lesson={x.id}" for x in course.lessons)]
    started, load = time.monotonic(), os.getloadavg()[0]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    took = time.monotonic() - started
    with (out / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["ID"]: row for row in csv.DictReader(file)}
    agree = [rows[n][name] == mark for n, marks in expected.items() for name, mark in marks.items()]
    print(
        f"{size} students: {took:.0f} s, {took / size:.2f} s each; {sum(agree)} of {len(agree)} "
        f"marks as expected; load {load:.1f} before and {os.getloadavg()[0]:.1f} after",
        flush=True,
    )
    return all(agree)


def main() -> None:
    parser = argparse.ArgumentParser(description="Times `looplab grade` on made-up classes.")
    parser.add_argument("--students", type=int, nargs="+", default=[15, 30, 60])
    parser.add_argument("--keep", type=Path, help="Keep the classes and their marks here.")
    options = parser.parse_args()
    folder = bundled_lessons_folder()
    course = load_course(folder, only=load_course(folder).settings.lesson_ids[:LESSONS])
    build_bundles()  # An installed Looplab has these ready-made.
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        sys.exit(not all([measure(course, size, work) for size in options.students]))


if __name__ == "__main__":
    main()
