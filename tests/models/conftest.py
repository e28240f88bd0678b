import pytest

from debater.models import calls
from tests.mock_providers import MockProviders
from tests.models.asking import NAMES


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(calls, "FIRST_WAIT", 0.001)
    with MockProviders(lambda request: {"tag": "Buses work"}) as server:
        server.use(monkeypatch)
        yield server


@pytest.fixture(params=[*NAMES, "compat"])
def model(request, mock):
    """A model of each protocol in turn."""
    return NAMES.get(request.param, mock.compat())
