"""How a side's agents reach their models: one system prompt, the record, and then the work in hand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate
from typing import TypeVar

from pydantic import BaseModel

from debater.chats import Message, Messages, Speaker
from debater.core.errors import Refused
from debater.desk import Desk
from debater.desk.record import record
from debater.models import Calls, Model, Prompt, parse_model, render_prompt
from debater.models.counting import CHARACTERS_PER_DENSE_TOKEN
from debater.models.prompts import block

Form = TypeVar("Form", bound=BaseModel)

_REPLY_TOKENS = 5000
_LEAST_ROOM = 24_000
_RECORD_SHARE = 0.4
_PAGES = "From the library:\n"
_GAP = "\n\n"


def is_capable(model: str) -> bool:
    """Whether a model can play as `team` or `solo`."""
    return not parse_model(model).profile.small


@dataclass
class Voice:
    """A desk with its side's models. With no `calls` it is mute, and code must do without them."""

    desk: Desk
    calls: Calls | None
    _records: dict[int, list[str]] = field(default_factory=dict)

    def model(self, role: str) -> Model:
        team = self.desk.team
        return parse_model(team.roles.get(role) or team.roles.get(self.desk.speaker) or team.model)

    def can(self, role: str) -> bool:
        """Whether this role is switched on, and has a model that can do more than finish sentences."""
        return role not in self.desk.team.without and is_capable(self.model(role).name)

    def room(self, role: str) -> int:
        """The most characters that one of this role's prompts may hold."""
        tokens = self.model(role).profile.context_tokens - _REPLY_TOKENS
        return max(_LEAST_ROOM, tokens * CHARACTERS_PER_DENSE_TOKEN - len(self.system))

    def prompt(self, name: str, **values: object) -> Prompt:
        """The playbook's agents/NAME.md, filled in for this side and speech."""
        desk = self.desk
        instructions = [desk.team.instructions, *(directed.instructions for directed in desk.directions)]
        return render_prompt(
            desk.playbook,
            name,
            resolution=desk.round.resolution,
            format=desk.round.format,
            today=desk.round.settings.today,
            side=desk.side.full_name,
            team=desk.team,
            instructions=[each for each in instructions if each],
            slot=desk.slot,
            has_files=desk.files is not None,
            files_only=desk.is_kept_to_files,
            **values,
        )

    @cached_property
    def system(self) -> str:
        """What every agent of this side is told first, in every call of the round."""
        opened = {name for slot in self.desk.round.format.slots for name in slot.opens}
        kinds = [kind for kind in self.desk.kinds.values() if kind.name in opened]
        return self.prompt("debaters/system", kinds=kinds).user

    def reading(self, role: str, messages: Messages, cue: str, *, cards_first: bool = False) -> list[str]:
        """A prompt's pieces: the record, the messages and the cue.

        To fit, the oldest pages are left out and then the record is shortened; or the reverse, `cards_first`.
        """
        said = []
        for message in messages:
            said += [f"From the {message.sender}:\n{block(message.text)}"] * bool(message.text)
            said += [f"{_PAGES}{block(message.pages)}"] * bool(message.pages)
        room, share = self.room(role) - len(cue), int(_RECORD_SHARE * self.room(role))
        if not cards_first:
            said = _within(said, room - _length(self._record(share)))
        heard = self._record(min(share, room - _length(said)))
        return [*heard, *_within(said, room - _length(heard)), cue]

    def _record(self, room: int) -> list[str]:
        if room not in self._records:
            self._records[room] = [block(entry) for entry in record(self.desk, room)]
        return list(self._records[room])

    async def think(
        self, role: str, chat: str, form: type[Form], system: str, pieces: Sequence[str], resent: int = -1
    ) -> Form | None:
        """The model's reply, or None if its provider refuses even without the words of any card.

        A later call will begin with the pieces before `resent`.
        """
        assert self.calls
        sent = pieces
        for then in ("Asking again without the cards' text.", "The side goes on without it."):
            shared = tuple(accumulate(len(piece) + len(_GAP) for piece in sent[:resent]))
            try:
                prompt = Prompt(system, _GAP.join(sent), shared)
                return await self.calls.ask(self.model(role), prompt, form, self.desk.seat(role, chat))
            except Refused as refusal:
                told = f"{self.model(role).name} refused this work (category: {refusal.category}). {then}"
                self.desk.tell(role, told, chat, warning=True)
                # Only the record's pieces begin with their fence.
                sent = [*self._record(0), *(each for each in pieces if not each.startswith(("`", _PAGES)))]
        return None

    def speaker(
        self,
        role: str,
        form: type[Form],
        posts: Callable[[Form | None, Messages], Message],
        cue: Callable[[Messages], Mapping[str, object]] = lambda _: {},
        *,
        chat: str = "",
        prompt: str = "",
        once: bool = False,
        cards_first: bool = False,
    ) -> Speaker[Form]:
        """A member of a chat, whose prompt's values come from `cue`.

        Providers keep a cache for each schema, so the prompt of a member that speaks `once` is not cached.
        """

        def reads(messages: Messages) -> list[str]:
            task = self.prompt(f"debaters/{prompt or role}", **cue(messages)).user
            return self.reading(role, messages, task, cards_first=cards_first)

        think = partial(self.think, role, chat, form, resent=0 if once else -1)
        return Speaker(self.model(role).name, self.system, reads, think, form, posts)


def _length(pieces: Sequence[str]) -> int:
    return sum(map(len, pieces))


def _within(pieces: Sequence[str], room: int) -> list[str]:
    """The pieces, less as many of the oldest pages as they must lose to fit."""
    kept = list(pieces)
    for place, piece in enumerate(pieces):
        if piece.startswith(_PAGES) and _length(kept) > room:
            kept[place] = f"{_PAGES}(left out for length)"
    return kept


def turns_of(member: str, messages: Messages) -> int:
    """How many times a member has spoken."""
    return sum(message.sender == member for message in messages)
