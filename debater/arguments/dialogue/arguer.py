"""A model as a player of a persuasion dialogue."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import AliasChoices, Field, create_model

from debater.arguments.dialogue.prakken import Dialogue
from debater.arguments.dialogue.referee import IllegalMove, legal_replies, menu, play
from debater.core.events import Seat
from debater.journal import Playbook
from debater.models import Calls, Model, Prompt, render_prompt
from debater.render.dialogue import dialogue_tree


@cache
def _choice(most: int) -> Any:
    return create_model(
        "Move",
        aim=(str, Field(validation_alias=AliasChoices("aim", "thinking"))),
        move=(int, Field(ge=0, le=most)),
        premises=(list[str], ...),
        scheme=(str, ...),
    )


@dataclass(frozen=True)
class Arguer:
    """A model that chooses among the legal moves and writes its arguments' premises."""

    model: Model
    calls: Calls
    playbook: Playbook
    max_moves: int

    def prompt(self, dialogue: Dialogue, **values: object) -> Prompt:
        shared = {"small": self.model.profile.small, "claim": dialogue.claim, "role": dialogue.turn}
        return render_prompt(self.playbook, "dialogue", **shared | values)

    async def __call__(self, dialogue: Dialogue) -> Dialogue:
        legal, schemes = legal_replies(dialogue), self.playbook.schemes()

        def after(choice: Any) -> Dialogue:
            if choice.move == 0:
                return dialogue.but(resigned=True)
            reply = legal[choice.move - 1]
            if reply.act == "argue":
                reply = reply.but(premises=choice.premises, scheme=choice.scheme * (choice.scheme in schemes))
            return play(dialogue, reply)

        def refusal(choice: Any) -> str | None:
            try:
                after(choice)
            except IllegalMove as illegal:
                return f"The referee refused it by the {illegal.rule} rule: {illegal.reason}."
            return None

        prompt = self.prompt(
            dialogue,
            tree=dialogue_tree(dialogue.transcript(), width=10_000),
            menu=menu(legal),
            schemes=schemes,
            left=self.max_moves - len(dialogue.moves),
        )
        seat = Seat(side=None, role=dialogue.turn)
        return after(await self.calls.ask(self.model, prompt, _choice(len(legal)), seat, refusal))
