"""`debater dialogue`."""

import shutil
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from debater.cli.options import (
    CapOption,
    JsonOption,
    ModelOption,
    PlaybookOption,
    SeedOption,
    print_report,
    tell,
)
from debater.core.defaults import DEFAULT_CAP

if TYPE_CHECKING:
    from debater.api.dialogue import IllegalMove, Persuasion
    from debater.arguments.dialogue.prakken import Dialogue


class Protocol(StrEnum):
    RELEVANT = "relevant"
    LIBERAL = "liberal"
    PWA = "pwa"


class Human(StrEnum):
    PROPONENT = "proponent"
    OPPONENT = "opponent"
    BOTH = "both"


def register(app: typer.Typer) -> None:
    app.command()(dialogue)


def dialogue(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="What the proponent claims.")],
    protocol: Annotated[
        Protocol | None,
        typer.Option(case_sensitive=False, help="Default: relevant, or pwa with --knowledge."),
    ] = None,
    model: ModelOption = None,
    proponent_model: Annotated[str | None, typer.Option(metavar="M", help="In place of --model.")] = None,
    opponent_model: Annotated[str | None, typer.Option(metavar="M", help="In place of --model.")] = None,
    human: Annotated[
        list[Human] | None, typer.Option(case_sensitive=False, help="Who types their own moves.")
    ] = None,
    moves: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Typed moves, one a line, to make first.")
    ] = None,
    knowledge: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For pwa: both agents' beliefs and attitudes.")
    ] = None,
    whys: Annotated[
        int, typer.Option(metavar="N", min=1, help="Whys down one line before the burden shifts.")
    ] = 2,
    max_moves: Annotated[
        int | None, typer.Option(metavar="N", help="Stop at this many. Default: 20, or 200 with a person.")
    ] = None,
    cap: CapOption = DEFAULT_CAP,
    seed: SeedOption = None,
    playbook: PlaybookOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play a formal persuasion dialogue between models or people, with a referee."""
    from debater.api.dialogue import Persuasion, play_beliefs
    from debater.arguments.dialogue.prakken import MAX_MOVES
    from debater.core.errors import InputError
    from debater.render.dialogue import dialogue_tree, move_line

    if knowledge or protocol is Protocol.PWA:
        if not knowledge:
            raise InputError("The pwa protocol is played from beliefs. Give them with --knowledge FILE.")
        if protocol not in (None, Protocol.PWA) or any(
            (model, proponent_model, opponent_model, human, moves)
        ):
            raise InputError("Beliefs play the pwa protocol by themselves. Give --knowledge without players.")
        transcript = play_beliefs(claim, knowledge)
    else:
        game = Persuasion(claim, variant="liberal" if protocol is Protocol.LIBERAL else "relevant", whys=whys)
        if moves:
            _say_all(game, moves)
        typing = set(human or ())
        transcript = game.run(
            _person if typing & {Human.PROPONENT, Human.BOTH} else proponent_model or model,
            _person if typing & {Human.OPPONENT, Human.BOTH} else opponent_model or model,
            max_moves=max_moves if max_moves is not None else MAX_MOVES if typing else 20,
            cap=cap,
            seed=seed,
            playbook=playbook,
            on_move=lambda move: tell(move_line(move)),
            notify=tell,
        )
    if as_json:
        print_report(transcript.model_dump(mode="json"))
    else:
        print(dialogue_tree(transcript, shutil.get_terminal_size((100, 24)).columns))


def _say_all(game: "Persuasion", path: Path) -> None:
    from debater.core.errors import InputError
    from debater.journal.files import read_text

    for number, line in enumerate(read_text(path, 1_000_000).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                game.say(line)
            except InputError as error:
                raise InputError(f"{path}, line {number}. {error}") from None


def _person(dialogue: "Dialogue", refusal: "IllegalMove | None") -> str | None:
    """The next line typed. Piped moves are read without a prompt, and an illegal one stops the rest."""
    from debater.arguments.dialogue.referee import legal_replies, menu
    from debater.render.dialogue import dialogue_tree

    if sys.stdin is None:
        return None
    if not sys.stdin.isatty():
        if refusal:
            raise refusal
        return next((line for line in sys.stdin if line.strip()), None)
    if refusal:
        tell(str(refusal))
    else:
        tell(f"\n{dialogue_tree(dialogue.transcript(), shutil.get_terminal_size().columns)}")
        tell("\n".join(f"  {line}" for line in menu(legal_replies(dialogue))))
    tell('Type a number, with any "since REASON; REASON", or resign, or quit:')
    line = sys.stdin.readline()
    return None if not line or line.strip().casefold() == "quit" else line
