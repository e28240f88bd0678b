"""After a round: what became of each side's blocks, and what it had none for."""

from collections.abc import Iterable
from typing import Any, Literal

from debater.core.blocks import BlockHeading
from debater.core.flow import Flow
from debater.core.frozen import Frozen
from debater.core.moves import ATTACKS, WEIGHING, Move
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.sides import Side, side_named
from debater.core.strategy import required_of
from debater.core.text import speakable
from debater.journal import Playbook
from debater.reading.matching import Fit, Names

_SHOWN = 12
"""The most rows of one list that a printed report has."""


class BlockUse(Frozen):
    """What became of one block."""

    block: BlockHeading
    status: Literal["read", "trimmed", "unused"]
    speech: str = ""
    position: str = ""
    lines_read: int = 0
    why: str = ""
    """For a block that was not used."""

    def __str__(self) -> str:
        if self.status == "unused":
            return f"{self.block.name}: {self.why}"
        part = f", {self.lines_read} of {self.block.lines} lines" if self.status == "trimmed" else ""
        return f"{self.block.title}: in the {self.speech}, on {self.position}{part}"


class Gap(Frozen):
    """A position of the opponent's, or one of their arguments, that no block answered."""

    position: str
    move: str = ""
    text: str = ""

    def __str__(self) -> str:
        return f"{self.position}, {self.move}: {self.text}" if self.move else f"{self.position}, as a whole"


class SideReport(Frozen):
    """How one side's preparation served it."""

    side: Side
    sources: tuple[str, ...] = ()
    blocks: tuple[BlockUse, ...] = ()
    no_block: tuple[Gap, ...] = ()
    not_run: tuple[str, ...] = ()
    """The required positions that its speeches did not open."""

    def __str__(self) -> str:
        lists: dict[str, list[Any]] = {
            status.capitalize(): [each for each in self.blocks if each.status == status]
            for status in ("read", "trimmed", "unused")
        }
        lists |= {"Had no block": list(self.no_block), "Required, and not run": list(self.not_run)}
        rows = [f"The {self.side}'s files" if self.sources else f"The {self.side}"]
        for title, some in lists.items():
            shown = some if title in {"Read", "Trimmed"} else some[:_SHOWN]
            rows += [f"  {title} ({len(some)})", *(f"    {each}" for each in shown)] if some else []
            rows += [f"    and {len(some) - len(shown)} more"] * (len(some) > len(shown))
        return "\n".join(rows)


class FilesReport(Frozen):
    """After a round: the blocks read, trimmed and unused, and the arguments that had none."""

    sides: tuple[SideReport, ...] = ()
    """Those that had files, or did not run a required position."""

    def side(self, side: Side | str) -> SideReport | None:
        return next((each for each in self.sides if each.side is side_named(str(side))), None)

    def to_json(self) -> dict[str, Any]:
        return {each.side.value: each.model_dump(mode="json", exclude={"side"}) for each in self.sides}

    def __str__(self) -> str:
        return "\n".join(map(str, self.sides))

    __repr__ = __str__


def files_report(round: Round, *, hide: Side | None = None, playbook: Playbook | None = None) -> FilesReport:
    """What each side made of its files, so far. It names unread blocks, so `hide` a person's opponent."""
    kinds = (playbook or Playbook()).position_kinds()
    sides = []
    for side in (each for each in Side if each is not hide):
        index = round.settings.files.get(side)
        not_run = [
            name
            for speech in round.speeches
            if speech.side is side
            for name in unmet(round, speech.slot, kinds)
        ]
        if index or not_run:
            blocks = [_use(block, side, round.flow, Names(kinds)) for block in index.blocks] if index else []
            sides.append(
                SideReport(
                    side=side,
                    sources=index.sources if index else (),
                    blocks=tuple(blocks),
                    no_block=tuple(_gaps(round.flow, side, blocks)) if index else (),
                    not_run=tuple(not_run),
                )
            )
    return FilesReport(sides=tuple(sides))


def unmet(round: Round, slot: str, kinds: Kinds) -> list[str]:
    """The positions that the user required of a speech, and that it did not open."""
    speech = round.speech(slot)
    if speech is None or slot in round.settings.humans:
        return []
    required = required_of(round.settings.team(speech.side), round.format.slot(slot), kinds)
    opened = {
        each: [move for move in speech.moves if move.position == each.name] for each in speech.positions
    }
    return [f"{kind}: {about}".strip(": ") for kind, about in Names(kinds).lacking(required, opened)]


def _use(block: BlockHeading, side: Side, flow: Flow, names: Names) -> BlockUse:
    if read := [move for move in flow.moves_by(side) if move.block == block.id]:
        status: Literal["read", "trimmed"] = "read" if len(read) >= block.lines else "trimmed"
        first = read[0]
        return BlockUse(
            block=block, status=status, speech=first.slot, position=first.position, lines_read=len(read)
        )
    is_given = any(speech.slot == block.speech for speech in flow.speeches)
    if is_given:
        turn = flow.chance_of(block.speech)
        flow = Flow(flow.format, [each for each in flow.speeches if flow.chance_of(each.slot) <= turn])
    fits = names.sheets(block, flow)
    if block.speech and not is_given:
        why = f"the {block.speech} has not been given"
    elif block.use == "shell":
        why = "not run"
    elif max(fits.values(), default=Fit.NONE) < Fit.CLOSE:
        why = "it plainly names no position that was run"
    elif is_given and all(map(flow.is_kicked, fits)):
        why = f"{' and '.join(fits)} was kicked"
    elif block.argument:
        why = "they did not plainly make this argument, or there was no time"
    else:
        why = "no speech had time for it, or its cards had been read"
    return BlockUse(block=block, status="unused", why=why)


def _gaps(flow: Flow, side: Side, blocks: list[BlockUse]) -> Iterable[Gap]:
    """What a side could still have answered anew: their positions, then their answers to what it read."""
    given = {speech.slot for speech in flow.speeches}
    chances = [
        s for s in flow.format.slots if s.side is side and s.answers and s.new_arguments and s.name in given
    ]
    last = max((flow.chance_of(slot.name) for slot in chances), default=0)
    for name, position in flow.positions.items():
        sheet = [move for move in flow.sheet(name) if flow.chance_of(move.slot) < last]
        theirs = [move for move in sheet if flow.side_of(move) is not side and _is_argument(move)]
        if position.side is not side and theirs:
            if all(each.position != name for each in blocks):
                yield Gap(position=name)
                continue
            theirs = [move for move in theirs if move.slot != sheet[0].slot]
        for move in theirs:
            if not any(answer.block for answer in flow.answers_to(move)):
                yield Gap(position=name, move=move.id, text=speakable(move.text, 20))


def _is_argument(move: Move) -> bool:
    return move.act in ATTACKS and move.part != WEIGHING
