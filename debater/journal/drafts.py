"""Where drafts of speeches are kept."""

import hashlib
from pathlib import Path


def seat_path(folder: Path, name: str) -> Path:
    """Where a round's folder keeps the draft of the speech of this name."""
    return folder / "drafts" / f"{hashlib.sha256(name.encode()).hexdigest()[:12]}.json"
