"""Anthropic's Messages API."""

from typing import Any

from debater.models.caching import CachePlan
from debater.models.findings import SearchTrail
from debater.models.loose import at, list_at, text_at
from debater.models.names import key_of
from debater.models.protocols.exchange import Dialect, Incoming, Outgoing
from debater.models.requests import Refusal

_MOST_BREAKPOINTS = 4
_LOOK_BACK = 20
"""The blocks, counting its own, in which a breakpoint finds what an earlier request cached."""


class AnthropicMessages(Dialect):
    async def send(self, outgoing: Outgoing) -> None:
        from anthropic import AsyncAnthropic

        cache, marked = outgoing.cache, _breakpoints(outgoing.cache)
        blocks = [_block(piece, index in marked) for index, piece in enumerate(cache.pieces) if piece]
        options: dict[str, Any] = {"messages": [{"role": "user", "content": blocks}]}
        if outgoing.system:
            options["system"] = [_block(outgoing.system, cache.system)]
        output = {
            "format": outgoing.schema and {"type": "json_schema", "schema": outgoing.schema},
            "effort": outgoing.effort,
        }
        if output := {name: value for name, value in output.items() if value}:
            options["output_config"] = output
        if most := outgoing.most_searches:
            # Later versions filter the results in code, and not every model takes them.
            options["tools"] = [{"type": "web_search_20250305", "name": "web_search", "max_uses": most}]
        client = AsyncAnthropic(api_key=key_of("anthropic"), http_client=self._pool, max_retries=0)
        await client.messages.create(
            model=outgoing.model.id,
            max_tokens=outgoing.most_tokens,
            stream="streaming" not in outgoing.without,
            timeout=None,
            **options,
        )

    def hear(self, event: Any, reply: Incoming) -> None:
        kind, message = text_at(event, "type"), at(event, "message") or event
        reply.is_reply |= kind.startswith(("message", "content_block"))
        for block in (*list_at(message, "content"), at(event, "content_block"), at(event, "delta")):
            reply.write(text_at(block, "text"))
            reply.write(text_at(block, "thinking"), is_thought=True)
            _note_findings(block, reply.findings)
        if billed := at(message, "usage", "server_tool_use", "web_search_requests"):
            reply.findings.billed = billed
        reply.count(
            uncached=at(message, "usage", "input_tokens"),
            from_cache=at(message, "usage", "cache_read_input_tokens"),
            into_cache=at(message, "usage", "cache_creation_input_tokens"),
        )
        ending = at(event, "delta") or message
        if stop := text_at(ending, "stop_reason"):
            reply.count(written=at(message, "usage", "output_tokens"))
            reply.is_finished, reply.is_paused = True, stop == "pause_turn"
            reply.is_cut_off = stop in ("max_tokens", "model_context_window_exceeded")
        if stop == "refusal":
            category, words = (text_at(ending, "stop_details", part) for part in ("category", "explanation"))
            reply.refusal = Refusal(category or "unspecified", words, is_policy=bool(category))


def _note_findings(block: Any, findings: SearchTrail) -> None:
    if at(block, "type") == "web_search_tool_result":
        if error := text_at(block, "content", "error_code"):
            findings.errors.append(error)
        else:
            findings.searches.add(text_at(block, "tool_use_id"))
        findings.addresses += [text_at(result, "url") for result in list_at(block, "content")]
    citations = filter(None, (*list_at(block, "citations"), at(block, "citation")))
    findings.addresses += [text_at(citation, "url") for citation in citations]


def _breakpoints(cache: CachePlan) -> list[int]:
    """The pieces to mark: the longest opening, the one at which this chat left the others, and earlier ones.

    Marks cost nothing in themselves. The earlier ones reach what the last could not look back to.
    """
    last = cache.openings - 1
    wanted = dict.fromkeys([last, cache.known, last - _LOOK_BACK, last - 1, last - 2 * _LOOK_BACK])
    return [index for index in wanted if index >= 0][: _MOST_BREAKPOINTS - cache.system]


def _block(text: str, is_marked: bool) -> dict[str, Any]:
    return {"type": "text", "text": text, **({"cache_control": {"type": "ephemeral"}} if is_marked else {})}
