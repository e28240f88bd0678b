"""The desk over the Model Context Protocol, for a user's own assistant."""

from debater.mcp.server import create_server

__all__ = ["create_server"]
