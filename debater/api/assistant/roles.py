"""Our roles' prompts, for a user to hand to their assistant. Each docstring is shown in the chat's menu."""

from debater.core.errors import InputError
from debater.core.sides import side_named
from debater.journal import Playbook
from debater.models.prompts import render_prompt


class RolePrompts:
    """The prompts of a playbook, each after a line that says which tools to begin with."""

    def __init__(self, playbook: Playbook) -> None:
        self._book = playbook

    def instructions(self) -> str:
        """What an assistant is told when it connects."""
        return render_prompt(self._book, "assistant/instructions").user

    def debater(self, your_side: str = "aff", resolution: str = "", format: str = "hs-policy") -> str:
        """Debate me. Give your own side, and leave the resolution empty for a practice round."""
        from debater.api.assistant.briefing import rules
        from debater.api.assistant.evidence import blank_desk
        from debater.library import practice_packet

        if (side := side_named(your_side or "aff")) is None:
            raise InputError("Your side is aff or neg.")
        topic = resolution or practice_packet().resolution
        desk = blank_desk(self._book, side.opponent, format or "hs-policy", topic)
        return f"Debate me: call start_round, with my_side {side.opponent}.\n\n{rules(desk)}"

    def judge(self) -> str:
        """Judge a transcript, or a round that we have debated."""
        format = self._book.format("hs-policy")
        role = render_prompt(
            self._book, "judge/principles", format=format, example=f"{format.slots[0].name}.1"
        )
        return f"Judge a round for me. Ask which, then use read_for_ballot and cast_ballot.\n\n{role.user}"

    def scout(self) -> str:
        """Find the weaknesses of a case in one of my files."""
        from debater.api.assistant.sources import scouting_guide

        asked = 'Scout a case for me. Ask which file, then call read_source with to="scout".'
        return f"{asked}\n\n{scouting_guide(self._book)}"

    def cutter(self) -> str:
        """Cut a card from an article."""
        role = render_prompt(self._book, "cutter", task="highlight", claim="", words=0, sentences=())
        asked = "Cut me a card. Ask for the source and the claim, then use read_source and cut_from_source."
        return f"{asked}\n\n{role.system}"
