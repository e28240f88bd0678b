from types import SimpleNamespace

import pytest

from debater import CapReached, ProviderError, media
from tests.media.said import one_speech

KEY = "mock-key-0123456789"
WORDS = "The bridge shortens every trip to the market."


@pytest.fixture
def voices(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
    return {"openai": "openai:tts-1", "google": "google", "compat": server.voice}


@pytest.fixture
def speech(tmp_path):
    return one_speech(tmp_path / "round", WORDS)


def test_long_text_is_split_at_sentences_with_nothing_dropped(server, tmp_path):
    text = " ".join(f"Counterintuitively, {letter * 40} overwhelms everything." for letter in "abcdef" * 11)
    media.speak(one_speech(tmp_path / "round", text), "1AC", voice=server.voice)
    sent = [request.text for request in server.requests]
    assert len(text) > 4096 and " ".join(sent) == text and all(each.endswith(".") for each in sent)


def test_our_request_is_the_one_that_openais_sdk_makes(server, voices, speech):
    from openai import OpenAI

    told = []
    media.speak(speech, "1AC", voice=voices["openai"], notify=told.append)
    OpenAI().audio.speech.create(model="tts-1", voice="nova", input=WORDS, response_format="mp3")
    ours, theirs = ((each.path, each.body, each.headers["authorization"]) for each in server.requests)
    assert ours == theirs and "6 January 2027" in told[0]


@pytest.mark.parametrize("voice", ["google", "google:gemini-older-tts"])
def test_gemini_is_asked_through_its_sdk_and_may_send_wav_or_bare_samples(server, voices, speech, voice):
    media.speak(speech, "1AC", voice=voice)
    (request,) = server.requests
    assert (request.text, request.voice, request.headers["x-goog-api-key"]) == (WORDS, "Kore", KEY)
    assert request.body["generationConfig"]["responseModalities"] == ["AUDIO"]


def test_a_compat_server_gets_no_providers_key_and_may_know_only_wav(server, voices, speech):
    server.formats = {"wav"}
    media.speak(speech, "1AC", voice=voices["compat"])
    assert [each.body["response_format"] for each in server.requests] == ["mp3", "wav"]
    assert not any(KEY in str(each.headers) for each in server.requests)


@pytest.mark.parametrize(
    ("provider", "faults"),
    [
        ("compat", [429, "short", "page", "drop"]),
        ("google", [503, "recite", "page", "drop"]),
        ("google", ["silent", "short"]),
    ],
)
def test_failed_or_cut_off_audio_is_asked_for_again(server, voices, speech, provider, faults):
    server.faults = list(faults)
    media.speak(speech, "1AC", voice=voices[provider])
    assert [each.text for each in server.requests] == [WORDS] * (len(faults) + 1)


def test_audio_that_is_always_cut_off_is_never_kept(server, speech):
    server.faults = ["short"] * 9
    with pytest.raises(ProviderError, match="too little audio"):
        media.speak(speech, voice=server.voice)
    assert not list(speech.rglob("*.mp3"))


@pytest.mark.parametrize("provider", ["openai", "google"])
def test_a_wrong_key_fails_at_once_and_is_not_shown(server, voices, speech, cli, provider):
    server.faults = [401]
    done = cli("speak", speech, "--voice", voices[provider])
    assert done.code == 1 and "Check the key" in done.err and KEY not in done.err
    assert len(server.requests) == 1


@pytest.mark.parametrize("provider", ["openai", "google"])
@pytest.mark.parametrize("headers", [{"retry-after": "7"}, {"retry-after-ms": "7000"}])
def test_a_voice_waits_as_long_as_it_is_asked_to(server, voices, speech, monkeypatch, provider, headers):
    server.faults, waits = [(429, "Slow down.", headers)], []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=waits.append))
    media.speak(speech, "1AC", voice=voices[provider])
    assert waits == [7]


@pytest.mark.parametrize("provider", ["openai", "google"])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ((429, "Slow down.", {"retry-after": "3600"}), "3600 seconds"),
        ((503, "Down.", {"x-should-retry": "false"}), "not to be tried again"),
        ((429, "No requests per day are left.", {}), "daily quota.*piper"),
    ],
)
def test_a_voice_stops_at_once_when_waiting_cannot_help(server, voices, speech, provider, fault, words):
    server.faults = [fault]
    with pytest.raises(ProviderError, match=words):
        media.speak(speech, "1AC", voice=voices[provider])
    assert len(server.requests) == 1


def test_a_voices_error_with_status_200_is_given_in_its_own_words(server, speech):
    server.faults = [(200, "That voice is not loaded.", {})] * 5
    with pytest.raises(ProviderError, match="That voice is not loaded"):
        media.speak(speech, "1AC", voice=server.voice)


def test_audio_of_any_size_is_not_read_whole(server, speech, monkeypatch):
    monkeypatch.setattr("debater.media.hosted_voices.MOST_BYTES", 1000)
    with pytest.raises(ProviderError, match="MB"):
        media.speak(speech, "1AC", voice=server.voice)


@pytest.mark.parametrize("provider", ["openai", "google", "compat"])
def test_the_cap_stops_a_voice_and_counts_audio_that_was_turned_down(server, voices, speech, provider):
    server.faults = ["silent"]
    with pytest.raises(CapReached, match="--cap"):
        media.speak(speech, "1AC", voice=voices[provider], cap=0.0001)
    assert len(server.requests) == 1


def test_a_cap_of_nothing_sends_nothing_and_still_gives_what_is_made(server, speech, cli):
    command = ("speak", speech, "--only", "1AC", "--voice", server.voice)
    assert "cap" in cli(*command, "--cap", "0").err and not server.requests
    assert (cli(*command).code, cli(*command, "--cap", "0").code) == (0, 0)
