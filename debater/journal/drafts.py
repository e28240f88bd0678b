"""Where drafts of speeches are kept."""

from pathlib import Path

from debater.core.digests import digest_of


def seat_path(folder: Path, name: str) -> Path:
    """Where a round's folder keeps the draft of the speech of this name."""
    return folder / "drafts" / f"{digest_of(name)}.json"
