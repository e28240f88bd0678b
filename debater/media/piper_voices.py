"""Piper's voices, which run on a CPU and say when each phoneme starts."""

import json
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

from debater.core.errors import InputError
from debater.media.voices import Sound, voice_for
from debater.models.downloads import cached, fetch

REPOSITORY = "rhasspy/piper-voices"

_SHAPES = {
    "m": "pbm",
    "f": "fv",
    "o": "ɔoɒ",
    "u": "uʊwɹɚɜ",
    "a": "aɑæʌ",
    "e": "ɛeəɐh",
    "i": "iɪᵻj",
    "s": "szʃʒ",
    "l": "lθðtdnɾkɡŋ",
    "_": ",.;:!?",
}
_MOUTH = {phoneme: shape for shape, phonemes in _SHAPES.items() for phoneme in phonemes}


class PiperVoices:
    rate = 22_050
    longest = 220

    def __init__(self, speeds: Mapping[str, int], notify: Callable[[str], object]) -> None:
        self._speeds, self._notify = speeds, notify
        # Two people talk at most in one part, and a voice takes about 100 MB.
        self._voice = lru_cache(maxsize=2)(self._load)

    def say(self, words: Sequence[str], speaker: int, wpm: int) -> Sound:
        name = voice_for(list(self._speeds), speaker)
        voice = self._voice(name)
        known = voice.config.phoneme_id_map

        def phonemes_of(text: str) -> list[str]:
            return [each for sentence in voice.phonemize(text) for each in (*sentence, " ") if each in known][
                :-1
            ]

        phonemes = phonemes_of(" ".join(filter(None, words)))
        if not phonemes:
            return Sound(np.zeros(self.rate // 10, np.float32), [(0.0, 0.0)] * len(words), [])
        # Squeezed further than this the voice slurs; the rest of the speed comes from resampling in time.
        length = min(max(self._speeds[name] / wpm, 0.7), 1.3)
        audio, counts = voice.phoneme_ids_to_audio(
            voice.phonemes_to_ids(phonemes), SynthesisConfig(length_scale=length), include_alignments=True
        )
        # The ids are a start mark and a pad, then each phoneme and a pad, then an end mark.
        starts = np.cumsum(counts)[1::2] / self.rate
        places = _places([phonemes_of(word) if word else [] for word in words], phonemes)
        times = np.interp(places, np.arange(len(starts)), starts).tolist()
        mouths = [
            (float(at), _MOUTH[each]) for at, each in zip(starts, phonemes, strict=False) if each in _MOUTH
        ]
        samples = (audio * (0.85 / max(float(np.abs(audio).max()), 0.01))).astype(np.float32)
        return Sound(samples, list(zip(times, times[1:], strict=False)), [*mouths, (float(starts[-1]), "_")])

    def _load(self, name: str) -> PiperVoice:
        model, config = self._files(name)
        graph = onnx.load(model)
        add_alignment_output(graph)
        options = onnxruntime.SessionOptions()
        # Sentences differ in length, so cached plans and arenas only grow; and spinning starves a debater's model.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
        voice = PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_text(encoding="utf-8"))))
        if voice.config.sample_rate != self.rate:
            raise InputError(f"The voice {name} is not at {self.rate} Hz. Choose a medium or high one.")
        return voice

    def _files(self, name: str) -> tuple[Path, Path]:
        if name.count("-") != 2:
            raise InputError(f'"{name}" is not the name of a Piper voice. Write one like en_US-john-medium.')
        file = f"{name[:2]}/{name.replace('-', '/')}/{name}.onnx"
        if not cached(REPOSITORY, file):
            self._notify(f"Downloading the voice {name} (about 60 MB). This happens once.")
        return fetch(REPOSITORY, file), fetch(REPOSITORY, f"{file}.json")


def _places(alone: Sequence[Sequence[str]], together: Sequence[str]) -> list[float]:
    """Where each word starts among a sentence's phonemes, and where the last ends. Words blend in a sentence."""
    apart = [each for word in alone for each in (*word, " ")]
    blocks = SequenceMatcher(None, apart, together, autojunk=False).get_matching_blocks()
    pairs = [(0, 0), *((a + step, b + step) for a, b, size in blocks for step in (0, size))]
    wanted = [0, *accumulate(len(word) + 1 for word in alone)]
    return [float(place) for place in np.interp(wanted, *zip(*pairs, strict=True))]
