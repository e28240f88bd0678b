"""Which shells of a side's files a speech runs: those required, those its writer picks, or else the usual."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from debater.core.blocks import Block
from debater.core.positions import Position
from debater.core.text import spaced
from debater.desk import duties
from debater.desk.desk import Desk


@dataclass(frozen=True)
class Shell:
    """A block that this speech may open a position with."""

    block: Block
    position: Position


def on_offer(desk: Desk) -> list[Shell]:
    """The shells for this speech that the user has not ruled out, each with a name that is free."""
    blocks = (
        [b for b in desk.files.blocks if b.use == "shell" and b.speech == desk.slot.name]
        if desk.files
        else []
    )
    kinds, shells = duties.open_kinds(desk), []
    names = {name.casefold() for name in desk.flow.positions}
    named: dict[tuple[str, str], str] = {}
    for block in blocks:
        holds_plan = desk.kinds[block.kind].holds_plan if block.kind in desk.kinds else False
        is_barred = desk.bars(block.kind, block.position) and not holds_plan
        if is_barred or (desk.slot.answers and block.kind not in kinds):
            continue
        # A case may come back to a sheet. Two shells that are both headed "DA" are two positions.
        is_distinct = desk.slot.answers and not desk.names.subject(block.position, block.kind)
        key = (block.position.casefold(), block.id if is_distinct else "")
        if key not in named:
            free = (f"{block.position} {n}" if n > 1 else block.position for n in range(1, len(names) + 2))
            named[key] = next(name for name in free if name.casefold() not in names)
            names.add(named[key].casefold())
        shells.append(Shell(block, Position(name=named[key], kind=block.kind, side=desk.side)))
    return shells


def required(desk: Desk, shells: Sequence[Shell]) -> list[Shell]:
    """A shell for each required position that the files hold: the first of those that fit it best."""
    found: list[Shell] = []
    for kind, subject in sorted(duties.required_positions(desk), key=lambda wanted: not wanted[1]):
        taken = {each.position for each in found}
        fits = {
            each: desk.names.holds(subject, each.position, each.block.moves)
            for each in shells
            if each.position.kind == kind and each.position not in taken
        }
        if any(fits.values()):
            found.append(max(fits, key=fits.__getitem__))
    return found


def chosen(
    desk: Desk, picked: Sequence[Shell], declined: Collection[Shell]
) -> tuple[list[Shell], list[Shell]]:
    """The shells that must be read, and then those to read as time allows, in that order."""
    shells = on_offer(desk)
    must = required(desk, [*picked, *shells])
    aside = _set_aside(desk, shells)
    if desk.slot.answers or (aside and picked):
        more = list(picked) or [each for each in shells if each not in (*aside, *declined)]
    else:
        case = _case(desk, shells, [*must, *picked])
        must = [*(each for each in case if desk.kind(each.position).holds_plan), *must]
        own = [each for each in case if each not in aside and (each not in declined or not desk.has_library)]
        more = [*(each for each in picked if not desk.kind(each.position).holds_plan), *own]
    # A position is read from one file, though several may hold a version of it.
    first: dict[Position, Shell] = {}
    for each in (*must, *more):
        first.setdefault(each.position, each)

    def is_kept(shell: Shell) -> bool:
        lead = first.get(shell.position)
        return lead is not None and (
            lead == shell or (not desk.slot.answers and lead.block.source == shell.block.source)
        )

    needed = {each.position for each in must}
    order = list(first)
    kept = sorted(filter(is_kept, shells), key=lambda each: order.index(each.position))
    return [each for each in kept if each.position in needed], [e for e in kept if e.position not in needed]


def _case(desk: Desk, shells: Sequence[Shell], wanted: Sequence[Shell]) -> list[Shell]:
    """One file's case, then the positions of files that have no plan of their own."""
    planned = [each.block.source for each in shells if desk.kind(each.position).holds_plan]
    asked = [each.block.source for each in wanted if not planned or each.block.source in planned]
    lead = next(iter((*asked, *planned, *(each.block.source for each in shells))), "")
    others = [each for each in shells if each.block.source not in {lead, *planned}]
    return [*(each for each in shells if each.block.source == lead), *others]


def _set_aside(desk: Desk, shells: Sequence[Shell]) -> list[Shell]:
    """The shells that a file's first strategy leaves out: a note such as "Our 1NC: Budget DA"."""
    aside: dict[str, list[Shell]] = {}
    for note in desk.files.notes if desk.files else ():
        own = [each for each in shells if each.block.source == note.source]
        for label, _, said in (paragraph.partition(":") for paragraph in note.text.splitlines()):
            left = [each for each in own if spaced(each.block.position) not in spaced(said)]
            if spaced(label).endswith(spaced(desk.slot.name)) and len(left) < len(own):
                aside.setdefault(note.source, left)
    return [each for some in aside.values() for each in some]
