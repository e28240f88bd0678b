"""A person's turns, taken at the terminal."""

import importlib
import re
import textwrap
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from debater.api.debate import Debate
    from debater.core.speeches import Speech
    from debater.core.turns import Waiting
    from debater.render import LiveView

_CORRECTION = re.compile(r"(\d+)\s+(answers|extends|concedes|on)\s+(.+)", re.IGNORECASE)
_ACTS = {"answers": "argue", "extends": "extend", "concedes": "concede"}


def instructions(turn: "Waiting", resume: str) -> str:
    """How to take a turn with no terminal."""
    from debater.render.labels import clock

    if turn.kind == "speech":
        return f"The round waits for your {turn.slot}. Give it with: {resume} --speech FILE"
    asked = (
        f"You are asked: {turn.question}"
        if turn.question
        else f"The round waits for your question on the {turn.slot}."
    )
    left = f"{clock(turn.seconds)} of the cross-examination is left."
    return f"{asked}\n{left} Go on with: {resume} --say TEXT (or --end-cx)"


def show_dry_run(folder: Path, speech: Path | None, as_json: bool, *, has_others: bool = False) -> None:
    """Print a file's flow and time as the speech that is due. `has_others`: options that change the round."""
    from debater.api.debate import Debate
    from debater.cli.options import print_json, tell
    from debater.core.errors import InputError
    from debater.core.text import counted, printable
    from debater.desk.lookup import warnings_on
    from debater.journal.paths import for_shell
    from debater.render import speech_json
    from debater.render.labels import time_used

    if speech is None:
        raise InputError("--dry-run shows how a speech would be flowed. Name its file with --speech FILE.")
    if has_others:
        raise InputError("--dry-run changes nothing in the round. Give it with --speech and --json alone.")
    debate = Debate.resume(folder, notify=tell)
    tried = debate.dry_run(speech)
    flowed = tried.speech
    on_cards = (
        f"{card.spoken_cite}: {each}" for card in flowed.cards for each in warnings_on(card, debate.round)
    )
    notes = [*tried.notes, *on_cards]
    if as_json:
        print_json(speech_json(flowed) | {"notes": notes})
    else:
        size = f"{counted(len(flowed.moves), 'argument')}, {counted(len(flowed.cards), 'card')}"
        print(printable("\n".join([f"The {flowed.slot}: {size}, {time_used(flowed)}", *_flow_of(flowed)])))
    for note in notes:
        tell(f"Warning: {note}")
    give = f"debater resume {for_shell(debate.folder)} --speech {for_shell(speech)}"
    tell(f"Nothing was given. Give it with: {give}")


def _flow_of(speech: "Speech") -> Iterator[str]:
    from debater.render.labels import pointers

    for count, move in enumerate(speech.moves, 1):
        aim = "".join(f", {verb} {' '.join(ids)}" for verb, ids in pointers(move))
        cites = "".join(f" [{card.spoken_cite}]" for card in move.cards)
        yield f"  {count}. on {move.position}{aim}: {textwrap.shorten(move.text, 70, placeholder='…')}{cites}"


def take_turn(debate: "Debate", view: "LiveView") -> None:
    """Ask the person for what the round waits for. A refusal is shown, and the turn stays open."""
    from debater.cli.options import tell
    from debater.core.errors import InputError
    from debater.render.labels import clock

    turn = debate.waiting
    if turn is None:
        return
    try:
        with view.pause():
            if turn.kind == "speech":
                tell(
                    f"Your {turn.slot}: {clock(turn.seconds)} at {debate.round.settings.wpm} words a minute."
                )
                student = debate.round.settings.students.get(turn.slot, "")
                with typed_speech(opponent_preparing(debate), student) as source:
                    debate.give(_corrected(debate, debate.draft(source)))
                return
            if turn.question:
                tell(f"Q: {turn.question}")
            said = typed(
                f"Your {turn.kind} ({clock(turn.seconds)} left; a full stop alone ends the questioning): "
            ).strip()
            if said == ".":
                debate.end_cross_examination()
            elif turn.kind == "answer":
                debate.answer(said)
            else:
                debate.ask(said)
    except InputError as error:
        tell(f"Error: {error}")


