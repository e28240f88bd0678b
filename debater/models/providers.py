"""Sends one request through an AG2 agent to a provider's own SDK, or to the embedded model."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Self

import httpx2
from ag2 import Agent, ResponseSchema
from ag2.events import ModelMessage, ModelResponse

from debater.core.errors import InputError
from debater.models.connections import Overflow, Pool, Silence, receive
from debater.models.counting import counted, cut_to, estimated
from debater.models.failures import Failure, explain, shown
from debater.models.fitting import Fitter
from debater.models.local.embedded import EmbeddedConfig, OwnConfig
from debater.models.names import Model, check_ready
from debater.models.prices import Tokens
from debater.models.protocols.anthropic_messages import AnthropicMessages
from debater.models.protocols.chat_completions import ChatCompletions
from debater.models.protocols.exchange import Dialect, Incoming, Outgoing
from debater.models.protocols.gemini import Gemini
from debater.models.protocols.openai_responses import OpenAIResponses
from debater.models.requests import Refusal, Request, Response, Setback
from debater.models.schemas import full_schema

# With its thinking. A small model is asked for a sentence or two, and is the likeliest to loop.
MOST_CHARACTERS = 200_000
MOST_CHARACTERS_OF_A_SMALL_MODEL = 20_000

_DIALECTS: dict[str, Callable[[Pool], Dialect]] = {
    "anthropic": AnthropicMessages,
    "google": Gemini,
    "openai": OpenAIResponses,
}
_FEWER_CALLS = (
    "The solo player needs far fewer calls: start a round with --aff-player solo --neg-player solo."
)


class Providers:
    """The connections of one event loop."""

    def __init__(self, notify: Callable[[str], object], fitter: Fitter) -> None:
        self._notify, self._fitter = notify, fitter
        self._open = AsyncExitStack()
        self._dialects: dict[str, Dialect] = {}

    async def close(self) -> None:
        await self._open.aclose()

    async def send(self, request: Request, role: str) -> Response:
        """The model's reply. Raises Setback if another try may work, and ProviderError if not."""
        check_ready(request.model)
        system, user = (
            text.encode(errors="replace").decode() for text in (request.prompt.system, request.prompt.user)
        )
        config = (
            EmbeddedConfig(request.model, request.seed, self._notify)
            if request.model.provider == "local"
            else _Served(request, self._exchange)
        )
        schema = ResponseSchema.from_schema(full_schema(request.schema), name="reply")
        agent = Agent(role, [system] if system else [], config=config, response_schema=schema)
        reply = (await agent.ask(user)).response
        if isinstance(config, _Served) and config.response:
            return config.response
        usage = reply.usage
        counts = (usage.prompt_tokens, usage.completion_tokens, usage.cache_read_input_tokens)
        return Response(reply.content or "", Tokens(*(int(count or 0) for count in counts)))

    async def _exchange(self, request: Request) -> Response:
        while True:
            outgoing = self._fitter.fit(request)
            try:
                return self._response(outgoing, await self._reply_to(outgoing))
            except Failure as error:
                failure = error
            if not self._fitter.adapt(request, outgoing, failure):
                advice = "" if request.most_searches else _FEWER_CALLS
                return _refused(explain(request.model, failure, advice), "", Tokens(0, 0))

    async def _reply_to(self, outgoing: Outgoing) -> Incoming:
        model = outgoing.model
        dialect, silence = self._dialect(model), Silence(model.url if model.provider == "compat" else "")
        reply = Incoming(MOST_CHARACTERS_OF_A_SMALL_MODEL if model.profile.small else MOST_CHARACTERS)
        first: list[Any] = []

        def hear(event: Any) -> None:
            first[:] = first or [event]
            dialect.hear(event, reply)

        try:
            await silence.during(receive(dialect.send(outgoing), hear, silence))
        except Overflow:
            reply.is_cut_off, reply.counts = True, {}
            return reply
        except Failure:
            raise
        except Exception as error:
            if not reply.is_finished:
                # From None, so that no traceback shows an SDK's message, which may quote the key.
                raise _unsent(model, error) from None
        if first and not reply.is_reply:
            words = shown(str(first[0])) or "nothing at all"
            raise Setback(f"sent something that is not a model's reply ({words})", tries=6)
        if not reply.is_finished:
            raise Setback("dropped the connection")
        return reply

    def _dialect(self, model: Model) -> Dialect:
        if model.provider not in self._dialects:
            pool = Pool()
            self._open.push_async_callback(pool.aclose)
            self._dialects[model.provider] = _DIALECTS.get(model.provider, ChatCompletions)(pool)
        return self._dialects[model.provider]

    def _response(self, sent: Outgoing, reply: Incoming) -> Response:
        model, text, prompt = sent.model, "".join(reply.answer), f"{sent.system}\n{sent.user}"
        tokens, is_guess = counted(reply.counts, estimated(len(prompt), reply.size))
        if is_guess and not (reply.refusal or reply.is_cut_off):
            self._fitter.tell_once(
                model.name, "counts", "gave no usable count of tokens, so it is estimated."
            )
        if sent.most_searches:
            is_whole = not (reply.is_paused or reply.is_cut_off or reply.is_recited)
            found = reply.findings.response(tokens, is_whole=is_whole)
            return _refused(reply.refusal, found.text, found.tokens) if reply.refusal else found
        if reply.refusal:
            return _refused(reply.refusal, text, tokens)
        if model.provider == "compat" and (read := cut_to(prompt, reply.counts)):
            news = _cut_prompt(model, read, estimated(len(prompt), 0).read)
            self._fitter.tell_once(model.name, "context", news)
            return Response(text, tokens, "The prompt was cut.", cut_prompt=f"{model.name} {news}")
        if reply.is_cut_off:
            return Response(text, tokens, "It was cut off. Be briefer.", is_cut_off=True)
        if reply.is_recited:
            return Response(
                text, tokens, "It was stopped for quoting a source at length. Use your own words."
            )
        if not text.strip():
            return Response(text, tokens, "It was all thinking." if reply.thoughts else "It was empty.")
        return Response(text, tokens)


