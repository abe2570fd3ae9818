"""Installs the npm packages, which linting and the tests need before any site is built."""

import sys
from contextlib import AbstractContextManager, nullcontext

from looplab_site.bundles.tools import install_npm_packages
from looplab_site.errors import BuildError


def announce(description: str) -> AbstractContextManager[None]:
    print(f"{description}...", flush=True)
    return nullcontext()


if __name__ == "__main__":
    try:
        install_npm_packages(announce)
    except BuildError as error:
        sys.exit(str(error))
