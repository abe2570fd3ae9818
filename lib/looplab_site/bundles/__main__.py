"""Installs the npm packages, which linting and the tests need before any site is built."""

import sys

from looplab_site.bundles.tools import install_npm_packages
from looplab_site.console import step
from looplab_site.errors import BuildError

try:
    install_npm_packages(step)
except BuildError as error:
    sys.exit(str(error))
