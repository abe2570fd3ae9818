"""Puts a course and the bundles together as a folder of static files."""

import json
import tempfile
from pathlib import Path

from looplab_site.authoring.course_packages import course_packages
from looplab_site.authoring.references import missing_from_site
from looplab_site.bundles import build_bundles
from looplab_site.cache import cache_folder
from looplab_site.course import Course, Problem, bundled_lessons_folder, manifest
from looplab_site.course.folders import lesson_folders
from looplab_site.course.so_far_listing import so_far_listing
from looplab_site.files import SiteFiles, files_in, under
from looplab_site.pages import write_pages
from looplab_site.progress import Progress, silent
from looplab_site.site.app import app_files
from looplab_site.site.downloads import licenses_text, practice_model_app
from looplab_site.site.kernel import kernel_for
from looplab_site.site.leaks import refuse_keys
from looplab_site.site.lessons import checks_sources, lesson_files, notebook_files
from looplab_site.site.offline import with_offline_copy
from looplab_site.site.packages import packages_for
from looplab_site.site.publish import publish, require_site_folder
from looplab_site.site.tab_models import gather_tab_models


def build_site(course: Course, out: Path, progress: Progress = silent) -> list[Problem]:
    """Writes the site to `out`, which is left as it was if anything goes wrong.

    Returns the lessons' own faults, with which the site is still built.
    """
    require_site_folder(out)
    notebooks, checks = notebook_files(course), checks_sources(course)
    models = gather_tab_models(course.settings.tab_models)
    described = {**manifest(course), "tab_models": models.offers}
    listing = {"course.json": json.dumps(described, indent=1).encode()}
    listing["so-far.json"] = json.dumps(so_far_listing(course)).encode()
    data = lesson_files(course)
    refuse_keys({**notebooks, **checks, **listing, **data}, course)
    bundles = build_bundles(progress)
    with (
        course_packages(course.settings, progress) as importable,
        tempfile.TemporaryDirectory() as scratch,
    ):
        with progress("Running the lessons for their reading pages"):
            problems = write_pages(course, Path(scratch), cache_dir=cache_folder() / "pages")
        pages = files_in(Path(scratch))
        refuse_keys(pages, course)
        packages = packages_for(bundles, course.settings.packages)
        kernel = kernel_for(bundles, checks, packages)
        files: SiteFiles = {
            **under("app", {**app_files(bundles, course, kernel), **notebooks}),
            **under("assets", files_in(bundles.web / "assets")),
            **pages,
            **listing,
            **data,
            "downloads/practice_model.pyz": practice_model_app(),
            "licenses.txt": licenses_text(bundles, packages.licenses).encode(),
        }
        with progress("Writing the site"):
            files = with_offline_copy(files, bundles.web / "workers")
            # Models are kept apart, once a learner agrees. Without .nojekyll, GitHub Pages drops
            # files whose names start with an underscore.
            publish({**files, **models.files, ".nojekyll": b""}, out)
    problems += models.warnings
    known = lesson_folders(course.folder) | lesson_folders(bundled_lessons_folder())
    missing = (missing_from_site(lesson, known, importable) for lesson in course.published)
    return [problem for found in missing for problem in found] + problems
