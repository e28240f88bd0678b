"""The evidence library: adding cards, and finding the right one."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from debater.library.intake import AddReport
    from debater.library.library import Library, Source
    from debater.library.practice import Packet, practice_packet
    from debater.library.rows import card_json

_HOMES = {
    "AddReport": "intake",
    "Library": "library",
    "Packet": "practice",
    "Source": "library",
    "card_json": "rows",
    "practice_packet": "practice",
}
__all__ = ["AddReport", "Library", "Packet", "Source", "card_json", "practice_packet"]


def __getattr__(name: str) -> Any:
    # DuckDB and Arrow take a while to load, and reading a Word file needs neither.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
