"""The evidence library: adding cards, and finding the right one."""

from typing import TYPE_CHECKING

from debater.core.lazy import lazy_names

if TYPE_CHECKING:
    from debater.library.answers import FoundAnswer
    from debater.library.browsing import Listing
    from debater.library.library import Library, Source
    from debater.library.practice import Packet, practice_packet
    from debater.library.repairing import RepairReport
    from debater.library.report import AddReport
    from debater.library.rows import card_json
    from debater.library.showing import WholeCard
    from debater.library.syncing import SyncReport

__all__ = [
    "AddReport",
    "FoundAnswer",
    "Library",
    "Listing",
    "Packet",
    "RepairReport",
    "Source",
    "SyncReport",
    "WholeCard",
    "card_json",
    "practice_packet",
]


_NAMES_IN = {
    ".report": "AddReport",
    ".library": "Library Source",
    ".practice": "Packet practice_packet",
    ".answers": "FoundAnswer",
    ".browsing": "Listing",
    ".repairing": "RepairReport",
    ".showing": "WholeCard",
    ".syncing": "SyncReport",
    ".rows": "card_json",
}

if not TYPE_CHECKING:
    # DuckDB and Arrow take a while to load, and reading a Word file needs neither.
    __getattr__ = lazy_names(__name__, _NAMES_IN)
