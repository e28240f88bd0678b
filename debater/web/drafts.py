"""A person's speech before it is given: kept on disk, flowed, and corrected."""

import hashlib
from pathlib import Path

from debater.api.edits import also_naming
from debater.core.errors import InputError
from debater.core.frozen import Frozen
from debater.core.moves import Act, Move
from debater.core.positions import Position
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.core.text import one_line
from debater.journal import write_whole
from debater.web.forms import OfSpeech, Short


class TypedSpeech(Frozen):
    """What a person has written for one speech."""

    version: int = 1
    text: str = ""
    flowed: Speech | None = None
    rewinds: int = 0
    """The round's rewinds when it was flowed. After another, its targets may mean other moves."""
    flowings: int = 0


class Corrections(OfSpeech):
    """The flow as a person corrected it: one entry for each move, and a kind for each new position."""

    position: tuple[Short, ...] = ()
    act: tuple[Act, ...] = ()
    target: tuple[Short, ...] = ()
    also: tuple[Short, ...] = ()
    attack: tuple[Short, ...] = ()
    opened: tuple[Short, ...] = ()
    kind: tuple[Short, ...] = ()


def _path(folder: Path, name: str) -> Path:
    return folder / "drafts" / f"{hashlib.sha256(name.encode()).hexdigest()[:12]}.json"


def read_draft(folder: Path, name: str, round: Round) -> TypedSpeech:
    """The draft saved under a name, or an empty one."""
    try:
        draft = TypedSpeech.model_validate_json(_path(folder, name).read_bytes())
    except (OSError, ValueError):
        return TypedSpeech()
    return draft if draft.rewinds == round.rewinds else draft.but(flowed=None)


def save_draft(folder: Path, name: str, draft: TypedSpeech) -> None:
    write_whole(_path(folder, name), draft.model_dump_json())


def corrected(round: Round, speech: Speech, form: Corrections) -> Speech:
    """The speech with its flow corrected. Its words and cards stay as they were."""
    columns = (form.position, form.act, form.target, form.also, form.attack)
    if any(len(column) != len(speech.moves) for column in columns):
        raise InputError("The speech has been flowed again since this page drew it. Reload the page.")
    names = {name.casefold(): name for name in round.flow.positions}
    moves: list[Move] = []
    for move, position, act, target, also, attack in zip(speech.moves, *columns, strict=True):
        position = one_line(position) or move.position
        aimed = move.but(
            position=names.setdefault(position.casefold(), position),
            act=act,
            target=target or None,
            attack=one_line(attack),
            premise=move.premise if target == move.target else "",
        )
        moves.append(also_naming(round, aimed, also))
    kinds = {each.name: each.kind for each in (*round.flow.positions.values(), *speech.positions)}
    kinds |= dict(zip(form.opened, form.kind, strict=False))
    opened: dict[str, Position] = {}
    for old, new in zip(speech.moves, moves, strict=True):
        if new.position not in round.flow.positions:
            kind = kinds.get(new.position) or kinds[old.position]
            opened.setdefault(new.position, Position(name=new.position, kind=kind, side=speech.side))
    return speech.but(moves=moves, positions=list(opened.values()))
