"""The benchmark's results as Markdown."""

from collections.abc import Mapping, Sequence
from statistics import median

from benchmarks.startup.visits import Sample

Results = Mapping[tuple[str, str], Sequence[Sample]]
"""Samples, by scenario and link."""

# Each scenario's label, and the most that its time may be of stock's.
SCENARIOS = {
    "bare": ("A bare Pyodide page, to its first output", None),
    "stock": ("Stock JupyterLite, to its first output", None),
    "cold": ("Looplab lesson 1, to the first model answer", 0.27),
    "prerendered": ("The same, by the link on a page open for 20 s", 0.12),
    "after reading": ("The same, where the browser does not prerender", None),
    "next": ("Going on to lesson 2, to its first model answer", 0.06),
    "reading": ("A reading page, until readable", 0.05),
}
COLD_BYTES_RATIO = 0.7
READING_PAGE_BYTES = 200_000
ONE_LESSON = "One lesson"
MEMORY_GROWTH = 1.3


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def verdict(value: float, most: float | None) -> str:
    return f"{value:.2f}" + (" **(missed)**" if most is not None and value > most else "")


def times(results: Results, links: Sequence[str]) -> str:
    def seconds(scenario: str, link: str) -> float:
        return median(sample.seconds for sample in results[scenario, link])

    rows = []
    for scenario, (label, most) in SCENARIOS.items():
        row = [label]
        for link in links:
            ratio = seconds(scenario, link) / seconds("stock", link)
            row += [f"{seconds(scenario, link):.2f} s", verdict(ratio, most)]
        rows.append([*row, str(most or "")])
    return table(["Time", *(cell for link in links for cell in (link, "of stock")), "Target"], rows)


def downloads(results: Results, link: str, reading_page: int) -> str:
    def size(scenario: str) -> float:
        return median(sample.bytes for sample in results[scenario, link])

    rows = []
    for scenario in ("bare", "stock", "cold", "after reading", "next"):
        most = COLD_BYTES_RATIO if scenario == "cold" else None
        ratio = verdict(size(scenario) / size("stock"), most)
        rows.append(
            [SCENARIOS[scenario][0], f"{size(scenario) / 1e6:.2f} MB", ratio, str(most or "")]
        )
    heavy = f"{reading_page / 1000:.0f} KB" + " **(missed)**" * (reading_page > READING_PAGE_BYTES)
    rows.append(["The heaviest reading page, prefetch aside", heavy, "", "200 KB"])
    return table(["Download", "Gzipped", "of stock", "Target"], rows)


def stages(results: Results, link: str) -> str:
    rows = []
    for scenario in ("stock", "cold", "prerendered", "after reading", "next"):
        samples = results[scenario, link]
        marks = [median(s.stages[stage] for s in samples) for stage in ("shown", "python")]
        marks.append(median(s.seconds for s in samples))
        rows.append([SCENARIOS[scenario][0], *(f"{mark:.2f} s" for mark in marks)])
    return table([f"Stages ({link})", "Cells shown", "Python answers", "Output drawn"], rows)


def memory(measured: Mapping[str, int]) -> str:
    rows = [
        [label, f"{size / 1e6:.0f} MB", verdict(size / measured[ONE_LESSON], MEMORY_GROWTH)]
        for label, size in measured.items()
    ]
    return table(["The tab's memory", "At rest", "of one lesson"], rows)
