import shutil

import pytest

from debater.api.assistant import Assistant
from debater.library import Library
from debater.models import Calls
from tests.assistant.chat import caller


@pytest.fixture(scope="session")
def _packet(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEBATER_HOME", str(tmp_path_factory.mktemp("packet")))
        library = Library.practice()
        library.close()
    return library.path.parent


@pytest.fixture
def files(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


@pytest.fixture
def call(files, fresh_home, _packet, monkeypatch):
    """An assistant's tools, in a process in which asking a model, or loading an encoder, fails the test."""

    def refuse(*_, **__):
        pytest.fail("a model was wanted")

    shutil.copytree(_packet, fresh_home / "practice")
    monkeypatch.setattr(Calls, "ask", refuse)
    monkeypatch.setattr("debater.models.local.encoders.encoders_wanted", refuse)
    return caller(Assistant(folders=[files]))
