import pytest


@pytest.fixture(scope="module")
def chromium_arguments():
    """A model needs V8's optimisers."""
    return []