@dataclass
class _Served(OwnConfig):
    """A served model for one agent. AG2's own clients cannot mark a cache or tell why a reply ended."""

    request: Request
    exchange: Callable[[Request], Awaitable[Response]]
    response: Response | None = None

    @property
    def model(self) -> str:
        return self.request.model.name

    def create(self) -> Self:
        return self

    async def __call__(self, *_: object, **__: object) -> ModelResponse:
        self.response = await self.exchange(self.request)
        return ModelResponse(message=ModelMessage(self.response.text))


def _refused(refusal: Refusal, text: str, tokens: Tokens) -> Response:
    safe = Refusal(shown(refusal.category)[:60], shown(refusal.words), refusal.is_policy)
    return Response(text, tokens, "It was declined.", safe)


def _unsent(model: Model, error: Exception) -> Exception:
    """The meaning of an error that came from the network or an SDK, not from the server."""
    if isinstance(error, Setback):
        return error
    cause = error.__cause__ if isinstance(error.__cause__, httpx2.RequestError) else error
    if isinstance(cause, httpx2.ConnectError):
        return Setback(f"could not be reached ({shown(str(cause)) or 'no connection'})", tries=4)
    if isinstance(cause, httpx2.UnsupportedProtocol | httpx2.InvalidURL):
        return InputError(f"The address of {model.name} is wrong ({shown(str(cause))}). Check its base URL.")
    if isinstance(cause, httpx2.RequestError):
        return Setback("dropped the connection")
    return Setback(f"could not be asked ({type(error).__name__}: {shown(str(error))})", tries=2)


def _cut_prompt(model: Model, read: int, sent: int) -> str:
    context = max(model.profile.context_tokens, 1000 * (sent // 1000 + 4))
    return (
        f"read only {read:,} tokens of a prompt of about {sent:,}: its server cut the rest. Raise the "
        f"server's context: OLLAMA_CONTEXT_LENGTH={context} for Ollama, --ctx-size {context} for "
        "llama.cpp, or Context Length in LM Studio."
    )
