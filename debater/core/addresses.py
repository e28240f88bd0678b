"""Keeping the address of a user's model server out of what they share."""

import re
from typing import Any, TypeVar, cast

Data = TypeVar("Data")

_SERVED = re.compile(
    r"""(\bcompat:[^\n"<>]{1,200}?)@(https?://[^\s"<>\\|]*[^\s"<>\\|.,:;!?'’”)*])""", re.IGNORECASE
)


def without_addresses(data: Data) -> Data:
    """Text, or JSON data, with each `compat:NAME@URL` in it cut to `compat:NAME`.

    Where one name is served from several addresses, the later ones become "compat:NAME (server 2)" and so on.
    """
    servers: dict[str, list[str]] = {}

    def named(found: re.Match[str]) -> str:
        known = servers.setdefault(found[1], [])
        if found[2] not in known:
            known.append(found[2])
        number = known.index(found[2]) + 1
        return found[1] if number == 1 else f"{found[1]} (server {number})"

    def cut(value: Any) -> Any:
        if isinstance(value, str):
            return _SERVED.sub(named, value) if "@" in value else value
        if isinstance(value, dict):
            return {cut(key): cut(each) for key, each in value.items()}
        return [cut(each) for each in value] if isinstance(value, list | tuple) else value

    return cast("Data", cut(data))
