import pytest

from tests.execution.conftest import quick_home  # noqa: F401


@pytest.fixture(autouse=True)
def runs_in_memory(private_environment, quick_home):  # noqa: F811
    """These tests are not about the disk."""
