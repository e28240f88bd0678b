"""Plays a round in the terminal: shows it as it happens, and says where it is saved."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import typer

from debater.cli.options import print_json, tell

if TYPE_CHECKING:
    from debater.api.debate import Debate

PAGE = "round.html"
_BLOCKS_SHOWN = 40


class Watching:
    """The terminal's view of one round. With `as_json` it goes to standard error."""

    def __init__(self, as_json: bool) -> None:
        from rich.console import Console

        from debater.render import LiveView

        self.as_json = as_json
        self.console = Console(stderr=as_json)
        self.view = LiveView(self.console)

    def play(
        self, debate: "Debate", first: Callable[[], None] | None = None, pause: bool | None = None
    ) -> None:
        """Run the round as far as it can go, taking a person's turns if there is a terminal.

        `pause` sets whether it stops after each speech, from now on.
        """
        from debater.api.standing import awaited
        from debater.cli.sparring import instructions, take_turn
        from debater.core.errors import DebaterError
        from debater.journal.cover import keep_pausing, pauses
        from debater.journal.paths import for_shell
        from debater.render import show_ballots, to_json
        from debater.render.terminal import show_title

        round = debate.round
        if pause is not None:
            keep_pausing(debate.folder, pause)
        play_on = debate.step if pauses(debate.folder) else debate.run

        def is_ours() -> bool:
            return debate.waiting is not None and not round.settings.is_assistant(debate.waiting.speaker)

        again = f"debater resume {for_shell(debate.folder)}"
        sides = {round.format.slot(slot).side for slot in round.settings.humans}
        self.view.hide = next(iter(sides)).opponent if len(sides) == 1 else None
        self.view.follow(round)
        show_title(self.console, round)
        for side in round.settings.files if not round.speeches else ():
            if files := debate.files(side):
                tell(files.summary if side is self.view.hide else files.describe(_BLOCKS_SHOWN))
        if debate.finished and round.ballots:
            show_ballots(self.console, round.ballots)
        try:
            with self.view:
                if first:
                    first()
                play_on()
                while is_ours() and sys.stdin.isatty() and not self.as_json:
                    take_turn(debate, self.view)
                    play_on()
        except (KeyboardInterrupt, EOFError, typer.Abort):
            tell(f"\nStopped. Nothing is lost. Go on with: {again}")
            raise typer.Exit(130) from None
        except DebaterError as error:
            tell(f"Error: {error}\nThe round is saved. Go on with: {again}")
            raise typer.Exit(1) from None
        report = debate.files_report(hide=None if debate.finished else self.view.hide)
        if report.sides and debate.finished:
            tell(f"\n{report}\n")
        self._save_page(debate)
        if debate.waiting and is_ours():
            tell(instructions(debate.waiting, again))
        elif debate.waiting:
            tell(awaited(debate.round, debate.waiting).words)
        elif not debate.finished:
            tell(f"This round pauses after each speech. Go on with: {again} (--no-pause plays to the end)")
        elif any(ballot.retry for ballot in debate.ballots):
            tell(f"A judge could not be reached. Ask it again with: {again}")
        elif any(ballot.winner is None for ballot in debate.ballots):
            tell(f"A judge abstained. Ask it again with: {again} --ask-again (or name another with --judge)")
        if self.as_json:
            print_json(to_json(debate.round) | ({"files": report.to_json()} if report.sides else {}))

    def replay(self, debate: "Debate") -> None:
        """Show a saved round's speeches and ballots."""
        from debater.render import show_round

        show_round(self.console, debate.round)
        self._save_page(debate)

    def _save_page(self, debate: "Debate") -> None:
        from debater.journal import write_whole
        from debater.render import to_html
        from debater.render.labels import usage_line

        page = write_whole(debate.folder / PAGE, to_html(debate.round, debate.audit().marks))
        tell(f"{usage_line(debate.round.usage)}\nSaved in {debate.folder}\nOpen {page} for the flow.")
