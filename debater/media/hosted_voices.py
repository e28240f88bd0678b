"""Gemini's speech models, and any server with OpenAI's speech endpoint."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NoReturn

import httpx2
import numpy as np

from debater.core.errors import InputError, ProviderError
from debater.media import ffmpeg
from debater.media.voices import QUIET, Samples, Sound, voice_for
from debater.models import Gate, Model, check_ready
from debater.models.backoff import insisting
from debater.models.counting import CHARACTERS_PER_TOKEN, counted
from debater.models.failures import Failure, explain
from debater.models.loose import parsed
from debater.models.names import key_of
from debater.models.prices import Tokens, usage_of
from debater.models.requests import Setback

OPENAI_URL = "https://api.openai.com/v1"
TRIES = 5
FIRST_WAIT = 2.0
# Ten times a minute of uncompressed speech, which is the longest piece that is asked for.
MOST_BYTES = 30_000_000

_TIMEOUT = 180
_CUT_SHORT = 600
"""Audio at more words a minute than this has lost some of them."""
# For a reply that does not count its own tokens.
_TOKENS_PER_SECOND = 25
_USUAL_WPM = 150


class HostedVoices:
    rate = 24_000
    longest = 900

    def __init__(
        self, model: Model, names: Sequence[str], notify: Callable[[str], object], gate: Gate
    ) -> None:
        check_ready(model)
        self._model, self._voices, self._notify, self._gate = model, names, notify, gate
        self.names: Sequence[str] = (model.name, *names)
        # A few servers know only one of the two.
        self._formats = ["mp3", "wav"]

    def say(self, words: Sequence[str], speaker: int, wpm: int) -> Sound:
        hear = insisting(self._hear, self._model.name, FIRST_WAIT, self._notify, TRIES)
        samples = hear(" ".join(filter(None, words)), voice_for(self._voices, speaker))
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

    def _hear(self, text: str, voice: str) -> Samples:
        self._gate.check()
        try:
            samples = (self._gemini if self._model.provider == "google" else self._endpoint)(text, voice)
        except httpx2.HTTPError:
            raise Setback("could not be reached") from None
        is_silent = np.abs(samples).max(initial=0) <= QUIET
        if is_silent or len(samples) / self.rate < len(text.split()) * 60 / _CUT_SHORT:
            raise Setback("sent too little audio for the words")
        return samples

    def _count(self, text: str, seconds: float, reported: Mapping[str, object]) -> None:
        """Count a reply against the cap, whether or not its audio is kept."""
        guess = Tokens(len(text) // CHARACTERS_PER_TOKEN + 1, round(seconds * _TOKENS_PER_SECOND))
        self._gate.count(usage_of(self._model, replace(counted(reported, guess)[0], characters=len(text))))

    def _endpoint(self, text: str, voice: str) -> Samples:
        key = key_of(self._model.provider)
        url = self._model.url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
        with httpx2.stream(
            "POST",
            f"{url.rstrip('/')}/audio/speech",
            json={
                "model": self._model.id,
                "input": text,
                "voice": voice,
                "response_format": self._formats[0],
            },
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT,
        ) as reply:
            data = bytearray()
            for chunk in reply.iter_bytes():
                data += chunk
                if len(data) > MOST_BYTES:
                    raise Setback(f"sent over {MOST_BYTES // 10**6} MB for one piece of a speech", tries=2)
        if reply.status_code in {400, 422} and b"format" in data and len(self._formats) > 1:
            del self._formats[0]
            return self._endpoint(text, voice)
        if not reply.is_success or data.lstrip().startswith(b"{"):
            self._fail(Failure(reply.status_code, parsed(bytes(data)), reply.headers))
        samples = self._decoded(bytes(data), ffmpeg.UNTRUSTED)
        self._count(text, len(samples) / self.rate, {})
        return samples

    def _gemini(self, text: str, voice: str) -> Samples:
        from google import genai
        from google.genai import errors, types

        chosen = types.VoiceConfig(prebuilt_voice_config=types.PrebuiltVoiceConfig(voice_name=voice))
        config = types.GenerateContentConfig(
            response_modalities=["AUDIO"], speech_config=types.SpeechConfig(voice_config=chosen)
        )
        try:
            # With the SDK's own client, a failed connection would raise another library's errors.
            with httpx2.Client() as http:
                options = types.HttpOptions(timeout=_TIMEOUT * 1000, httpx_client=http)
                client = genai.Client(api_key=key_of("google"), vertexai=False, http_options=options)
                reply = client.models.generate_content(model=self._model.id, contents=text, config=config)
        except errors.APIError as error:
            self._fail(Failure(error.code, error.details, getattr(error.response, "headers", {})))
        except ValueError:
            raise Setback("sent something that is not a reply") from None
        usage = reply.usage_metadata or types.GenerateContentResponseUsageMetadata()
        counts = {"read": usage.prompt_token_count, "written": usage.candidates_token_count}
        self._count(text, len(text.split()) * 60 / _USUAL_WPM, counts)
        pieces = [part.inline_data for part in reply.parts or () if part.inline_data]
        stop = reply.candidates[0].finish_reason if reply.candidates else None
        if not pieces or stop not in {None, types.FinishReason.STOP}:
            raise Setback(f"stopped before the end of the words ({stop.value if stop else 'no audio'})")
        sounds = []
        for piece in pieces:
            # Older models send bare samples, with their rate in the type.
            data, rate = piece.data or b"", re.search(r"rate=(\d+)", piece.mime_type or "")
            bare = f"-f s16le -ac 1 -ar {rate[1] if rate else self.rate}"
            sounds.append(self._decoded(data, ffmpeg.UNTRUSTED if data.startswith(b"RIFF") else bare))
        return np.concatenate(sounds)

    def _fail(self, failure: Failure) -> NoReturn:
        if failure.status in {200, 402, 408, 429} or failure.status >= 500:
            explain(self._model, failure, "The voice piper has no quota.")
        raise ProviderError(
            f"{self._model.name} refused to speak ({failure.status}: {failure.said}). "
            "Check the key, the model's name, and the voices in workflows/voices.toml."
        ) from None

    def _decoded(self, data: bytes, kind: str) -> Samples:
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch, "reply")).write_bytes(data)
            try:
                with ffmpeg.piped(
                    "read it", kind, "-i", file, f"-ac 1 -ar {self.rate} -f f32le pipe:1"
                ) as pipe:
                    return np.frombuffer(pipe.read(), np.float32)
            except InputError:
                raise Setback("sent something that is not audio") from None
