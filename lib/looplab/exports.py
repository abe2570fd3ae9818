"""The names that `looplab` exports, each with the module that defines it."""

FUNCTIONS = {
    "approve": "runtime.prompts",
    "ask": "runtime.prompts",
    "be_the_model": "client.role_play",
    "check": "exercises",
    "connect": "providers.settings",
    "faults": "client.faults",
    "limit_calls": "runtime.cell",
    "needs": "exercises",
    "open_db": "runtime.databases",
    "pyfetch": "client.fetching",
    "span": "tracing",
    "trace": "tracing",
}
SETTINGS = ("LLM_BASE_URL", "LLM_MODEL", "LLM_API_KEY")
NAMES = sorted([*FUNCTIONS, *SETTINGS])
