"""An `Assistant`'s methods as tools, and our roles as prompts."""

import inspect
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, ToolAnnotations

from debater.api.assistant import Assistant
from debater.api.assistant.roles import RolePrompts
from debater.core.errors import DebaterError
from debater.core.text import printable


def create_server(assistant: Assistant) -> MCPServer[Any]:
    """The SDK's server, ready to `run()` over standard input and output."""
    it, roles = assistant, RolePrompts(assistant.playbook)
    server: MCPServer[Any] = MCPServer(
        "debater",
        title="Debater",
        instructions=roles.instructions(),
        version=version("debater"),
        log_level="WARNING",
    )
    reading = (it.search_cards, it.open_cards, it.read_source, it.see_round)
    writing = (it.start_round, it.cut_cards, it.write_speech, it.relay_speech, it.cross_examine)
    others = (it.read_for_ballot, it.cast_ballot, it.cut_from_source, it.write_word_file)
    tools: list[Callable[..., str]] = [*reading, *writing, *others]
    for tool in tools:
        hints = ToolAnnotations(
            read_only_hint=tool in reading,
            destructive_hint=False,
            open_world_hint=tool in (it.read_source, it.cut_from_source),
        )
        told = _refusing(tool, ToolError)
        server.add_tool(told, description=inspect.getdoc(tool), annotations=hints, structured_output=False)
    prompts: list[Callable[..., str]] = [roles.debater, roles.judge, roles.scout, roles.cutter]
    for prompt in prompts:
        server.prompt()(_refusing(prompt, lambda message: MCPError(INVALID_PARAMS, message)))
    return server


def _refusing(work: Callable[..., str], refusal: Callable[[str], Exception]) -> Callable[..., str]:
    """The same function, raising the errors whose messages the SDK passes on."""

    @wraps(work)
    def told(**arguments: Any) -> str:
        try:
            return printable(work(**arguments))
        except DebaterError as error:
            raise refusal(printable(str(error))) from None
        except OSError as error:
            raise refusal(f"{error.strerror}. Check the file, its permissions and the disk.") from None

    return told
