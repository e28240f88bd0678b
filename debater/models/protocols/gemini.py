"""Google's Gemini API, which caches the openings that it sees again, unasked and free."""

from functools import cached_property
from typing import Any

from debater.models.loose import at, list_at, text_at
from debater.models.names import key_of
from debater.models.protocols.exchange import Dialect, Incoming, Outgoing
from debater.models.requests import Refusal

_REFUSED = {"safety", "prohibited_content", "blocklist", "spii"}


class Gemini(Dialect):
    @cached_property
    def _client(self) -> Any:
        """One for every call, since the SDK loads every certificate for each new client."""
        from google import genai

        options = genai.types.HttpOptions(httpx_async_client=self._pool)
        return genai.Client(api_key=key_of("google"), vertexai=False, http_options=options)

    async def send(self, outgoing: Outgoing) -> None:
        config = {
            "system_instruction": outgoing.system,
            "max_output_tokens": outgoing.most_tokens,
            "response_mime_type": "" if outgoing.most_searches else "application/json",
            "tools": outgoing.most_searches and [{"google_search": {}}],
            "response_json_schema": outgoing.schema,
            # Without its summaries of its thoughts, Gemini is silent for as long as it thinks.
            "thinking_config": outgoing.effort
            and {"thinking_level": outgoing.effort.upper(), "include_thoughts": True},
            "automatic_function_calling": {"disable": True},
        }
        options = {
            "model": outgoing.model.id,
            "contents": outgoing.user,
            "config": {name: value for name, value in config.items() if value},
        }
        if "streaming" in outgoing.without:
            await self._client.aio.models.generate_content(**options)
            return
        async for _ in await self._client.aio.models.generate_content_stream(**options):
            pass

    def hear(self, event: Any, reply: Incoming) -> None:
        candidate, usage = at(event, "candidates", 0), at(event, "usageMetadata")
        blocked = text_at(event, "promptFeedback", "blockReason").lower()
        reply.is_reply |= bool(candidate or usage or blocked)
        for part in list_at(candidate, "content", "parts"):
            reply.write(text_at(part, "text"), is_thought=bool(at(part, "thought")))
        grounding = at(candidate, "groundingMetadata")
        reply.findings.addresses += [
            text_at(each, "web", "uri") for each in list_at(grounding, "groundingChunks")
        ]
        reply.findings.searches.update(filter(None, map(text_at, list_at(grounding, "webSearchQueries"))))
        reply.count(
            read=at(usage, "promptTokenCount"),
            written=at(usage, "candidatesTokenCount"),
            thought=at(usage, "thoughtsTokenCount"),
            from_cache=at(usage, "cachedContentTokenCount"),
        )
        stop = text_at(candidate, "finishReason").lower()
        reply.is_finished |= bool(stop or blocked)
        reply.is_cut_off |= stop in ("max_tokens", "continuation")
        reply.is_recited |= stop == "recitation"
        if blocked or stop in _REFUSED:
            ratings = list_at(at(event, "promptFeedback") if blocked else candidate, "safetyRatings")
            harms = (text_at(rating, "category") for rating in ratings if at(rating, "blocked"))
            category = next(harms, "").lower().removeprefix("harm_category_") or blocked or stop
            reply.refusal = Refusal(category, text_at(candidate, "finishMessage"), is_policy=bool(blocked))
