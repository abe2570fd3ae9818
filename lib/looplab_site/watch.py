"""Rebuilds a course whenever one of its files changes."""

from collections.abc import Callable
from pathlib import Path

import watchfiles

from looplab_site.cache import cache_folder
from looplab_site.console import errors
from looplab_site.course import Course, CourseError
from looplab_site.errors import BuildError


def rebuild_on_change(course: Course, out: Path, rebuild: Callable[[], object]) -> None:
    """Runs until it is interrupted. After a failed build, the last good site stays up."""
    folders = {course.folder, *(lesson.folder.parent for lesson in course.lessons)}
    ours = [out.resolve(), cache_folder()]
    wanted = watchfiles.DefaultFilter()

    def is_source(change: watchfiles.Change, path: str) -> bool:
        written_by_build = any(Path(path).is_relative_to(folder) for folder in ours)
        return wanted(change, path) and not written_by_build and ".ipynb_checkpoints" not in path

    # An empty set of changes comes each half second, and the first shows that watching has begun.
    batches = watchfiles.watch(
        *folders, watch_filter=is_source, rust_timeout=500, yield_on_timeout=True
    )
    for number, changes in enumerate(batches):
        if number == 0:
            errors.print("Watching for changes. Reload the page to see one.")
        try:
            if changes:
                rebuild()
        except (BuildError, CourseError) as error:
            errors.print(f"{error}\nThe last good site is still being served.")
