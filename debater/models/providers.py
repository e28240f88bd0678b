"""Sends one request through an AG2 agent to a provider's own SDK, or to the embedded model."""

import asyncio
import os
import re
import ssl
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

import httpx
import httpx2
from ag2 import Agent, ResponseSchema
from ag2.config import LLMClient, ModelConfig
from ag2.events import ModelResponse

from debater.core.errors import InputError
from debater.models.failures import DECLINED, explain
from debater.models.local.embedded import EmbeddedConfig, OwnConfig
from debater.models.names import Model, check_ready, key_of
from debater.models.prices import Tokens
from debater.models.requests import Request, Response, Setback
from debater.models.schemas import full_schema, wire_schema

# Thinking counts against this, so it is far more than any reply needs.
MOST_OUTPUT_TOKENS = 16_000

_CUT_OFF = {"length", "max_tokens", "incomplete", "continuation", "model_context_window_exceeded"}
_REFUSED = {"refusal", "content_filter", "safety", "prohibited_content", "blocklist", "spii"}
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}

# OpenAI charges more for tokens that go into its cache, and AG2 leaves their count out of a reply's usage.
_cache_writes: ContextVar[list[int]] = ContextVar("cache_writes")


def timeout() -> float:
    """The seconds that a hosted model has for one reply."""
    given = os.environ.get("DEBATER_TIMEOUT", "").strip() or "240"
    if not re.fullmatch(r"\d*\.?\d+", given) or not float(given):
        raise InputError(f'DEBATER_TIMEOUT is "{given}". Set it to a number of seconds, such as 240.')
    return float(given)


class Providers:
    """The connections of one event loop."""

    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify
        self._open = AsyncExitStack()
        self._pools: dict[str, httpx2.AsyncClient] = {}
        self._gemini: dict[str, ModelConfig] = {}

    async def close(self) -> None:
        await self._open.aclose()

    async def send(self, request: Request, role: str) -> Response:
        """The model's reply. Raises Setback if another try may work, and ProviderError if not."""
        model = request.model
        check_ready(model)
        local = model.provider == "local"
        schema = full_schema(request.schema)
        name = re.sub(r"[^A-Za-z0-9_-]", "_", request.schema.__name__)[:64]
        system, user = (
            text.encode(errors="replace").decode() for text in (request.prompt.system, request.prompt.user)
        )
        agent = Agent(
            role,
            [system] if system else [],
            config=EmbeddedConfig(model, request.seed, self._notify)
            if local
            else self._config(model, system),
            response_schema=ResponseSchema.from_schema(schema if local else wire_schema(schema), name=name),
        )
        if local:
            return _response(model, (await agent.ask(user)).response)
        seconds = timeout()
        cache_writes: list[int] = []
        _cache_writes.set(cache_writes)
        try:
            async with asyncio.timeout(seconds):
                reply = await agent.ask(user)
        except TimeoutError:
            raise Setback(f"gave no answer in {seconds:g} s (DEBATER_TIMEOUT)", tries=6) from None
        except Exception as error:
            failure = error
        else:
            return _response(model, reply.response, sum(cache_writes))
        # Outside the handler, so that no traceback shows an SDK's message, which may quote the key.
        return explain(model, failure)

    def _config(self, model: Model, system: str) -> ModelConfig:
        key = key_of(model.provider)
        if model.provider == "google":
            if model.name not in self._gemini:
                from ag2.config.gemini import GeminiConfig

                http = httpx.AsyncClient(verify=_certificates(), timeout=None)
                self._open.push_async_callback(http.aclose)
                config = GeminiConfig(
                    model.id, api_key=key, http_client=http, max_output_tokens=MOST_OUTPUT_TOKENS
                )
                self._gemini[model.name] = _Reused(config)
            return self._gemini[model.name]
        # Calls owns retries and the time limit, so the SDKs' own are put out of the way.
        shared: dict[str, Any] = {
            "http_client": self._pool(model),
            "max_retries": 0,
            "timeout": 2 * timeout(),
        }
        if model.provider == "openai":
            from ag2.config.openai import OpenAIResponsesConfig

            return OpenAIResponsesConfig(
                model.id, api_key=key, store=False, max_output_tokens=MOST_OUTPUT_TOKENS, **shared
            )
        if model.provider == "anthropic":
            from ag2.config.anthropic import AnthropicConfig

            # AG2's own caching also marks the task, which is never sent twice and would cost a quarter more.
            cached = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
            return AnthropicConfig(
                model.id,
                api_key=key,
                max_tokens=MOST_OUTPUT_TOKENS,
                prompt_caching=False,
                extra_body={"system": cached} if system else None,
                **shared,
            )
        from ag2.config.openai import OpenAIConfig

        return OpenAIConfig(model.id, api_key="none", base_url=model.url, **shared)

    def _pool(self, model: Model) -> httpx2.AsyncClient:
        if model.provider not in self._pools:
            hooks: dict[str, Any] = {
                "compat": {"request": [_own_key_only]},
                "openai": {"response": [_count_cache_writes]},
            }
            pool = httpx2.AsyncClient(verify=_certificates(), event_hooks=hooks.get(model.provider))
            self._open.push_async_callback(pool.aclose)
            self._pools[model.provider] = pool
        return self._pools[model.provider]


class _Reused(OwnConfig):
    """One client for many agents, since Google's SDK loads every certificate for each new client."""

    def __init__(self, config: ModelConfig) -> None:
        self._model, self._client = config.model, config.create()

    @property
    def model(self) -> str:
        return self._model

    def create(self) -> LLMClient:
        return self._client


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


async def _own_key_only(request: httpx2.Request) -> None:
    """OpenAI's SDK adds account headers from the environment, which a compat server must not see."""
    for name in set(request.headers) - _PLAIN_HEADERS:
        del request.headers[name]
    if key := key_of("compat"):
        request.headers["authorization"] = f"Bearer {key}"


async def _count_cache_writes(response: httpx2.Response) -> None:
    await response.aread()
    with suppress(ValueError, LookupError, TypeError):
        _cache_writes.get().append(
            int(response.json()["usage"]["input_tokens_details"]["cache_write_tokens"])
        )


def _response(model: Model, response: ModelResponse, cache_writes: int = 0) -> Response:
    counted, text = response.usage, response.content or ""
    read, written = int(counted.prompt_tokens or 0), int(counted.completion_tokens or 0)
    from_cache = int(counted.cache_read_input_tokens or 0)
    into_cache = int(counted.cache_creation_input_tokens or cache_writes)
    if model.provider == "anthropic":
        read += from_cache + into_cache
    if model.provider == "google":
        written += int(counted.thinking_tokens or 0)
    if not isinstance(text, str):
        text = ""
    flaw = ""
    if response.finish_reason in _CUT_OFF:
        flaw = "It was cut off. Be briefer."
    elif response.finish_reason == "recitation":
        flaw = "It was stopped for quoting a source at length. Use your own words."
    elif response.finish_reason in _REFUSED or not text.strip():
        flaw = DECLINED
    tokens = Tokens(read, written, from_cache, into_cache) if read > 0 else None
    return Response(text, tokens, flaw, "unspecified" if response.finish_reason in _REFUSED else "")
