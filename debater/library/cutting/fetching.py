"""Downloading one page, within limits, and never from a private network that the user did not name."""

import socket
import time
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

import httpx2

from debater.core.errors import InputError

SECONDS = 60
MOST_REDIRECTS = 8
MOST_ADDRESSES_TRIED = 4

_ADVICE = "Save the page from your browser and cut from that file."
_PUBLIC_IPV6 = ip_network("2000::/3")
_TRANSLATED_IPV4 = ip_network("64:ff9b::/96")
# Python calls these global: protocol assignments, before 3.11.10, and Azure's service for its own machines.
_ALSO_PRIVATE = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def fetch(url: str, limit: int, *, public_only: bool = False) -> tuple[bytes, str, str]:
    """The content, its type, and the address it came from, without any password."""
    try:
        address = httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError):
        raise InputError("That is not a web address. Copy it again from your browser.") from None
    if address.scheme not in ("http", "https") or not address.host:
        other = "" if public_only else ", or the path of a file"
        raise InputError(f"Only http and https addresses can be read. Give one{other}.")
    try:
        headers = {"User-Agent": "Debater", "Accept-Encoding": "gzip"}
        guard = _Guard(address, public_only)
        with httpx2.Client(timeout=SECONDS / 3, headers=headers, transport=guard) as client:
            return _follow(client, address, limit)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise InputError(
            f"Cannot download {_shown(address)} ({type(error).__name__}). Check it and the connection."
        ) from None


def _follow(client: httpx2.Client, first: httpx2.URL, limit: int) -> tuple[bytes, str, str]:
    deadline, address, name = time.monotonic() + SECONDS, first, _shown(first)
    too_slow = f"{name} took over {SECONDS} seconds to download. {_ADVICE}"
    for _ in range(MOST_REDIRECTS + 1):
        if time.monotonic() > deadline:
            raise InputError(too_slow)
        with client.stream("GET", address) as response:
            if response.next_request:
                address = response.next_request.url
                continue
            if not response.is_success:
                raise InputError(f"{name} answered with HTTP {response.status_code}. {_ADVICE}")
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > limit:
                    raise InputError(f"{name} is over the limit of {limit / 1e6:g} MB. {_ADVICE}")
                if time.monotonic() > deadline:
                    raise InputError(too_slow)
            return bytes(data), response.headers.get("content-type", ""), _shown(address)
    raise InputError(f"{name} redirects too many times. {_ADVICE}")


def _shown(address: httpx2.URL) -> str:
    return str(address.copy_with(userinfo=b"", fragment=None))


class _Guard(httpx2.BaseTransport):
    """Connects to the very address that it has checked, so that a name cannot answer twice.

    What is read goes to a model's provider, so neither a model nor a site may steer us to a private page.
    """

    def __init__(self, first: httpx2.URL, public_only: bool) -> None:
        self._first, self._public_only = first, public_only
        self._may_be_private = not public_only
        self._certificates = httpx2.create_ssl_context()
        self._opened: list[httpx2.HTTPTransport] = []

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        url = request.url
        addresses, proxy = self._allowed(url), _proxy_for(url)
        # One for each request: a connection that was verified for one name must not serve another.
        transport = httpx2.HTTPTransport(verify=self._certificates, proxy=proxy)
        self._opened.append(transport)
        if proxy and not self._public_only:
            # Many proxies serve only names, and some networks leave all their look-ups to the proxy.
            return transport.handle_request(request)
        failure: httpx2.TransportError = httpx2.ConnectError("The name has no address.")
        extensions = {**request.extensions, "sni_hostname": url.raw_host.decode("ascii")}
        for address in addresses[:MOST_ADDRESSES_TRIED]:
            pinned = url.copy_with(host=address)
            try:
                return transport.handle_request(
                    httpx2.Request("GET", pinned, headers=request.headers, extensions=extensions)
                )
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                failure = error
        raise failure

    def close(self) -> None:
        for transport in self._opened:
            transport.close()

    def _allowed(self, url: httpx2.URL) -> list[str]:
        """The host's addresses that may be used. Private ones may be until a public site has had a say."""
        found = _look_up(url.raw_host.decode("ascii"))
        public = [address for address in found if is_public(address)]
        if public or not found:
            self._may_be_private = False
            return public
        if self._may_be_private:
            return found
        leads = "redirects to" if self._opened else "is"
        raise InputError(f"{_shown(self._first)} {leads} a private address, so it was not read. {_ADVICE}")


def _look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def _proxy_for(url: httpx2.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode("ascii")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def is_public(address: str) -> bool:
    """Whether an IP address, and any IPv4 address that it wraps, is one machine on the open internet."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        inner = IPv4Address(ip.packed[-4:]) if ip in _TRANSLATED_IPV4 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(inner)) if inner else ip in _PUBLIC_IPV6 and ip.is_global
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _ALSO_PRIVATE)
