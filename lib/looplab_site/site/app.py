"""The files in app/: JupyterLite, with our extension, settings and way of starting Python."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any

from looplab_site.bundles import Bundles
from looplab_site.course import Course
from looplab_site.errors import BuildError
from looplab_site.files import SiteFiles, files_in, read_json, under
from looplab_site.site.kernel import Kernel

JUPYTER = Path(__file__).parents[1] / "jupyter"
EXTENSION = "extensions/looplab"
INTERFACE_FILES = Path(__file__).with_name("interface_files.txt")


def app_files(bundles: Bundles, course: Course, kernel: Kernel) -> SiteFiles:
    shell = files_in(bundles.shell)
    del shell["licenses.json"], shell["service-worker.js"]
    config = _config(bundles, course, kernel)
    scripts = _interface_scripts(bundles, config)
    stock_page = shell["notebooks/index.html"].read_text("utf-8")
    page = _notebook_page(stock_page, bundles, course, kernel, scripts)
    # The page itself names JupyterLite's first two scripts.
    first = re.findall(r"\.\./([\w/.-]+\.js\?_=\w+)", stock_page)
    startup = {"version": 1, "runtime": kernel.startup, "interface": [*first, *scripts]}
    return {
        **shell,
        **kernel.files,
        **under(EXTENSION, files_in(bundles.web / "extension")),
        "jupyter-lite.json": json.dumps(config).encode(),
        "notebooks/index.html": page.encode(),
        "startup.json": json.dumps(startup).encode(),
    }


def _config(bundles: Bundles, course: Course, kernel: Kernel) -> Any:
    config = read_json(bundles.shell / "jupyter-lite.json")
    data = config["jupyter-config-data"]
    extension = read_json(bundles.web / "extension" / "package.json")
    data["federated_extensions"].append(
        {"name": extension["name"], **extension["jupyterlab"]["_build"]}
    )
    data.update(
        appName=course.settings.title,
        # app/index.html forwards to this address, so that it leads to the home page.
        appUrl="./../",
        faviconUrl="./notebooks/favicon.ico",
        contentsAllJsonFile="all.json",
        exposeAppInBrowser=True,
        # Learners have no Jupyter settings or layouts to keep. Notebooks are stored as usual.
        enableMemoryStorage=True,
        settingsStorageDrivers=["memoryStorageDriver"],
        workspacesStorageDrivers=["memoryStorageDriver"],
        disabledExtensions=read_json(JUPYTER / "disabled_plugins.json"),
        settingsOverrides=read_json(JUPYTER / "overrides.json"),
        looplabKernel=kernel.settings,
    )
    return config


def _interface_scripts(bundles: Bundles, config: Any) -> list[str]:
    """The addresses, relative to app/, of the scripts that opening a lesson loads."""
    lines = INTERFACE_FILES.read_text("utf-8").splitlines()
    extensions = config["jupyter-config-data"]["federated_extensions"]
    chunks = read_json(bundles.web / "extension" / "static" / "startup.json")
    return [
        *(f"extensions/{extension['name']}/{extension['load']}" for extension in extensions),
        *(line for line in lines if not line.startswith("#")),
        *(f"{EXTENSION}/static/{name}" for name in chunks),
    ]


def _notebook_page(
    page: str, bundles: Bundles, course: Course, kernel: Kernel, scripts: list[str]
) -> str:
    preloads = "".join(f'<link rel="preload" as="script" href="../{url}">\n' for url in scripts)
    early = (bundles.web / "boot" / "early.js").read_text("utf-8").strip()
    loading = (JUPYTER / "loading.html").read_text("utf-8")
    edits = {
        r"<html>": f'<html lang="{course.settings.language}">',
        r'<link rel="manifest".*?>': '<link rel="icon" href="favicon.ico">',
        r"(?=</head>)": preloads,
        r'<div id="jupyterlite-loading-indicator".*?(?=<noscript>)': loading,
        # Last, so that no pattern is tried on the minified script.
        r"<title>.*?</title>\s*<meta charset=.*?>": (
            f'<meta charset="utf-8">\n<title>{escape(course.settings.title)}</title>\n'
            f'<script data-worker="../{kernel.early_worker}">{early}</script>'
        ),
    }
    for pattern, replacement in edits.items():
        match = re.search(pattern, page, re.DOTALL)
        if match is None:
            raise BuildError(
                f"JupyterLite's notebook page no longer matches `{pattern}`. "
                "Install the version of jupyterlite-core that requirements.txt pins."
            )
        page = page[: match.start()] + replacement + page[match.end() :]
    return page
