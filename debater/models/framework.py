"""Imports AG2 without the provider SDKs, which it would otherwise load all at once."""

import importlib
import sys
import threading
from typing import Any

_NAMES = {
    "anthropic": ("AnthropicConfig",),
    "gemini": ("GeminiConfig", "VertexAIConfig"),
    "openai": (
        "OpenAIConfig",
        "OpenAIResponsesConfig",
        "OpenAIDecisionsConfig",
        "ContainerInfo",
        "ContainerManager",
        "ExpiresAfter",
    ),
}
_lock = threading.Lock()


def load_ag2() -> None:
    """Call this before importing AG2. The three SDKs take four fifths of its start-up time.

    AG2 treats each as optional, so it is imported as though they were absent. Their names in
    `ag2.config` then load on first use, for us and for any other user of AG2 in the process.
    """
    with _lock:
        if "ag2" in sys.modules:
            return
        held_back: dict[str, Any] = {f"ag2.config.{sdk}": None for sdk in _NAMES}
        sys.modules.update(held_back)
        try:
            config = vars(importlib.import_module("ag2.config"))
        finally:
            for name in held_back:
                del sys.modules[name]
        homes = {name: sdk for sdk, names in _NAMES.items() for name in names}
        for name in homes:
            config.pop(name, None)

        def on_first_use(name: str) -> Any:
            if name not in homes:
                raise AttributeError(f"module 'ag2.config' has no attribute {name!r}")
            return getattr(importlib.import_module(f"ag2.config.{homes[name]}"), name)

        config["__getattr__"] = on_first_use
