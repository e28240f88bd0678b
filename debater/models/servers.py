"""Finding a model server, such as Ollama or LM Studio, that is running on this machine."""

import json
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.models.names import catalogue, parse_model

_SECONDS = 1.5
"""A server on this machine lists its models at once, and Windows takes a second to refuse a connection."""
_MOST_BYTES = 1_000_000
_MOST_MODELS = 50
_NOT_OFFERED = re.compile(r"embed|rerank|\bbge\b|minilm|whisper|[:-]cloud$", re.IGNORECASE)
"""Models that cannot chat, and those that Ollama lists but runs on another machine."""


class FoundServer(Frozen):
    """A server that answered, and the full names of its chat models."""

    title: str
    url: str
    models: tuple[str, ...]


def find_servers(addresses: Sequence[str] | None = None) -> list[FoundServer]:
    """The servers that list their models at these addresses: by default DEBATER_SERVERS, or the usual ones.

    No key is sent, and no proxy or redirect is followed.
    """
    titles = {url: title for title, url in catalogue()["servers"].items()}
    if addresses is None:
        given = os.environ.get("DEBATER_SERVERS", "").replace(",", " ").split()
        addresses = [] if [each.lower() for each in given] == ["off"] else given or list(titles)
    urls = list(dict.fromkeys(map(_checked, addresses)))
    with ThreadPoolExecutor() as threads:
        listed = dict(zip(urls, threads.map(_models_at, urls), strict=True))
    return [
        FoundServer(title=titles.get(url, "A server"), url=url, models=models)
        for url, models in listed.items()
        if models is not None
    ]


def _checked(address: str) -> str:
    try:
        return parse_model(f"compat:any@{address.rstrip('/')}").url
    except InputError:
        raise InputError(
            "A server's address must be a URL with no password, such as http://localhost:11434/v1. "
            "Correct DEBATER_SERVERS, or set it to off."
        ) from None


def _models_at(url: str) -> tuple[str, ...] | None:
    """None if nothing is there, or something that is no model server."""
    import httpx2

    with suppress(httpx2.HTTPError, httpx2.InvalidURL, ValueError, LookupError, TypeError, RecursionError):
        body = b""
        with httpx2.stream("GET", f"{url}/models", timeout=_SECONDS, trust_env=False) as response:
            for chunk in response.raise_for_status().iter_bytes():
                if len(body := body + chunk) > _MOST_BYTES:
                    return None
        # Ollama's list is null until a model has been pulled.
        names = [each["id"] for each in json.loads(body)["data"] or ()]
        usable = [name for name in names if re.fullmatch(r"[\w./:@+-]{1,200}", name)]
        chat = [f"compat:{name}@{url}" for name in usable if not _NOT_OFFERED.search(name)]
        return tuple(chat[:_MOST_MODELS])
    return None
