"""Downloading the one page that a user names, within limits."""

import ipaddress
import socket
import time

import httpx2

from debater.core.errors import InputError

SECONDS = 60
MOST_REDIRECTS = 8

_ADVICE = "Save the page from your browser and cut from that file."


def fetch(url: str, limit: int) -> tuple[bytes, str, str]:
    """The content, its type, and the address it came from, without any password."""
    try:
        address = httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError):
        raise InputError("That is not a web address. Copy it again from your browser.") from None
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError("Only http and https addresses can be read. Give one, or the path of a file.")
    try:
        headers = {"User-Agent": "Debater", "Accept-Encoding": "gzip"}
        with httpx2.Client(timeout=SECONDS / 3, headers=headers) as client:
            return _follow(client, address, limit)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise InputError(
            f"Cannot download {_shown(address)} ({type(error).__name__}). Check it and the connection."
        ) from None


def _follow(client: httpx2.Client, first: httpx2.URL, limit: int) -> tuple[bytes, str, str]:
    deadline, address, name = time.monotonic() + SECONDS, first, _shown(first)
    for _ in range(MOST_REDIRECTS + 1):
        with client.stream("GET", address) as response:
            if response.next_request:
                address = response.next_request.url
                # What is read goes to a model's provider, so a site must not steer us to a private page.
                if address.host != first.host and _is_private(address.host) and not _is_private(first.host):
                    raise InputError(f"{name} redirects to a private address. {_ADVICE}")
                continue
            if not response.is_success:
                raise InputError(f"{name} answered with HTTP {response.status_code}. {_ADVICE}")
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > limit:
                    raise InputError(f"{name} is over the limit of {limit / 1e6:g} MB. {_ADVICE}")
                if time.monotonic() > deadline:
                    raise InputError(f"{name} took over {SECONDS} seconds to download. {_ADVICE}")
            return bytes(data), response.headers.get("content-type", ""), _shown(address)
    raise InputError(f"{name} redirects too many times. {_ADVICE}")


def _shown(address: httpx2.URL) -> str:
    return str(address.copy_with(userinfo=b"", fragment=None))


def _is_private(host: str) -> bool:
    try:
        found = socket.getaddrinfo(host, None)
    except OSError:
        return False
    return any(not ipaddress.ip_address(each[4][0]).is_global for each in found)
