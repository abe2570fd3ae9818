"""Settings for the whole suite. The browser fixtures are in browser/fixtures.py."""

import os

OPT_IN = {"real_model": "LOOPLAB_REAL_MODEL", "tab_model": "LOOPLAB_TAB_MODEL"}
collect_ignore = [folder for folder, variable in OPT_IN.items() if not os.environ.get(variable)]

# A developer's own endpoint must never be reached by a test.
for name in ("LLM_BASE_URL", "LLM_API_KEY", "LLM_MODEL"):
    os.environ.pop(name, None)
