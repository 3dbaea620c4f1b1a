import pytest

from runner.runtime import use_threads


@pytest.fixture(autouse=True)
def _one_thread():
    """These graphs are so small that waking a second one only costs time."""
    use_threads(1)
    yield
    use_threads(None)
