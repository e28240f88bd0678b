"""Piper's voices, which run on a CPU and say when each phoneme starts."""

import json
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub.constants import HF_ASSETS_CACHE
from piper import PiperConfig, PiperVoice, SynthesisConfig

from debater.core.errors import InputError
from debater.journal import write_whole
from debater.media.voices import Sound, voice_for
from debater.models.local.downloads import cached, fetch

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
        self._speeds = speeds
        self.names: Sequence[str] = list(speeds)
        # Two people talk at most in one part, and a voice takes about 100 MB.
        self._voice = lru_cache(maxsize=2)(partial(_load, notify=notify))

    def say(self, words: Sequence[str], speaker: int, wpm: int) -> Sound:
        name = voice_for(self.names, speaker)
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
        # With less than its usual randomness, a voice swallows fewer sounds.
        settings = SynthesisConfig(length_scale=length, noise_scale=0.35, noise_w_scale=0.35)
        audio, counts = voice.phoneme_ids_to_audio(
            voice.phonemes_to_ids(phonemes), settings, include_alignments=True
        )
        # The ids are a start mark and a pad, then each phoneme and a pad, then an end mark.
        assert counts is not None
        starts = np.cumsum(counts)[1::2] / self.rate
        places = _places([phonemes_of(word) if word else [] for word in words], phonemes)
        times = np.interp(places, np.arange(len(starts)), starts).tolist()
        mouths = [
            (float(at), _MOUTH[each]) for at, each in zip(starts, phonemes, strict=False) if each in _MOUTH
        ]
        samples = (audio * (0.85 / max(float(np.abs(audio).max()), 0.01))).astype(np.float32)
        return Sound(samples, list(pairwise(times)), [*mouths, (float(starts[-1]), "_")])


def _load(name: str, notify: Callable[[str], object]) -> PiperVoice:
    model, config = voice_files(name, notify)
    timed = Path(HF_ASSETS_CACHE, "debater", "v1", f"{name}.onnx")
    if not timed.is_file():
        _add_timings(model, timed)
    options = onnxruntime.SessionOptions()
    # Sentences differ in length, so cached plans only grow. Spinning threads starve other work.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(timed), options, ["CPUExecutionProvider"])
    voice = PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_text(encoding="utf-8"))))
    if voice.config.sample_rate != PiperVoices.rate:
        raise InputError(f"The voice {name} is not at {PiperVoices.rate} Hz. Choose a medium or high one.")
    return voice


def _add_timings(model: Path, timed: Path) -> None:
    """Save a copy of a voice that also says how long each phoneme lasts."""
    import onnx
    from piper.patch_voice_with_alignment import add_alignment_output

    add_alignment_output(graph := onnx.load(model))
    write_whole(timed, graph.SerializeToString())


def voice_files(name: str, notify: Callable[[str], object]) -> tuple[Path, Path]:
    """A voice's model and its settings, downloaded if need be."""
    if name.count("-") != 2:
        raise InputError(f'"{name}" is not the name of a Piper voice. Write one like en_US-john-medium.')
    file = f"{name[:2]}/{name.replace('-', '/')}/{name}.onnx"
    if not cached(REPOSITORY, file):
        notify(f"Downloading the voice {name} (about 60 MB). This happens once.")
    return fetch(REPOSITORY, file), fetch(REPOSITORY, f"{file}.json")


def _places(alone: Sequence[Sequence[str]], together: Sequence[str]) -> list[float]:
    """Where each word starts among a sentence's phonemes, in which words blend, and where the last ends."""
    apart = [each for word in alone for each in (*word, " ")]
    blocks = SequenceMatcher(None, apart, together, autojunk=False).get_matching_blocks()
    pairs = [(0, 0), *((a + step, b + step) for a, b, size in blocks for step in (0, size))]
    wanted = [0, *accumulate(len(word) + 1 for word in alone)]
    return [float(place) for place in np.interp(wanted, [a for a, _ in pairs], [b for _, b in pairs])]
