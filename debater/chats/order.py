"""A chat's speaking order, as a file in workflows/chats gives it."""

from collections.abc import Collection

from pydantic import BaseModel, ConfigDict, Field

from debater.core.errors import InputError
from debater.journal import Playbook
from debater.journal.files import validated

END = "end"


class Next(BaseModel):
    """After a member speaks, with this outcome if one is given, the turn goes `to` another."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    after: str
    when: str | None = None
    to: str


class Order(BaseModel):
    """The first rule that fits decides who is next. When none fits, the chat ends."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    first: str
    turns: int = Field(ge=1, le=1000)
    next: tuple[Next, ...] = ()
    stages: dict[str, str] = Field(default_factory=dict)
    """What people who watch are told during each member's turn."""


def read_order(playbook: Playbook, name: str, members: Collection[str]) -> Order:
    file = f"workflows/chats/{name}.toml"
    order = validated(Order, playbook.toml(file), str(playbook.path(file)))
    named = [order.first, *(rule.after for rule in order.next)]
    for member in [*named, *(rule.to for rule in order.next if rule.to != END)]:
        if member not in members:
            raise InputError(
                f'{playbook.path(file)} names "{member}", who is not in this chat. '
                f"Use one of {', '.join(members)}."
            )
    return order
