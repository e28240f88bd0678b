"""Debater in a browser: `serve` runs it, and `create_app` gives it as an ASGI app."""

from debater.web.server import create_app, serve
from debater.web.site import Site

__all__ = ["Site", "create_app", "serve"]
