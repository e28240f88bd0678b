"""Dung's grounded semantics."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Argument = TypeVar("Argument", bound=Hashable)


def grounded_extension(attackers: Mapping[Argument, Iterable[Argument]]) -> set[Argument]:
    """The justified arguments: the unattacked, those that they defend, and so on. Each has a key."""
    threats = {argument: set(others) for argument, others in attackers.items()}
    justified: set[Argument] = set()
    while True:
        defeated = {argument for argument, others in threats.items() if not others.isdisjoint(justified)}
        defended = {argument for argument, others in threats.items() if others <= defeated}
        if defended == justified:
            return justified
        justified = defended
