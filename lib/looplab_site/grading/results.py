"""Writes the folder of results."""

from pathlib import Path

from looplab_site.errors import BuildError

from .gradebook import marks_csv
from .marks import Row
from .report import feedback_pages, report_html
from .scheme import Scheme


def prepare(out: Path) -> None:
    """Fails now, rather than after the marking, if the folder cannot be written."""
    try:
        (out / "feedback").mkdir(parents=True, exist_ok=True)
        if (out / "marks.csv").exists():
            (out / "marks.csv").open("ab").close()  # Excel locks a file that it has open
    except OSError as error:
        raise _unwritable(error) from error


def write_results(out: Path, scheme: Scheme, rows: list[Row], warnings: list[str]) -> Path | None:
    """Returns where an earlier marks.csv was put, since the instructor may have edited it."""
    marks, table, kept = out / "marks.csv", marks_csv(scheme, rows), None
    try:
        if marks.exists() and marks.read_bytes() != table:
            names = (out / f"marks-earlier-{n}.csv" for n in range(1, 10**6))
            kept = marks.rename(next(name for name in names if not name.exists()))
        marks.write_bytes(table)
        (out / "report.html").write_bytes(report_html(scheme, rows, warnings))
        for stale in (out / "feedback").glob("*-feedback.html"):
            stale.unlink()
        for name, page in feedback_pages(scheme, rows):
            (out / "feedback" / name).write_bytes(page)
    except OSError as error:
        raise _unwritable(error) from error
    return kept


def _unwritable(error: OSError) -> BuildError:
    return BuildError(f"Cannot write {error.filename or 'the results'}: {error.strerror}.")
