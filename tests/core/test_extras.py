"""The advice on a missing extra."""

import sys

from debater import extras


def test_the_command_for_uv_keeps_the_extras_that_are_installed(tmp_path, monkeypatch):
    (tmp_path / "uv-receipt.toml").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(extras, "has_extra", lambda extra: extra == "media")
    assert extras.how_to_add("mcp").endswith('uv tool install ".[mcp,media]"')