@contextmanager
def opponent_preparing(debate: "Debate") -> Iterator[None]:
    """Let the opponent research in the background. Any failure there shows again on its own turn."""
    import asyncio

    from debater.core.errors import DebaterError
    from debater.models.tasks import until

    stopping = threading.Event()

    def prepare() -> None:
        with suppress(asyncio.CancelledError, DebaterError):
            asyncio.run(until(stopping, debate.aprepare()))

    thread = threading.Thread(target=prepare, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


@contextmanager
def typed_speech(
    meanwhile: AbstractContextManager[None] | None = None, student: str = ""
) -> Iterator[str | Path]:
    """A speech from the terminal. If anything stops it from being given, what was typed is saved."""
    from debater.api.roster import add_student, student_folder
    from debater.cli.options import tell
    from debater.journal import home, write_whole

    lines: list[str] = []
    try:
        with meanwhile or nullcontext():
            source = read_speech(lines)
        yield source
    except BaseException:
        if any(map(str.strip, lines)):
            folder = student_folder(add_student(student)) / "drafts" if student else home() / "typed"
            path = write_whole(folder / f"{datetime.now():%Y%m%d-%H%M%S}.txt", "\n".join(lines))
            tell(f"\nWhat you typed is saved in {path}")
        raise


def read_speech(lines: list[str]) -> str | Path:
    """A speech typed at the terminal into `lines`, or the file that its first line names."""
    from debater.cli.options import tell
    from debater.journal.paths import is_file, looks_like_document, user_path

    tell("Type or paste it and end with a full stop on a line of its own, or give the path of a file.")
    while (line := typed()).strip() != ".":
        if not any(map(str.strip, lines)):
            name = line.strip().strip("'\"")
            # A file that is dragged onto a terminal arrives with its spaces escaped.
            for path in filter(is_file, (name, re.sub(r"\\(.)", r"\1", name))):
                return user_path(path)
            if looks_like_document(name):
                tell(f"There is no file {name}. Give the path again, or type the speech.")
                continue
        lines.append(line)
    return "\n".join(lines)


def typed(prompt: str = "") -> str:
    """A line from the terminal."""
    # Without readline the arrow keys type escape codes, and the terminal silently cuts a pasted
    # paragraph at 1,024 or 4,096 bytes. Windows has no such module.
    with suppress(ImportError):
        importlib.import_module("readline")
    return input(prompt)


def _corrected(debate: "Debate", speech: "Speech") -> "Speech":
    from debater.cli.options import tell
    from debater.core.rules import broken_rules
    from debater.render.labels import time_used

    while True:
        tell("\n".join([f"As flowed ({time_used(speech)}):", *_flow_of(speech)]))
        tell('Enter gives it. Or correct a line: "3 answers 1NC.4", "3 extends 1AC.2 1AC.3", "3 on Case".')
        if not (said := typed("> ").strip()):
            return speech
        changed = corrected(debate, speech, said)
        broken = broken_rules(debate.round, changed) if changed else ["That names no line, move or position."]
        if changed and not broken:
            speech = changed
        else:
            tell(broken[0])


def corrected(debate: "Debate", speech: "Speech", correction: str) -> "Speech | None":
    """The speech with one line of its flow corrected; None if the correction cannot be understood."""
    from debater.api.edits import also_naming

    found = _CORRECTION.fullmatch(correction)
    if not found or not 0 < int(found[1]) <= len(speech.moves):
        return None
    move, verb, name = speech.moves[int(found[1]) - 1], found[2].lower(), found[3].strip().casefold()
    flow = debate.round.flow
    if verb == "on":
        sheets = [*flow.positions, *(position.name for position in speech.positions)]
        changes = [
            move.but(position=sheet, act="argue", target=None, also=(), keeps=())
            for sheet in sheets
            if sheet.casefold() == name
        ]
    else:
        first, _, more = re.sub(r"[\s,;]+(?:and )?", " ", name).partition(" ")
        changes = [
            also_naming(debate.round, move.but(position=each.position, act=_ACTS[verb], target=each.id), more)
            for each in flow.moves.values()
            if each.id.casefold() == first
        ]
    return (
        speech.but(moves=[changes[0] if each is move else each for each in speech.moves]) if changes else None
    )
