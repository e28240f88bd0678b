"""The flow as debaters draw it: a sheet per position, a column per speech, answers beside their targets."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from debater.core.flow import Flow
from debater.core.marks import Mark
from debater.core.moves import Move
from debater.core.rounds import Round
from debater.core.shorthand import shorthand_of
from debater.core.sides import Side
from debater.core.speeches import Speech, is_threaded
from debater.render.labels import run_together


@dataclass
class Cell:
    """A move in its place. It is as tall as the replies to its right."""

    move: Move
    side: Side
    column: int
    dropped: bool
    conceded: bool
    marks: list[Mark]
    row: int = 0
    height: int = 0
    replies: list["Cell"] = field(default_factory=list)
    grouped_in: list[str] = field(default_factory=list)
    """The opponent's moves that answer it too, but are drawn beside another."""
    kept_in: list[str] = field(default_factory=list)
    """Its own side's moves that extend it too, but are drawn beside another."""

    @property
    def shorthand(self) -> str:
        """The move in a few words."""
        return shorthand_of(self.move)

    @property
    def flags(self) -> list[str]:
        """What a flow in plain text writes after it."""
        states = ["dropped"] * self.dropped + ["conceded"] * self.conceded
        states += [f"extended in {run_together(self.kept_in)}"] * bool(self.kept_in)
        return [*states, *(mark.check for mark in self.marks)]


@dataclass
class Row:
    """One line of a sheet. It has no entry for a column that a taller cell above still fills."""

    starts_thread: bool
    cells: dict[int, Cell | None]


@dataclass
class FlowSheet:
    """One position's part of the flow."""

    name: str
    kind: str
    side: Side
    kicked: bool
    columns: list[Speech]
    rows: list[Row]
    threads: list[Cell]
    """The moves that reply to nothing on this sheet."""
    marks: list[Mark]
    """Faults of the position that are pinned to none of its moves."""


def drops(round: Round, side: Side) -> list[Move]:
    """The moves that `side` dropped, as far as the flow can tell."""
    flow = round.flow
    unknown = {flow.chance_of(speech.slot) for speech in round.speeches if not is_threaded(speech)}
    return [move for move in flow.dropped(side) if flow.chance_of(move.slot) + 1 not in unknown]


def sheets(round: Round, marks: Sequence[Mark] = ()) -> list[FlowSheet]:
    """Every sheet that has a move on it, in the order opened."""
    flow = round.flow
    dropped = {move.id for side in Side for move in drops(round, side)}
    names = dict.fromkeys(move.position for move in flow.moves.values())
    return [_sheet(flow, name, dropped, marks) for name in names]


def _sheet(flow: Flow, name: str, dropped: set[str], marks: Sequence[Mark]) -> FlowSheet:
    moves = flow.sheet(name)
    columns = _columns(flow, moves)
    column_of = {move.id: count for count, speech in enumerate(columns) for move in speech.moves}
    cells: dict[str, Cell] = {}
    threads: list[Cell] = []
    for move in moves:
        pinned = [mark for mark in marks if move.id in mark.moves]
        cell = Cell(
            move,
            flow.side_of(move),
            column_of[move.id],
            dropped=move.id in dropped or any(mark.check == "dropped" for mark in pinned),
            conceded=flow.first_form(move) is move and flow.is_conceded(move),
            marks=[mark for mark in pinned if mark.check != "dropped"],
        )
        parent = _beside(flow, cell, cells)
        (parent.replies if parent else threads).append(cell)
        for other in (cells[id] for id in move.targets if id in cells):
            if other is not parent and other.side is not cell.side:
                other.grouped_in.append(move.id)
        for kept in (cells[id] for id in move.keeps if id in cells):
            kept.kept_in.append(move.id)
        cells[move.id] = cell
    rows: list[Row] = []
    for thread in threads:
        first = len(rows)
        _place(thread, rows, len(columns))
        rows[first].starts_thread = True
    position = flow.positions.get(name)
    return FlowSheet(
        name,
        kind=position.kind if position else "",
        side=position.side if position else flow.side_of(moves[0]),
        kicked=position is not None and all(map(is_threaded, columns[1:])) and flow.is_kicked(name),
        columns=columns,
        rows=rows,
        threads=threads,
        marks=[mark for mark in marks if mark.position == name and not mark.moves],
    )


def _columns(flow: Flow, moves: Sequence[Move]) -> list[Speech]:
    """The speeches from the sheet's first on, less the half of a block that left it to the other half."""
    ids = {move.id for move in moves}
    spoke = {speech.slot for speech in flow.speeches if any(move.id in ids for move in speech.moves)}
    chances = {flow.chance_of(slot) for slot in spoke}
    return [
        speech
        for speech in flow.speeches
        if speech.slot in spoke
        or (flow.chance_of(speech.slot) > min(chances) and flow.chance_of(speech.slot) not in chances)
    ]


def _beside(flow: Flow, cell: Cell, earlier: dict[str, Cell]) -> Cell | None:
    """The nearest cell to the left that holds any form of an argument that this move points at."""
    targets = [flow.moves[target] for target in cell.move.targets if target in flow.moves]
    forms = [form.id for target in targets for form in (flow.first_form(target), *flow.extensions_of(target))]
    left = [earlier[form] for form in forms if form in earlier and earlier[form].column < cell.column]
    return max(left, key=lambda each: (each.column, each.move.id in cell.move.targets), default=None)


def _place(cell: Cell, rows: list[Row], width: int) -> None:
    cell.row = len(rows)
    for reply in cell.replies:
        _place(reply, rows, width)
    if not cell.replies:
        rows.append(Row(False, dict.fromkeys(range(width))))
    cell.height = len(rows) - cell.row
    rows[cell.row].cells[cell.column] = cell
    for row in rows[cell.row + 1 :]:
        del row.cells[cell.column]
