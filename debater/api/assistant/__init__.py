"""What a user's own chat assistant may do at the desk. `debater mcp` offers each method as a tool."""

from debater.api.assistant.tools import Assistant

__all__ = ["Assistant"]
