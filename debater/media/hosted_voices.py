"""Gemini's speech models, and any server with OpenAI's speech endpoint."""

import os
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import httpx
import numpy as np

from debater.core.errors import InputError, ProviderError
from debater.media import ffmpeg
from debater.media.voices import QUIET, Samples, Sound, voice_for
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
        self._model, self._voices, self._notify = model, names, notify
        self.names: Sequence[str] = (model.name, *names)
        # A few servers know only one of the two.
        self._formats = ["mp3", "wav"]

    def say(self, words: Sequence[str], speaker: int, wpm: int) -> Sound:
        samples = self._insist(" ".join(filter(None, words)), voice_for(self._voices, speaker))
        # These services give no timings: words share the time by length and the mouth follows loudness.
        letters = [0, *accumulate(len(word) + 1 for word in words)]
        loud = np.flatnonzero(np.abs(samples) > QUIET)
        times = np.interp(letters, (0, letters[-1]), loud[[0, -1]] / self.rate).tolist()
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
                samples = ask(text, voice)
                is_silent = np.abs(samples).max(initial=0) <= QUIET
                if is_silent or len(samples) / self.rate < len(text.split()) * 60 / _CUT_SHORT:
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

    def _endpoint(self, text: str, voice: str) -> Samples:
        key = key_of(self._model.provider)
        url = self._model.url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
        reply = httpx.post(
            f"{url.rstrip('/')}/audio/speech",
            json={
                "model": self._model.id,
                "input": text,
                "voice": voice,
                "response_format": self._formats[0],
            },
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT,
        )
        if reply.status_code in {400, 422} and "format" in reply.text and len(self._formats) > 1:
            del self._formats[0]
            return self._endpoint(text, voice)
        if not reply.is_success:
            raise self._failure(reply.status_code, reply.text)
        return self._decoded(reply.content, ffmpeg.UNTRUSTED)

    def _gemini(self, text: str, voice: str) -> Samples:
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
        pieces = [part.inline_data for part in reply.parts or () if part.inline_data]
        stop = reply.candidates[0].finish_reason if reply.candidates else None
        if not pieces or stop not in {None, types.FinishReason.STOP}:
            raise _Setback(f"stopped before the end of the words ({stop.value if stop else 'no audio'})")
        sounds = []
        for piece in pieces:
            # Older models send bare samples, with their rate in the type.
            data, rate = piece.data or b"", re.search(r"rate=(\d+)", piece.mime_type or "")
            bare = f"-f s16le -ac 1 -ar {rate[1] if rate else self.rate}"
            sounds.append(self._decoded(data, ffmpeg.UNTRUSTED if data.startswith(b"RIFF") else bare))
        return np.concatenate(sounds)

    def _failure(self, status: int, said: str) -> Exception:
        if status in {408, 429} or status >= 500:
            return _Setback(f"failed with status {status}")
        return ProviderError(
            f"{self._model.name} refused to speak ({status}: {redact(' '.join(said.split()))[:200]}). "
            "Check the key, the model's name, and the voices in workflows/voices.toml."
        )

    def _decoded(self, data: bytes, kind: str) -> Samples:
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch, "reply")).write_bytes(data)
            try:
                with ffmpeg.piped(
                    "read it", kind, "-i", file, f"-ac 1 -ar {self.rate} -f f32le pipe:1"
                ) as pipe:
                    return np.frombuffer(pipe.read(), np.float32)
            except InputError:
                raise _Setback("sent something that is not audio") from None
