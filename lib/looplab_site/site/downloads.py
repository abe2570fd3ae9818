"""Files that a site offers beside the course."""

from pathlib import Path

from looplab_site.bundles import Bundles
from looplab_site.bundles.packs import zip_bytes
from looplab_site.bundles.sources import package_files
from looplab_site.files import read_json

MAIN = b"""\
import sys

if sys.version_info < (3, 11):
    sys.exit("The practice model needs Python 3.11 or newer.")

from practice_model.api.command import main

main()
"""
RULE = "=" * 80


def practice_model_app() -> bytes:
    """The practice model as one file, for `python practice_model.pyz`."""
    archive = zip_bytes({**package_files("practice_model"), "__main__.py": MAIN})
    return b"#!/usr/bin/env python3\n" + archive


def licenses_text(bundles: Bundles, of_packages: list[Path]) -> str:
    """The licence of everything that the site bundles. Packages with one text share an entry."""
    listings: list[Path] = [
        *(part / "licenses.json" for part in (bundles.web, bundles.runtime)),
        *sorted(bundles.shell.rglob("*licenses.json")),
        *of_packages,
    ]
    names_by_text = {(bundles.web / "LICENSE").read_text("utf-8").strip(): {"Looplab"}}
    for listing in listings:
        for package in read_json(listing)["packages"]:
            text = package["extractedText"].strip() or f"Licence: {package['licenseId']}"
            name = f"{package['name']} {package.get('versionInfo', '')}".strip()
            names_by_text.setdefault(text, set()).add(name)
    sections = [
        "\n".join([RULE, *sorted(names), RULE, "", text]) for text, names in names_by_text.items()
    ]
    return "\n\n".join(["The software in this site, and its licences", *sections]) + "\n"
