"""What a round of tournament size costs in calls, prompt characters and our own CPU time."""

import asyncio
import tempfile
import time
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

from pydantic import BaseModel

from debater.api.debate import Debate
from debater.bench.scripted import ScriptedDebater
from debater.core.events import Seat
from debater.core.frozen import Frozen
from debater.core.settings import PlayerName, Team
from debater.core.strategy import is_off_case
from debater.journal import Playbook
from debater.models import Model, Prompt, load_encoder, load_entailment

_HOSTED = "anthropic:scripted"
"""A name that gives the scripted model a hosted one's context and candidates. Nothing is sent to it."""
_POLL = 0.05


class Cost(Frozen):
    calls: int
    longest_chain: int
    prompt_chars: int
    fresh_chars: int
    """The prompt characters that no earlier prompt began with, which a provider cannot have cached."""


DEEPDEBATER = Cost(calls=255, longest_chain=255, prompt_chars=57_600_000, fresh_chars=57_600_000)
"""For a round of the same size with a reviewer that always accepts. Not measured here."""
TARGET = Cost(calls=100, longest_chain=60, prompt_chars=0, fresh_chars=1_200_000)
"""No limit is set on characters that a provider can cache."""


class RoundFigures(Frozen):
    cost: Cost
    cacheable_share: float
    """The share of prompt characters that are not fresh."""
    reply_chars: int
    """The length of the scripted replies together."""
    cpu_seconds: float
    cold_cpu_seconds: float
    encoders: bool
    advantages: int
    off_case: int
    cards_read: int
    least_time_used: float


class _Meter:
    """Counts calls. It holds them until the process is idle, then answers them as one link of the chain."""

    def __init__(self, seed: int) -> None:
        self._answer = ScriptedDebater(seed)
        self._prompts: list[str] = []
        self._wave: asyncio.Task[None] | None = None
        self.calls = self.chain = self.chars = self.replied = 0

    async def __call__(self, model: Model, prompt: Prompt, schema: type[BaseModel], seat: Seat) -> str:
        self.calls += 1
        self.chars += len(prompt.system) + len(prompt.user)
        self._prompts.append(prompt.system + prompt.user)
        if self._wave is None or self._wave.done():
            self._wave = asyncio.create_task(self._until_idle())
        await self._wave
        reply = await self._answer(model, prompt, schema, seat)
        self.replied += len(reply)
        return reply

    def fresh(self) -> int:
        """The characters in all the prompts, with each shared opening counted once."""
        ordered = sorted(self._prompts)
        return self.chars - sum(len(commonprefix(pair)) for pair in pairwise(ordered))  # noqa: RUF071 (not paths)

    async def _until_idle(self) -> None:
        busy = True
        while busy:
            before = time.process_time()
            await asyncio.sleep(_POLL)
            busy = time.process_time() - before > _POLL / 10
        self.chain += 1


def bench_round(
    resolution: str | None = None,
    library: str | Path | None = None,
    seed: int = 0,
    player: PlayerName = "team",
) -> RoundFigures:
    """Play one scripted round to warm up, then measure another with a different seed."""
    with tempfile.TemporaryDirectory() as folder:
        seconds = []
        for name, meter in (("cold", ScriptedDebater(seed + 1)), ("warm", measured := _Meter(seed))):
            start = time.process_time()
            debate = Debate(
                resolution,
                model=_HOSTED,
                judges=_HOSTED,
                library=library,
                aff=Team(player=player),
                neg=Team(player=player),
                out=Path(folder, name),
                cap=None,
                answerer=meter,
            )
            round = debate.run()
            seconds.append(time.process_time() - start)
    kinds, positions = Playbook().position_kinds(), round.flow.positions.values()
    fresh = measured.fresh()
    return RoundFigures(
        cost=Cost(
            calls=measured.calls, longest_chain=measured.chain, prompt_chars=measured.chars, fresh_chars=fresh
        ),
        cacheable_share=1 - fresh / measured.chars,
        reply_chars=measured.replied,
        cpu_seconds=seconds[1],
        cold_cpu_seconds=seconds[0],
        encoders=load_encoder() is not None and load_entailment() is not None,
        advantages=sum(position.kind == "advantage" for position in positions),
        off_case=sum(is_off_case(position, kinds) for position in positions),
        cards_read=len(round.cards),
        least_time_used=min(speech.seconds / speech.seconds_allowed for speech in round.speeches),
    )
