"""The settings with which the usual desktop apps start `debater mcp`."""

import json
import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from debater.core.errors import InputError
from debater.journal import home
from debater.journal.paths import for_shell, user_path

_NAME = "debater"
_STARTUP_SECONDS = 60
"""Codex allows ten, which a first start on a slow laptop can miss."""


class AppSettings(NamedTuple):
    """What to paste, and where, for the apps that share one form of settings."""

    places: dict[str, str]
    """For each app, where its settings go."""
    text: str


def assistant_settings(
    library: str | Path | None = None, folders: Sequence[str | Path] = ()
) -> list[AppSettings]:
    """Each app's settings for this install. Every path is whole, since an app starts in no known folder."""
    script = shutil.which(_NAME, path=sysconfig.get_path("scripts"))
    command, *arguments = [script] if script else [sys.executable, "-m", _NAME]
    arguments.append("mcp")
    if library:
        if not user_path(library).is_file():
            raise InputError(f"There is no library at {library}. Check the path, or leave out --library.")
        arguments += ["--library", str(user_path(library).resolve())]
    for folder in folders:
        if not user_path(folder).is_dir():
            raise InputError(f"There is no folder {folder}. Make it, or leave it out of --folder.")
        arguments += ["--folder", str(user_path(folder).resolve())]
    # An app does not pass on the shell's variables, and the page must find the same rounds.
    is_moved = os.environ.get("DEBATER_HOME") or os.environ.get("XDG_DATA_HOME")
    moved = {"DEBATER_HOME": str(home().resolve())} if is_moved else {}
    server = {"command": command, "args": arguments} | ({"env": moved} if moved else {})
    added = [*(f for name, value in moved.items() for f in ("--env", f"{name}={value}")), "--scope", "user"]
    toml = [f"[mcp_servers.{_NAME}]", f"command = {_json(command)}", f"args = {_json(arguments)}"]
    toml += [f"env = {{ {name} = {_json(value)} }}" for name, value in moved.items()]
    return [
        AppSettings(
            {
                "Claude Desktop": "Settings > Developer > Edit Config (claude_desktop_config.json)",
                "Cursor": "~/.cursor/mcp.json",
                "LM Studio": "the Program tab > Install > Edit mcp.json",
                "Gemini CLI": "~/.gemini/settings.json",
            },
            _json({"mcpServers": {_NAME: server}}, 2),
        ),
        AppSettings(
            {"VS Code": 'the command "MCP: Open User Configuration", or .vscode/mcp.json'},
            _json({"servers": {_NAME: {"type": "stdio", **server}}}, 2),
        ),
        AppSettings(
            {"Codex, and ChatGPT's desktop app": "~/.codex/config.toml"},
            "\n".join([*toml, f"startup_timeout_sec = {_STARTUP_SECONDS}"]),
        ),
        AppSettings(
            {"Claude Code": "run this in a terminal"},
            " ".join(map(for_shell, ["claude", "mcp", "add", *added, _NAME, "--", command, *arguments])),
        ),
    ]


def _json(value: object, indent: int | None = None) -> str:
    """JSON, whose strings and lists are also TOML's."""
    return json.dumps(value, indent=indent, ensure_ascii=False)
