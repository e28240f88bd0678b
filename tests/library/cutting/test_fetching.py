"""Names are looked up in a table here, and the only connections made are to this test's own server."""

import socket
from ipaddress import ip_address
from types import SimpleNamespace

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from debater.core.errors import InputError
from debater.library.cutting import read_article
from debater.library.cutting.fetching import is_public
from tests.loopback import serving

TEXT = "The ferry stops in every storm."
PUBLIC, OTHER_PUBLIC, PRIVATE = "93.184.216.34", "2606:2800:220:1::1", "10.1.2.3"
NOT_PUBLIC = [
    *(
        PRIVATE,
        "127.0.0.1",
        "172.16.0.9",
        "192.168.1.9",
        "169.254.7.7",
        "100.64.0.9",
        "0.0.0.0",
        "192.0.0.99",
    ),
    *("224.0.0.9", "255.255.255.255", "::1", "::", "fe80::9", "fd00::9", "fec0::9", "ff0e::9", "::10.1.2.3"),
    *("::ffff:127.0.0.1", "::ffff:100.64.0.9", "64:ff9b::10.1.2.3", "64:ff9b:1::9", "2002:a01:203::9"),
]


@pytest.fixture
def network(monkeypatch):
    """`names` gives each look-up's answer in turn. `dialled` is where each connection was meant to go."""
    net = SimpleNamespace(names={"news.test": [[PUBLIC]]}, dialled=[], asked=[], down=set())

    def answer(request):
        net.asked.append((request.headers["host"], request.path))
        _, is_redirect, target = request.path.partition("/to/")
        return (302, {"Location": target}, b"") if is_redirect else (200, {}, TEXT.encode())

    def look_up(host, *_, **__):
        answers = net.names.get(host)
        if answers is None:
            try:
                answers = [[str(ip_address(host))]]
            except ValueError:
                raise socket.gaierror from None
        return [(0, 0, 0, "", (each, 0)) for each in (answers.pop(0) if len(answers) > 1 else answers[0])]

    def connect(address, *_, **__):
        net.dialled.append(look_up(address[0])[0][4][0])
        if net.dialled[-1] in net.down:
            raise ConnectionRefusedError
        own = socket.socket()
        own.connect(("127.0.0.1", int(url.rpartition(":")[2])))
        return own

    with serving(answer) as url:
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("no_proxy", "direct.test")
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        monkeypatch.setattr(socket, "create_connection", connect)
        yield net


def test_a_public_page_is_asked_for_and_cited_by_its_name(network):
    network.names["paper.test"] = [[OTHER_PUBLIC]]
    article = read_article("http://news.test/to/http://paper.test:81/a", public_only=True)
    assert (article.paragraphs, article.url) == ((TEXT,), "http://paper.test:81/a")
    assert (network.dialled, network.asked[-1]) == ([PUBLIC, OTHER_PUBLIC], ("paper.test:81", "/a"))


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_only_the_open_internet_is_public(address):
    assert not is_public(address)


@given(st.ip_addresses(v=4))
def test_an_ipv4_address_is_no_more_public_for_being_wrapped(address):
    assert is_public(f"::ffff:{address}") == is_public(f"64:ff9b::{address}") == is_public(str(address))


@pytest.mark.parametrize("host", ["inside.test", PRIVATE, "[::ffff:10.1.2.3]", "news.test@inside.test"])
def test_a_private_address_that_a_model_names_is_never_dialled(network, host):
    network.names["inside.test"] = [[PRIVATE]]
    with pytest.raises(InputError, match="is a private address"):
        read_article(f"http://{host}/a", public_only=True)
    assert network.dialled == []


@pytest.mark.parametrize("public_only", [True, False])
@pytest.mark.parametrize("target", [f"http://{PRIVATE}/a", "/a"])
def test_a_public_site_cannot_lead_inward_by_a_redirect_or_a_second_answer(network, target, public_only):
    network.names["news.test"] = [[PUBLIC], [PRIVATE]]
    with pytest.raises(InputError, match="redirects to a private address"):
        read_article(f"http://news.test/to/{target}", public_only=public_only)
    assert network.dialled == [PUBLIC]


def test_only_a_names_public_addresses_are_tried(network):
    network.names["news.test"], network.down = [[PRIVATE, OTHER_PUBLIC, PUBLIC]], {OTHER_PUBLIC}
    assert read_article("http://news.test/a", public_only=True).paragraphs == (TEXT,)
    assert network.dialled == [OTHER_PUBLIC, PUBLIC]


def test_the_user_may_name_a_private_site_but_a_public_one_cannot_lead_back(network):
    assert read_article(f"http://{PRIVATE}/to//a").paragraphs == (TEXT,)
    with pytest.raises(InputError, match="private address"):
        read_article(f"http://{PRIVATE}/to/http://news.test/to/http://{PRIVATE}/a")
    assert network.dialled == [PRIVATE, PRIVATE, PRIVATE, PUBLIC]


def test_a_proxy_is_given_the_checked_address_when_a_model_named_the_page(network, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://192.168.1.9:3128")
    network.names["direct.test"] = [[OTHER_PUBLIC]]
    read_article("http://news.test/a", public_only=True)
    with pytest.raises(InputError, match="Cannot download"):
        read_article("http://only-the-proxy-knows.test/a", public_only=True)
    read_article("http://only-the-proxy-knows.test/a")
    read_article("http://direct.test/a", public_only=True)
    paths = [f"http://{PUBLIC}/a", "http://only-the-proxy-knows.test/a", "/a"]
    assert [path for _, path in network.asked] == paths
    assert network.dialled == ["192.168.1.9", "192.168.1.9", OTHER_PUBLIC]


def test_a_certificate_is_checked_against_the_name_and_not_the_address(network, monkeypatch):
    names = []

    def wrap(context, connection, server_hostname):
        names.append((server_hostname, context.check_hostname))
        return connection

    monkeypatch.setattr(type(httpx2.create_ssl_context()), "wrap_socket", wrap)
    read_article("https://news.test/a", public_only=True)
    assert (names, network.dialled) == ([("news.test", True)], [PUBLIC])


def test_a_model_cannot_name_a_file(network, tmp_path):
    (path := tmp_path / "a.txt").write_text(TEXT)
    for source in (path, str(path), path.as_uri(), f"http://news.test/to/{path.as_uri()}"):
        with pytest.raises(InputError, match=r"Only http and https|Cannot download"):
            read_article(source, public_only=True)
