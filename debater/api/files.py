"""Giving a round's sides their files, and what became of them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from debater.core.blocks import BlockHeading, Files
from debater.core.errors import InputError
from debater.core.flow import Flow
from debater.core.frozen import Frozen
from debater.core.moves import ATTACKS, WEIGHING, Move
from debater.core.positions import Kinds
from debater.core.rounds import Round
from debater.core.settings import Settings
from debater.core.sides import Side, side_named
from debater.core.strategy import required_of
from debater.core.text import counted, speakable
from debater.journal import Playbook
from debater.library import Library
from debater.reading.files import Sources, read_files
from debater.reading.matching import Fit, Names

GivenFiles = Files | Sources | None
"""What `read_files` takes, or what it gave."""

_SHOWN = 12
"""The most rows of one list that a printed report has."""


def files_for(
    settings: Settings,
    given: Mapping[Side, GivenFiles],
    only: Iterable[str] | str,
    library: Library | str | Path | None,
    book: Playbook,
) -> tuple[Settings, list[Files]]:
    """The settings with these files, and the files as read, which the round's folder must keep."""
    kept_to = set()
    for name in [only] if isinstance(only, str) else only:
        if (side := side_named(str(name))) is None:
            raise InputError(f'There is no side called "{name}" to keep to its files. Choose aff or neg.')
        kept_to.add(side)
    found = []
    for side, files in given.items():
        if not files:
            continue
        if not isinstance(files, Files):
            files = read_files(
                files, side, format=settings.format, library=library, playbook=book, wpm=settings.wpm
            )
        speeches = {"", *(slot.name for slot in settings.format.slots)}
        if files.side is not side or any(block.speech not in speeches for block in files.blocks):
            raise InputError(f"The {side}'s files were read for another side or format. Read them again.")
        settings = settings.with_files(files, only=settings.is_kept_to_files(side))
        found.append(files)
    for side in sorted(kept_to):
        if side not in settings.files:
            raise InputError(f"The {side} is kept to its files, and has none. Give them with --{side}-files.")
        settings = settings.but(files=settings.files | {side: settings.files[side].but(only=True)})
    return settings, found


def check_cases(settings: Settings, given: int = 0) -> None:
    """Raise if a side is kept to files that lack the case which it has yet to read."""
    for slot in settings.format.slots[given : 1 if settings.case_only else None]:
        is_due = slot.opens and not slot.answers and slot.name not in (*settings.humans, *settings.cases)
        index = settings.files.get(slot.side)
        if is_due and index and index.only and all(block.use != "shell" for block in index.blocks):
            raise InputError(
                f"The {slot.side} is kept to its files, which hold no {slot.name}. Add one under the heading "
                f'"{slot.name}", seat one with --case, or leave out --files-only.'
            )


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
            return f"{self.block.title}: {self.why}"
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


def seating_warning(round: Round, slot: str, path: Path, book: Playbook) -> str:
    """What to say if the document about to be seated as a speech looks like a team's files, or ""."""
    rules = round.format.slot(slot)
    try:
        files = read_files(path, rules.side, format=round.format, playbook=book)
    except InputError:
        return ""
    blocks = [block for block in files.blocks if block.speech in {"", rules.name}]
    names = Names(book.position_kinds())
    theirs = (each for each in blocks if each.whose is rules.side.opponent and names.subject(each.position))
    unrun = list(dict.fromkeys(block.position for block in theirs if not names.sheets(block, round.flow)))
    seconds = sum(block.words for block in blocks) * 60 / round.settings.wpm
    if unrun:
        cause = f"it answers {counted(len(unrun), 'position')} that nobody has run ({', '.join(unrun[:3])})"
    elif blocks and seconds < rules.seconds / 3 and (rules.answers or len(blocks) == 1):
        cause = f"it fills only about {seconds:.0f} of {rules.seconds} seconds"
    else:
        return ""
    return (
        f"The document for the {rules.name} is read as the whole speech, and {cause}. If it holds shells or "
        f"blocks, give it with --{rules.side}-files in place of --case: the team then reads those that fit, "
        "and fills the rest of its time."
    )
