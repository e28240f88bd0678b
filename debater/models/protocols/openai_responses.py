"""OpenAI's Responses API."""

import re
from typing import Any

from debater.models.caching import CachePlan
from debater.models.findings import SearchTrail
from debater.models.loose import at, list_at, text_at
from debater.models.names import key_of
from debater.models.protocols.exchange import Dialect, Incoming, Outgoing
from debater.models.requests import Refusal

_MOST_BREAKPOINTS = 80
"""OpenAI looks for the latest so many in its cache, and writes the latest four."""
_FIRST_TO_CHARGE_FOR_CACHING = (5, 6)


class OpenAIResponses(Dialect):
    async def send(self, outgoing: Outgoing) -> None:
        from openai import AsyncOpenAI

        cache = outgoing.cache
        options: dict[str, Any] = {
            "instructions": outgoing.system,
            "input": [{"role": "user", "content": [_part(outgoing.user, is_marked=False)]}],
            "prompt_cache_key": cache.key,
            "reasoning": outgoing.effort and {"effort": outgoing.effort},
        }
        if outgoing.schema:
            form = {"name": outgoing.schema_name, "schema": outgoing.schema, "strict": True}
            options["text"] = {"format": {"type": "json_schema", **form}}
        if outgoing.most_searches:
            options["tools"] = [{"type": "web_search"}]
            options["max_tool_calls"] = outgoing.most_searches
            options["include"] = ["web_search_call.action.sources"]
        if "caching" not in outgoing.without and _charges_for_caching(outgoing.model.id):
            options |= _explicit(outgoing.system, cache)
        client = AsyncOpenAI(api_key=key_of("openai"), http_client=self._pool, max_retries=0)
        await client.responses.create(
            model=outgoing.model.id,
            store=False,
            max_output_tokens=outgoing.most_tokens,
            stream="streaming" not in outgoing.without,
            **{name: value for name, value in options.items() if value},
        )

    def hear(self, event: Any, reply: Incoming) -> None:
        kind, response = text_at(event, "type"), at(event, "response") or event
        reply.is_reply |= kind.startswith("response.") or isinstance(at(response, "output"), list)
        # These only count toward the limit on size: the last event repeats the answer whole.
        reply.write(text_at(event, "delta"), is_thought=True)
        status = text_at(response, "status") or ("" if kind else "completed")
        if status not in ("completed", "incomplete"):
            return
        reply.thoughts.clear()
        reply.size, reply.is_finished, reply.is_cut_off = 0, True, status == "incomplete"
        reply.count(
            read=at(response, "usage", "input_tokens"),
            written=at(response, "usage", "output_tokens"),
            from_cache=at(response, "usage", "input_tokens_details", "cached_tokens"),
            into_cache=at(response, "usage", "input_tokens_details", "cache_write_tokens"),
        )
        for item in list_at(response, "output"):
            _note_findings(item, reply.findings)
        messages = [item for item in list_at(response, "output") if at(item, "type") == "message"]
        finals = [message for message in messages if at(message, "phase") != "commentary"]
        for part in list_at(finals[-1:], 0, "content"):
            reply.write(text_at(part, "text"))
            if at(part, "type") == "refusal":
                reply.refusal = Refusal(words=text_at(part, "refusal"))
        if at(response, "incomplete_details", "reason") == "content_filter":
            reply.refusal = Refusal("content_filter")


def _note_findings(item: Any, findings: SearchTrail) -> None:
    if at(item, "type") == "web_search_call":
        if at(item, "status") == "failed":
            findings.errors.append("no reason given")
        # Opening a page or looking within one is a call too, but is not billed as a search.
        elif at(item, "status") == "completed" and at(item, "action", "type") in ("search", None):
            findings.searches.add(text_at(item, "id"))
    citations = [each for part in list_at(item, "content") for each in list_at(part, "annotations")]
    results = (*list_at(item, "action", "sources"), *list_at(item, "results"), *citations)
    findings.addresses += [text_at(result, "url") for result in results]


def _charges_for_caching(name: str) -> bool:
    """Earlier models cache every prompt free, and reject the options that control it."""
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?", name)
    return version is not None and (int(version[1]), int(version[2] or 0)) >= _FIRST_TO_CHARGE_FOR_CACHING


def _explicit(system: str, cache: CachePlan) -> dict[str, Any]:
    marked = range(cache.openings)[-_MOST_BREAKPOINTS:]
    parts = [_part(piece, is_marked=index in marked) for index, piece in enumerate(cache.pieces) if piece]
    messages = [{"role": "user", "content": parts}]
    options = {"prompt_cache_options": {"mode": "explicit"}, "input": messages}
    if not cache.system or marked:
        return options
    # Instructions cannot hold a breakpoint, and a developer's message means the same.
    standing = {"role": "developer", "content": [_part(system, is_marked=True)]}
    return options | {"instructions": None, "input": [standing, *messages]}


def _part(text: str, *, is_marked: bool) -> dict[str, Any]:
    mark = {"prompt_cache_breakpoint": {"mode": "explicit"}} if is_marked else {}
    return {"type": "input_text", "text": text, **mark}
