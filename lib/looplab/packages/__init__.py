"""Packages from PyPI in a notebook: the `openai` client over `pyfetch`, and `%pip`.

Most of it is fetched only when a cell needs it: see ON_FIRST_USE in bundles/sources.py.
"""

from looplab.packages.import_hooks import connect_sdks

__all__ = ["connect_sdks"]
