"""Reads the weights in a safetensors file with NumPy alone, which has no bfloat16."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


class Tensors(Mapping[str, Floats]):
    """The floating-point tensors of some safetensors files, each read from disk when asked for."""

    def __init__(self, *paths: Path) -> None:
        self._places: dict[str, tuple[Path, int, str, tuple[int, ...]]] = {}
        for path in paths:
            with path.open("rb") as file:
                size = int.from_bytes(file.read(8), "little")
                header = json.loads(file.read(size))
            for name, entry in header.items():
                if entry.get("dtype") in _STORED_AS:
                    start = 8 + size + entry["data_offsets"][0]
                    self._places[name] = (path, start, entry["dtype"], tuple(entry["shape"]))

    def shape(self, name: str) -> tuple[int, ...]:
        return self._places[name][3]

    def __getitem__(self, name: str) -> Floats:
        path, start, kind, shape = self._places[name]
        stored = np.fromfile(path, _STORED_AS[kind], count=int(np.prod(shape)), offset=start)
        if kind == "BF16":
            stored = np.left_shift(stored, 16, dtype=np.uint32).view(np.float32)
        return stored.astype(np.float32, copy=False).reshape(shape)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
