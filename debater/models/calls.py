"""Asking a model for a typed reply: with retries, within a budget, and never twice for one answer."""

import asyncio
import json
import math
import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol, Self

from pydantic import BaseModel

from debater.core.digests import digest_of
from debater.core.errors import CapReached, InputError, PromptTooLong, Refused, ReplyError
from debater.core.events import Called, Seat, Usage
from debater.journal import Playbook
from debater.models.backoff import insisting
from debater.models.counting import estimated
from debater.models.effort import Efforts
from debater.models.framework import load_ag2
from debater.models.gate import Gate, nearby_server
from debater.models.names import Model, parse_model, redact
from debater.models.prices import usage_of
from debater.models.prompts import Prompt
from debater.models.requests import Refusal, Request, Response
from debater.models.schemas import Reply, Unusable, full_schema, in_words, read_reply
from debater.models.tasks import Slots

if TYPE_CHECKING:
    from debater.models.fitting import Fitter
    from debater.models.providers import Providers

# With one reply in five spoiled at random, eight in a row happens in one round of 2,500.
MOST_REPLIES = 8
# A model that fails a check has understood and disagreed, which asking again seldom changes.
MOST_COMPLAINTS = 3
# A refusal is billed and seldom changes, least of all when the provider names its rule.
MOST_REFUSALS = 3
MOST_REFUSALS_BY_POLICY = 2
# A reply that runs to the limit on its size is the slowest and dearest kind.
MOST_CUT_OFFS = 3
# A search that failed is tried again after a wait, since its usual cause is a rate limit.
MOST_FAILED_SEARCHES = 3
CALLS_AT_ONCE = 8
FIRST_WAIT = 0.5
_MOST_KEPT = 20_000
"""The characters of an unusable reply that go in the journal."""


class Answerer(Protocol):
    """Stands in for every provider in a test or a benchmark, and returns JSON text."""

    async def __call__(self, model: Model, prompt: Prompt, schema: type[BaseModel], seat: Seat, /) -> str: ...


@dataclass
class _Visit:
    """What lasts from the outermost `async with` on one event loop to its end."""

    depth: int = 0
    in_flight: int = 0
    providers: "Providers | None" = None
    answered: list[tuple[str, str]] = field(default_factory=list)


