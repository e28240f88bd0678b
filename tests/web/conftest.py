import pytest

from debater.web import Site
from tests.mock_providers import MockProviders
from tests.web.served import scripted, serving


@pytest.fixture
def mock():
    with MockProviders(scripted) as providers:
        yield providers


@pytest.fixture
def site(mock):
    return Site(model=mock.compat())


@pytest.fixture
def client(site):
    with serving(site) as client:
        yield client
