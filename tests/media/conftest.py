import pytest

from debater import media
from tests.media.said import small_round
from tests.media.speech_server import SpeechServer
from tests.render.sample import saved


@pytest.fixture
def server(monkeypatch):
    if not media.can_speak():
        pytest.skip("needs the media extra")
    monkeypatch.setattr("debater.media.hosted_voices.FIRST_WAIT", 0)
    with SpeechServer() as server:
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    return saved(small_round(), tmp_path / "Zoë's round; 100%")