class Calls:
    """Every model call of one round or job.

    `record` is given each reply, usable or not. An accepted one among `remembered` answers the
    same question again without a request. `cap` is in dollars, and counts the remembered calls.
    Unless `at_once` is given, eight calls run at once, and one to a server on this machine or network.
    `effort` chooses a table of the playbook's workflows/effort.toml.
    Inside `async with`, calls share connections; if the block fails, its answers are remembered.
    """

    def __init__(
        self,
        record: Callable[[Called], object] | None = None,
        remembered: Iterable[Called] = (),
        cap: float | None = None,
        at_once: int | None = None,
        seed: int | None = None,
        notify: Callable[[str], object] | None = None,
        answerer: Answerer | None = None,
        gate: Gate | None = None,
        effort: str = "medium",
        playbook: Playbook | None = None,
    ) -> None:
        if at_once is not None and at_once < 1:
            raise InputError(f"Calls at once cannot be {at_once}. Give 1 or more.")
        self._record = record or (lambda _: None)
        self._notify = notify or (lambda _: None)
        self._answerer = answerer
        self._seed = random.getrandbits(32) if seed is None else seed
        self._at_once = at_once
        self._slots = Slots(at_once or CALLS_AT_ONCE)
        self._servers: dict[str, Slots] = {}
        self._efforts = Efforts(effort, playbook or Playbook())
        self._fitter: Fitter | None = None
        self._own = Gate(cap)
        self._shared = gate or Gate()
        self._visits: dict[asyncio.AbstractEventLoop, _Visit] = {}
        self._memory: defaultdict[str, deque[str]] = defaultdict(deque)
        for call in remembered:
            self._own.count(call.usage)
            if call.accepted:
                self._memory[call.key].append(call.reply)

    @property
    def usage(self) -> Usage:
        """The tokens and cost so far, with those of the remembered calls."""
        return self._own.usage

    @property
    def dollars_left(self) -> float:
        """What may still be spent under the caps; infinity if there is none."""
        capped = (gate.cap - gate.spent for gate in (self._own, self._shared) if gate.cap is not None)
        return min(capped, default=math.inf)

    @property
    def _visit(self) -> _Visit:
        return self._visits.setdefault(asyncio.get_running_loop(), _Visit())

    async def __aenter__(self) -> Self:
        self._visit.depth += 1
        return self

    async def __aexit__(self, failure: type[BaseException] | None, *_: object) -> None:
        visit = self._visit
        visit.depth -= 1
        if visit.depth:
            return
        del self._visits[asyncio.get_running_loop()]
        if failure:
            for key, text in reversed(visit.answered):
                self._memory[key].appendleft(text)
        if visit.providers:
            await visit.providers.close()

    async def ask(
        self,
        model: Model | str,
        prompt: Prompt,
        schema: type[Reply],
        seat: Seat,
        check: Callable[[Reply], str | None] | None = None,
        *,
        most_searches: int = 0,
        keep: float = 0.0,
    ) -> Reply:
        """The model's reply. It is asked again when `check` returns a complaint, or the reply is unusable.

        Raises ReplyError when asking again does not help (Refused when the provider declines),
        ProviderError when the provider cannot be used, and CapReached in place of a request that the
        cap does not allow. `most_searches` is for `web_search.find_addresses`. No request starts with
        less than `keep` dollars of the cap left.
        """
        model = parse_model(model) if isinstance(model, str) else model
        key = _key(model, prompt, schema, seat)
        async with self:
            try:
                text, reply = self._recall(key, schema, check) or await self._insist(
                    key, model, prompt, schema, seat, check, most_searches, keep
                )
            except CapReached:
                # The error will cancel the other calls, so let those already paid for be recorded.
                while self._visit.in_flight:
                    await asyncio.sleep(0.02)
                raise
            self._visit.answered.append((key, text))
            return reply

    def _recall(
        self, key: str, schema: type[Reply], check: Callable[[Reply], str | None] | None
    ) -> tuple[str, Reply] | None:
        while self._memory.get(key):
            text = self._memory[key].popleft()
            try:
                reply = read_reply(text, schema)
            except Unusable:
                continue
            if not (check and check(reply)):
                return text, reply
        return None

    async def _insist(
        self,
        key: str,
        model: Model,
        prompt: Prompt,
        schema: type[Reply],
        seat: Seat,
        check: Callable[[Reply], str | None] | None,
        most_searches: int,
        keep: float,
    ) -> tuple[str, Reply]:
        asked, complaints, refusals, cut_offs = prompt, 0, 0, 0
        effort = self._efforts.of(model, seat.role)
        for attempt in range(MOST_REPLIES):
            if keep and self.dollars_left < keep:
                raise CapReached("The rest of the spending cap is kept for later calls. Raise it (--cap).")
            seed = random.Random(f"{self._seed} {key} {attempt}").getrandbits(31)
            response, usage = await self._send(
                Request(model, asked, schema, seed, effort, most_searches), seat
            )
            reply, problem = _read(response, schema)
            if reply is not None and check:
                problem = check(reply) or ""
            text = redact(response.text)[:_MOST_KEPT] if problem else response.text
            self._record(
                Called(
                    key=key,
                    seat=seat,
                    model=model.name,
                    reply=text.encode(errors="replace").decode(),
                    usage=usage,
                    prompt_chars=len(asked.system) + len(asked.user),
                    accepted=not problem,
                )
            )
            if reply is not None and not problem:
                return text, reply
            if response.cut_prompt:
                raise PromptTooLong(response.cut_prompt)
            if refusal := response.refusal:
                refusals += 1
                most = MOST_REFUSALS_BY_POLICY if refusal.is_policy else MOST_REFUSALS
                if refusals >= most or attempt + 1 == MOST_REPLIES:
                    news = _refusal(model, seat, refusal)
                    raise Refused(f"{news} Use another model for this material.", refusal.category)
                self._notify(f"{_refusal(model, seat, refusal)} Asking again.")
                continue
            if most_searches:
                if attempt + 1 >= MOST_FAILED_SEARCHES:
                    break
                self._notify(f"{model.name} found nothing. {problem} Asking again.")
                await asyncio.sleep(FIRST_WAIT * 4 ** (attempt + 1))
                asked = _again(model, prompt, schema, problem, readable=True)
                continue
            complaints += reply is not None or model.provider == "local"
            cut_offs += response.is_cut_off
            if cut_offs == MOST_CUT_OFFS:
                problem = "It was cut off at a limit on its length, so the model may be looping."
            if complaints == MOST_COMPLAINTS or cut_offs == MOST_CUT_OFFS:
                break
            asked = _again(model, prompt, schema, problem, readable=reply is not None)
        raise ReplyError(
            f"{model.name} gave the {seat.role} no usable reply in {attempt + 1} tries. "
            f"The last: {redact(problem)} Try again, or use another model."
        )

    async def _send(self, request: Request, seat: Seat) -> tuple[Response, Usage]:
        """One reply, counted against the caps, after as many requests as it takes to get any."""
        send = insisting(self._request, request.model.name, FIRST_WAIT, self._notify)
        # A call keeps its place while it backs off, so that a throttled provider gets fewer requests.
        async with self._turn_at(request.model), self._slots:
            return await send(request, seat)

    def _turn_at(self, model: Model) -> AbstractAsyncContextManager[None]:
        """A server nearby works on one call at a time, so it is sent one, unless a limit was chosen."""
        is_chosen = self._at_once is not None or self._shared.limits(model.provider)
        server = "" if is_chosen or self._answerer else nearby_server(model)
        return self._servers.setdefault(server, Slots(1)) if server else nullcontext()

    async def _request(self, request: Request, seat: Seat) -> tuple[Response, Usage]:
        model, prompt, visit = request.model, request.prompt, self._visit
        async with self._shared.admit(model.provider):
            if model.provider != "local":
                self._own.check()
                self._shared.check()
            visit.in_flight += 1
            try:
                if self._answerer:
                    text = await self._answerer(model, prompt, request.schema, seat)
                    response = Response(text, estimated(len(prompt.system + prompt.user), len(text)))
                else:
                    response = await self._providers().send(request, seat.role)
            finally:
                visit.in_flight -= 1
            usage = usage_of(model, response.tokens)
            self._own.count(usage)
            self._shared.count(usage)
            return response, usage

    def _providers(self) -> "Providers":
        load_ag2()
        from debater.models.fitting import Fitter
        from debater.models.providers import Providers

        self._fitter = self._fitter or Fitter(self._notify)
        self._visit.providers = self._visit.providers or Providers(self._notify, self._fitter)
        return self._visit.providers


def _refusal(model: Model, seat: Seat, refusal: Refusal) -> str:
    words = f": {refusal.words}" if refusal.words else ""
    return f'{model.name} refused the {seat.role}\'s request (category "{refusal.category}"{words}).'


def _key(model: Model, prompt: Prompt, schema: type[BaseModel], seat: Seat) -> str:
    parts = [model.name, seat.model_dump(mode="json"), prompt.system, prompt.user, full_schema(schema)]
    return digest_of(json.dumps(parts, sort_keys=True), 32)


def _read(response: Response, schema: type[Reply]) -> tuple[Reply | None, str]:
    if response.flaw:
        return None, response.flaw
    try:
        return read_reply(response.text, schema), ""
    except Unusable as unusable:
        return None, str(unusable)


def _again(model: Model, prompt: Prompt, schema: type[BaseModel], problem: str, *, readable: bool) -> Prompt:
    if model.provider == "local":
        # It would copy a complaint into its answer. A new seed does better, and the prompt is cached.
        return prompt
    note = f"Your last reply could not be used. {problem} Answer again."
    if not readable:
        note += f" {in_words(schema)}"
    return replace(prompt, user=f"{prompt.user}\n\n{note}")
