import pytest

from debater.library import Library


@pytest.fixture
def library(tmp_path):
    """A library with no cards yet."""
    made = Library(tmp_path / "cards.duckdb")
    yield made
    made.close()
