"""`packages` in course.toml, against an index on loopback."""

import io
import json
import os
import zipfile

import pytest
import zstandard

from looplab_site.authoring import check_course, course_packages
from looplab_site.authoring.references import ON_EVERY_SITE
from looplab_site.bundles import Bundles, build_bundles
from looplab_site.bundles.packs import zip_bytes
from looplab_site.course import CourseError
from looplab_site.errors import BuildError
from looplab_site.files import content, write_json
from looplab_site.site.packages import packages_for
from tests.looplab_site.courses import code, write_course
from tests.wheels import lock_entry, serve_index, wheel

FOR_PYODIDE = "cp314-cp314-pyemscripten_2026_0_wasm32"
ARRAYS = wheel("arrays", "2.0", tag=FOR_PYODIDE)
LIBRARY = {"libsums-1.0.zip": zip_bytes({"libsums.so": b"code"})}
NEEDS = [
    "pydantic>=2",
    "arrays; sys_platform == 'emscripten'",
    "native; sys_platform != 'emscripten'",
    "tea-colours; extra == 'colour'",
]
ON_PYPI = {
    **wheel("tea-report", requires=NEEDS),
    **wheel("tea-colours", source="GREEN = 'sencha'"),
    **wheel("arrays", "3.0"),
    **wheel("native", tag="cp314-cp314-manylinux_2_28_x86_64"),
}


@pytest.fixture
def index(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    with serve_index(ON_PYPI, ARRAYS | LIBRARY) as server:
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        monkeypatch.setenv("PIP_INDEX_URL", server.index)
        monkeypatch.setenv("LOOPLAB_PYODIDE_URL", server.distribution)
        monkeypatch.setenv("LOOPLAB_CACHE", str(tmp_path / "cache"))
        yield server


@pytest.fixture
def bundles(tmp_path, index):
    """As much of a site's bundles as packages need."""
    lock = lock_entry(ARRAYS, ["libsums"]) | lock_entry(LIBRARY, install_dir="dynlib")
    listings = {
        "pyodide-lock.json": {"version": "314", "packages": lock},
        "licenses.json": {"packages": [{"name": "pydantic", "versionInfo": "2.14"}]},
        "index.json": {},
    }
    folder = tmp_path / "bundles"
    write_json(listings, folder)
    return Bundles(*[folder] * 5)


def entries(packages):
    return json.loads(packages.index)["packages"]


def test_dependencies_are_those_of_the_browser_and_pyodides_builds_come_first(bundles, index):
    packages = packages_for(bundles, ["Tea_Report[colour]"])
    found = entries(packages)
    versions = {name: entry["version"] for name, entry in found.items()}
    assert versions == {"tea-report": "1.0", "arrays": "2.0", "tea-colours": "1.0"}
    assert found["tea-report"]["imports"] == ["tea_report"]
    pack = zstandard.decompress(content(packages.files[f"packages/{found['arrays']['pack']}"]))
    names = zipfile.ZipFile(io.BytesIO(pack)).namelist()
    assert {"usr/lib/libsums.so", "lib/python3.14/site-packages/arrays/__init__.py"} <= set(names)
    assert "The licence of tea-report." in packages.licenses[-1].read_text()

    index.seen.clear()
    assert packages_for(bundles, ["Tea_Report[colour]"]) == packages and not index.seen


def test_a_version_that_pyodide_lacks_comes_from_the_index(bundles):
    assert entries(packages_for(bundles, ["arrays>=3"]))["arrays"]["version"] == "3.0"


@pytest.mark.parametrize(
    ("wanted", "words"),
    [("native", "built for Pyodide"), ("pydantic<2", "already has pydantic 2.14")],
)
def test_a_package_that_cannot_work_stops_the_build(bundles, wanted, words):
    with pytest.raises(BuildError, match=words):
        packages_for(bundles, [wanted])


def test_a_damaged_download_is_refused_and_not_kept(bundles, index):
    [path] = (f"/pyodide/{name}" for name in ARRAYS)
    whole, index.files[path] = index.files[path], b"<html>Sign in to the network</html>"
    with pytest.raises(BuildError, match="not the file"):
        packages_for(bundles, ["arrays"])
    index.files[path] = whole
    assert "arrays" in entries(packages_for(bundles, ["arrays"]))


def course_with(folder, packages):
    lesson = "# Tea\n\n" + code("import tea_colours\nassert tea_colours.GREEN == 'sencha'")
    return write_course(folder, {"50-tea": lesson}, settings=f"packages = {packages}")


def test_check_runs_a_lesson_on_a_package_that_this_python_lacks(bundles, tmp_path, monkeypatch):
    monkeypatch.setattr(course_packages, "build_bundles", lambda progress: bundles)
    [problem] = check_course(course_with(tmp_path / "without", []))
    assert "list it under `packages`" in problem.message
    assert check_course(course_with(tmp_path / "with", ["tea-colours"])) == []


def test_a_mistyped_entry_is_reported_at_its_line(tmp_path):
    with pytest.raises(CourseError, match=r"course.toml:2.*`numpy, pandas` is not a package"):
        check_course(course_with(tmp_path, ["numpy, pandas"]))


def test_check_knows_the_packages_that_every_site_has():
    served = entries(packages_for(build_bundles()))
    imports = {name for entry in served.values() for name in entry["imports"]}
    in_kernel = {"IPython", "js", "looplab", "practice_model", "pygments", "pyodide"}
    assert {"openai", "pydantic", "pydantic_ai"} <= ON_EVERY_SITE - in_kernel <= imports
