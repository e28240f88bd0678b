"""Chat completions, as Ollama, llama.cpp, vLLM, LM Studio and OpenRouter speak it."""

import json
from functools import partial
from typing import Any

import httpx2

from debater.models.connections import END
from debater.models.loose import at, list_at, text_at
from debater.models.names import key_of
from debater.models.protocols.exchange import Dialect, Incoming, Outgoing
from debater.models.requests import Refusal, Setback
from debater.models.thoughts import answer_among

_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_RESULTS = 5
"""Of each search through OpenRouter. Its price in workflows/models.toml is for this many."""


class ChatCompletions(Dialect):
    async def send(self, outgoing: Outgoing) -> None:
        from openai import AsyncOpenAI

        model, streams = outgoing.model, "streaming" not in outgoing.without
        texts = {"system": outgoing.system, "user": outgoing.user}
        options: dict[str, Any] = {
            "messages": [{"role": role, "content": text} for role, text in texts.items() if text]
        }
        if outgoing.schema:
            form = {"name": outgoing.schema_name, "schema": outgoing.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": form}
        if streams and "usage" not in outgoing.without:
            options["stream_options"] = {"include_usage": True}
        if model.service == "openrouter":
            # Otherwise it may choose a provider that ignores the schema.
            options["extra_body"] = {"provider": {"require_parameters": True}}
            if outgoing.effort:
                options["extra_body"]["reasoning"] = {"effort": outgoing.effort}
            if most := outgoing.most_searches:
                # One engine has one price, whichever model asks.
                limits = {"max_uses": most, "max_results": _RESULTS, "max_total_results": most * _RESULTS}
                options["tools"] = [
                    {"type": "openrouter:web_search", "parameters": {"engine": "exa", **limits}}
                ]
        self._pool.event_hooks = {"request": [partial(_own_key_only, model.provider)]}
        client = AsyncOpenAI(api_key="none", base_url=model.url, http_client=self._pool, max_retries=0)
        await client.chat.completions.create(model=model.id, stream=streams, **options)

    def hear(self, event: Any, reply: Incoming) -> None:
        choice, usage = at(event, "choices", 0), at(event, "usage")
        message = at(choice, "delta") or at(choice, "message")
        reply.is_reply |= isinstance(at(event, "choices"), list)
        _write_content(at(message, "content") or at(choice, "text"), reply)
        reply.write(text_at(message, "reasoning_content") or text_at(message, "reasoning"), is_thought=True)
        if not at(message, "content"):
            # Some servers keep to a schema by making it the arguments of a tool.
            _write_content(at(message, "tool_calls", 0, "function", "arguments"), reply)
        if words := text_at(message, "refusal"):
            reply.write(words, is_thought=True)
            reply.refusal = Refusal(words=(reply.refusal or Refusal()).words + words)
        reply.findings.addresses += [
            text_at(each, "url_citation", "url") for each in list_at(message, "annotations")
        ]
        for name in ("server_tool_use", "server_tool_use_details"):
            reply.findings.billed = at(usage, name, "web_search_requests") or reply.findings.billed
        reply.count(
            read=at(usage, "prompt_tokens"),
            written=at(usage, "completion_tokens"),
            from_cache=at(usage, "prompt_tokens_details", "cached_tokens"),
            into_cache=at(usage, "prompt_tokens_details", "cache_write_tokens"),
        )
        stop = text_at(choice, "finish_reason")
        if stop in ("error", "abort"):
            raise Setback(f'stopped its reply with "{stop}"', tries=3)
        if stop in ("content_filter", "refusal"):
            reply.refusal = reply.refusal or Refusal("content_filter")
        reply.is_cut_off |= stop in ("length", "max_tokens", "model_length")
        reply.is_finished |= bool(stop) or event == END
        if reply.is_finished and not (reply.is_cut_off or "".join(reply.answer).strip()):
            reply.answer = [answer_among("".join(reply.thoughts))]


def _write_content(content: Any, reply: Incoming) -> None:
    if isinstance(content, dict):
        reply.write(json.dumps(content))
    elif isinstance(content, str):
        reply.write(content)
    for part in list_at(content):
        is_thought = at(part, "type") not in ("text", "output_text")
        reply.write(text_at(part, "text") or text_at(part, "thinking", 0, "text"), is_thought=is_thought)


async def _own_key_only(provider: str, request: httpx2.Request) -> None:
    """OpenAI's SDK adds account headers from the environment, which another server must not see."""
    for name in set(request.headers) - _PLAIN_HEADERS:
        del request.headers[name]
    if key := key_of(provider):
        request.headers["authorization"] = f"Bearer {key}"
