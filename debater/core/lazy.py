"""Lets a package offer names without importing their modules until they are used."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any


def lazy_names(package: str, names_in: Mapping[str, str]) -> Callable[[str], Any]:
    """A module `__getattr__`. `names_in` gives each module's names, with spaces between them."""
    homes = {name: home for home, names in names_in.items() for name in names.split()}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(homes[name], package), name)

    return find
