import pytest

from debater.models import calls
from tests.mock_providers import MockProviders


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(calls, "FIRST_WAIT", 0.001)
    with MockProviders(lambda request: {"tag": "Buses work"}) as server:
        server.use(monkeypatch)
        yield server
