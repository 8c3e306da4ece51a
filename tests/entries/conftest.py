import pytest


@pytest.fixture
def home(home):
    """A process adds nothing to what these tests look at."""
    home.in_process = True
    return home
