"""Short names for texts."""

import hashlib


def digest_of(text: str, length: int = 12) -> str:
    """Hex digits that stand for a text. Stored files are named by them, so the method must never change."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:length]
