"""The practice packet: fiction about an invented country."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from debater.core.cards import Card, Origin
from debater.core.frozen import Frozen
from debater.journal.files import SHIPPED, parse_toml, read_text, validated
from debater.library.markup import read_markup

FOLDER = SHIPPED / "evidence" / "practice"


class Packet(Frozen):
    """What the practice packet is about."""

    title: str
    resolution: str
    country: str
    year: int
    notice: str
    """Says that it is all fiction. Show it wherever the packet's cards show."""


def practice_packet() -> Packet:
    """The practice packet's resolution and fiction notice."""
    path = FOLDER / "packet.toml"
    return validated(Packet, parse_toml(read_text(path), str(path)), str(path))


def packet_digest() -> str:
    """A short fingerprint that changes when the packet's cards do."""
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in _files())).hexdigest()[:12]


def packet_files() -> Iterator[tuple[str, list[Card]]]:
    """Each of the packet's files: its name as a source, and its cards."""
    for path in _files():
        file = parse_toml(read_text(path), str(path))
        yield (
            f"practice packet: {path.stem}",
            [
                Card(
                    **{name: card[name] for name in ("tag", "cite", "author", "year")},
                    **read_markup(card["body"].strip())._asdict(),
                    origin=Origin(
                        side=file["side"], headings=(file["pocket"], card["hat"], card["block"]), fiction=True
                    ),
                )
                for card in file["card"]
            ],
        )


def _files() -> list[Path]:
    return sorted((FOLDER / "cards").glob("[!.]*.toml"))
