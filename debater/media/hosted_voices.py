"""Gemini's speech models, and any server with OpenAI's speech endpoint."""

import io
import time
import wave
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import httpx
import numpy as np

from debater.core.errors import ProviderError
from debater.media.voices import Samples, Sound, voice_for
from debater.models import Model, check_ready
from debater.models.names import key_of, redact

OPENAI_URL = "https://api.openai.com/v1"
TRIES = 5
FIRST_WAIT = 2.0

_TIMEOUT = 180
_CUT_SHORT = 600
"""Audio at more words a minute than this has lost some of them."""


class _Setback(Exception):
    """Another try may work."""


class HostedVoices:
    rate = 24_000
    longest = 900

    def __init__(self, model: Model, names: Sequence[str], notify: Callable[[str], object]) -> None:
        check_ready(model)
        self._model, self._names, self._notify = model, names, notify

    def say(self, words: Sequence[str], speaker: int, wpm: int) -> Sound:
        samples = self._insist(" ".join(filter(None, words)), voice_for(self._names, speaker))
        # These services give no timings, so words share the time by their length and the mouth follows loudness.
        letters = [0, *accumulate(len(word) + 1 for word in words)]
        times = [len(samples) / self.rate * reached / letters[-1] for reached in letters]
        step = self.rate // 20
        loudness = np.abs(samples[: len(samples) // step * step]).reshape(-1, step).mean(axis=1)
        shapes = np.digitize(loudness / max(float(loudness.max(initial=0)), 1e-4), (0.08, 0.3, 0.6))
        return Sound(
            samples, list(pairwise(times)), [(at / 20, "_lea"[shape]) for at, shape in enumerate(shapes)]
        )

    def _insist(self, text: str, voice: str) -> Samples:
        ask = self._gemini if self._model.provider == "google" else self._endpoint
        for attempt in range(1, TRIES + 1):
            try:
                samples = self._decoded(ask(text, voice))
                if len(samples) / self.rate < len(text.split()) * 60 / _CUT_SHORT:
                    raise _Setback("sent too little audio for the words")
                return samples
            except httpx.HTTPError:
                problem = "could not be reached"
            except _Setback as setback:
                problem = str(setback)
            if attempt < TRIES:
                self._notify(f"{self._model.name} {problem}. Trying again.")
                time.sleep(FIRST_WAIT * 2 ** (attempt - 1))
        raise ProviderError(
            f"{self._model.name} {problem}, {TRIES} times. Finished parts are kept: try again."
        )

    def _endpoint(self, text: str, voice: str) -> bytes:
        key = key_of(self._model.provider)
        reply = httpx.post(
            f"{(self._model.url or OPENAI_URL).rstrip('/')}/audio/speech",
            json={"model": self._model.id, "input": text, "voice": voice, "response_format": "wav"},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT,
        )
        if not reply.is_success:
            raise self._failure(reply.status_code, reply.text)
        if not reply.content.startswith(b"RIFF"):
            raise _Setback("sent something that is not WAV audio")
        return reply.content

    def _gemini(self, text: str, voice: str) -> bytes:
        from google import genai
        from google.genai import errors, types

        chosen = types.VoiceConfig(prebuilt_voice_config=types.PrebuiltVoiceConfig(voice_name=voice))
        config = types.GenerateContentConfig(
            response_modalities=["AUDIO"], speech_config=types.SpeechConfig(voice_config=chosen)
        )
        options = types.HttpOptions(timeout=_TIMEOUT * 1000)
        try:
            with genai.Client(api_key=key_of("google"), vertexai=False, http_options=options) as client:
                reply = client.models.generate_content(model=self._model.id, contents=text, config=config)
        except errors.APIError as error:
            raise self._failure(error.code, str(error.message)) from None
        except ValueError:
            raise _Setback("sent something that is not a reply") from None
        return b"".join(part.inline_data.data or b"" for part in reply.parts or () if part.inline_data)

    def _failure(self, status: int, said: str) -> Exception:
        if status in {408, 429} or status >= 500:
            return _Setback(f"failed with status {status}")
        return ProviderError(
            f"{self._model.name} refused to speak ({status}: {redact(' '.join(said.split()))[:200]}). "
            "Check the key, the model's name, and the voices in workflows/voices.toml."
        )

    def _decoded(self, data: bytes) -> Samples:
        """A WAV file, or Gemini's bare 16-bit samples, as one channel at our rate."""
        rate, channels = self.rate, 1
        if data.startswith(b"RIFF"):
            try:
                with wave.open(stream := io.BytesIO(data)) as file:
                    rate, channels, width = file.getframerate(), file.getnchannels(), file.getsampwidth()
                    # A server that streams cannot know the length when it writes the header.
                    data = file.readframes(file.getnframes()) or stream.read()
            except (wave.Error, EOFError):
                width = 0
            if width != 2 or not rate:
                raise _Setback("sent audio that is not 16-bit WAV")
        whole = np.frombuffer(data, "<i2", len(data) // (2 * channels) * channels)
        samples = whole.reshape(-1, channels).mean(axis=1) / 32768
        if rate != self.rate and len(samples):
            samples = np.interp(
                np.arange(0, len(samples), rate / self.rate), np.arange(len(samples)), samples
            )
        return np.asarray(samples, np.float32)
