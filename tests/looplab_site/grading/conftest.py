import pytest

from looplab_site.course import bundled_lessons_folder, load_course
from looplab_site.grading.scheme import scheme_for


@pytest.fixture(scope="session")
def scheme():
    """`serve` and `ask_llm`, for a point each."""
    return scheme_for(load_course(bundled_lessons_folder(), only=["00-start-here", "01-one-call"]))
