"""One file's lines as blocks: shells, frontlines, extensions and answers, each in the order written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from debater.core.blocks import Block, FileNote, Use
from debater.core.cards import Card
from debater.core.digests import digest_of
from debater.core.flow import Flow
from debater.core.formats import Format
from debater.core.moves import Move
from debater.core.positions import Kinds, Position
from debater.core.sides import Side, side_named
from debater.core.stems import stems
from debater.core.text import counted, one_line
from debater.reading.headings import HeadingReader, Purpose
from debater.reading.likeness import closest
from debater.reading.lines import TextLine
from debater.reading.passages import passages
from debater.reading.placing import Passage, is_plan, on_sheets
from debater.reading.readings import read_moves
from debater.reading.sheets import POLICY, Sheets
from debater.reading.signposts import read_heading

_TEXT_LABEL = re.compile(r"\W*(?:the )?(?:(?:plan|counterplan|cp)(?: text)?|text)\W*", re.I)
_LONGEST_SHELL = 8
"""More lines than this, under headings that name steps and no speech, are a file to choose cards from."""


@dataclass
class Leaf:
    """What stands under one heading, before the next."""

    headings: tuple[tuple[int, str], ...]
    places: tuple[int, ...]
    """The line that each heading is on, since two may have the same words."""
    purpose: Purpose
    lines: list[TextLine] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.headings[-1][1]

    @property
    def cards(self) -> list[Card]:
        return [line.card for line in self.lines if line.card]


class BlockReader:
    """Reads one source for one side. What it finds is in `blocks`, `loose`, `notes` and `remarks`."""

    def __init__(self, source: str, side: Side, format: Format, kinds: Kinds) -> None:
        self._source, self._side, self._format, self._kinds = source, side, format, kinds
        self._headings = HeadingReader(side, format, kinds)
        own = [slot for slot in format.slots if slot.side is side]
        self._opening = own[0]
        self._first_reply = next((slot for slot in own if slot.answers), own[-1])
        self._flow = Flow(format, ())
        self._has_plan = False
        self.blocks: list[Block] = []
        self.loose: list[Card] = []
        self.notes: list[FileNote] = []
        self.remarks: list[str] = []

    def read(self, name: str, lines: Sequence[TextLine]) -> None:
        """`name` is the file's name in words, which stands above all its headings."""
        leaves = self._leaves(name, lines)
        for leaf in leaves:
            if leaf.notes and not leaf.lines:
                heading = " / ".join(text for level, text in leaf.headings if level)
                self.notes.append(FileNote(source=self._source, heading=heading, text="\n".join(leaf.notes)))
        leaves = [leaf for leaf in leaves if leaf.lines]
        ours = [leaf for leaf in leaves if not self._is_theirs(leaf)]
        if skipped := len(leaves) - len(ours):
            them = self._side.opponent
            self.remarks.append(
                f"Skipped {counted(skipped, 'block')} of {self._source}, written for the {them}."
            )
        shells = self._shells_among(ours)
        for key, group in groupby(enumerate(ours), lambda each: each[0] in shells and _position_key(each[1])):
            run = [leaf for _, leaf in group]
            for leaf in self._shell(run) if key else run:
                self._reply(leaf)

    def _leaves(self, name: str, lines: Sequence[TextLine]) -> list[Leaf]:
        leaves = [Leaf(((0, name),), (-1,), self._headings.purpose([(0, name)]))]
        for at, line in enumerate(lines):
            last = leaves[-1]
            if line.is_heading:
                above = sum(level < line.level for level, _ in last.headings)
                headings = (*last.headings[:above], (line.level, line.text))
                leaves.append(Leaf(headings, (*last.places[:above], at), self._headings.purpose(headings)))
            elif line.is_note:
                last.notes.append(line.text)
            else:
                last.lines.append(line)
        return leaves

    def _is_theirs(self, leaf: Leaf) -> bool:
        """Whether it is for the other side: by its speech, or as a standard answer to a position of ours."""
        purpose = leaf.purpose
        if not purpose.side and self._is_in_their_half(leaf):
            return True
        if purpose.side or not purpose.position or purpose.whose is not self._side or purpose.answers:
            return purpose.side is self._side.opponent
        kind = self._kinds[purpose.position.kind]
        named = stems(leaf.title.replace("efense", "efence"))
        steps = [stems(part.name) for part in kind.parts]
        is_denied = leaf.title.casefold().startswith("no")
        return any(stems(answer.name) == named for answer in kind.answers) and (
            is_denied or named not in steps
        )

    def _is_in_their_half(self, leaf: Leaf) -> bool:
        """Under "Neg", the aff may keep its answers to the neg, but not the neg's extensions or answers."""
        if not any(level and side_named(text) is self._side.opponent for level, text in leaf.headings):
            return False
        purpose = leaf.purpose
        if not (purpose.answers and purpose.position):
            return purpose.extends
        return self._headings.runner_of(read_heading(purpose.position.name, self._kinds).kind) is self._side

    def _shells_among(self, leaves: list[Leaf]) -> set[int]:
        """The places of the leaves that open positions."""
        able = {at: leaf for at, leaf in enumerate(leaves) if self._could_open(leaf)}
        labelled = {at for at, leaf in able.items() if leaf.purpose.slot or "shell" in leaf.title.casefold()}
        if self._opening.answers:
            taken = {_position_key(leaves[at]) for at in labelled}
            return labelled | {at for at, leaf in able.items() if _position_key(leaf) not in taken}
        if labelled:
            return labelled
        named = {at for at, leaf in able.items() if leaf.purpose.position and leaf.purpose.position.kind}
        first_reply = min(set(range(len(leaves) + 1)) - set(able))
        has_plan = any(not line.card and POLICY.search(line.text) for at in able for line in leaves[at].lines)
        if not (named or has_plan or not self._format.plans):
            return set()
        if first_reply and not (named or has_plan):
            self.remarks.append(
                f"Guess: {self._source} names no speech, and is taken for the {self._opening.name}."
            )
        return named | set(range(first_reply))

    def _could_open(self, leaf: Leaf) -> bool:
        purpose = leaf.purpose
        is_later = purpose.side and purpose.slot != self._opening
        if is_later or purpose.answers or purpose.extends or purpose.whose is self._side.opponent:
            return False
        return not self._opening.answers or self._kind_of(leaf) in self._opening.opens

    def _kind_of(self, leaf: Leaf) -> str:
        """The kind of position that a leaf would open in a speech that also answers; "" for none."""
        purpose, opens = leaf.purpose, [self._kinds[name] for name in self._opening.opens]
        if purpose.position and purpose.position.kind:
            return purpose.position.kind
        if not purpose.slot and "shell" not in leaf.title.casefold():
            return ""
        if shown := Sheets(self._opening, self._flow, self._kinds).kind_shown(leaf.lines):
            return shown
        is_off = purpose.off_case or not purpose.position or "shell" in leaf.title.casefold()
        usual = [kind for kind in opens if kind.plain] or [k for k in opens if k.plain_off_case and is_off]
        return usual[0].name if usual else ""

    def _shell(self, run: list[Leaf]) -> list[Leaf]:
        """Make a shell of the leaves under one position's heading, and give back any that extend it."""
        first, topic = run[0], run[0].purpose.position
        is_pile = len(run) > 2 and not first.purpose.slot and sum(len(e.lines) for e in run) > _LONGEST_SHELL
        placed = [each for leaf in run for each in self._placed(leaf)[: 1 if is_pile else None]]
        sheets = Sheets(self._opening, self._flow, self._kinds)
        named = self._named(run, sheets)
        positions = {sheets.case().name: sheets.case()}
        if named:
            placed = [each if each.is_plan else replace(each, position=named.name) for each in placed]
            positions[named.name] = named
        else:
            for leaf in run:
                positions |= {each.name: each for each in self._on_sheets(leaf)[1]}
        moves = read_moves(placed, list(positions.values()), self._opening, self._flow, self._kinds)
        title = first.headings[topic.at][1] if topic and len(run) > 1 else first.title
        for name, some in groupby(moves, lambda move: move.position):
            is_named = named and name == named.name
            self._add(
                title if is_named else f"{title}: {name}",
                list(some),
                "\n".join(note for leaf in run for note in leaf.notes),
                use="shell",
                speech=self._opening.name,
                position=name,
                kind=positions[name].kind,
                whose=self._side,
            )
        return [replace(leaf, lines=leaf.lines[1:]) for leaf in run if is_pile and leaf.lines[1:]]

    def _named(self, run: list[Leaf], sheets: Sheets) -> Position | None:
        """The position that a shell's headings name. A case with no headings is parted by its signposts."""
        topic, kinds = run[0].purpose.position, self._kinds
        if self._opening.answers:
            kind = self._kind_of(run[0])
        elif topic is None:
            return None
        else:
            steps = {part.name for part in kinds[sheets.case().kind].parts if self._format.plans}
            is_case = topic.kind and kinds[topic.kind].holds_plan
            if is_case or all(leaf.title.casefold() in steps for leaf in run):
                return sheets.case()
            is_loose = not topic.kind or kinds[topic.kind].chain or kinds[topic.kind].off_case
            kind = sheets.own_kind if is_loose and topic.kind not in self._opening.opens else topic.kind
        if not (topic and topic.kind) and self._opening.answers:
            self.remarks.append(f'Guess: "{run[0].title}" in {self._source} is taken for a {kind}.')
        name = (
            topic.name
            if topic and (topic.has_subject or topic.number or topic.name[3:])
            else kinds[kind].title
        )
        return Position(name=name[:60], kind=kind, side=self._side)

    def _on_sheets(self, leaf: Leaf) -> tuple[list[Passage], list[Position]]:
        lines = list(_texts_joined(passages(leaf.lines, self._kinds)))
        if self._opening.answers or not self._could_open(leaf):
            return [Passage(line, "") for line in lines], []
        if leaf.purpose.position:
            # Only the plan leaves the sheet that the heading names, and a signpost is read as written.
            plans = (line for line in lines if self._format.plans and is_plan(line, leaf.title))
            plan, case = next(plans, None), Sheets(self._opening, self._flow, self._kinds).case().name
            return [Passage(line, case, is_plan=line is plan) for line in lines], []
        return on_sheets(lines, self._opening, self._flow, self._kinds)

    def _placed(self, leaf: Leaf) -> list[Passage]:
        """A leaf's passages. A file has one plan, however often its analytics say what should be done."""
        placed = [
            replace(e, block=leaf.title, is_plan=e.is_plan and not self._has_plan)
            for e in self._on_sheets(leaf)[0]
        ]
        self._has_plan |= any(each.is_plan for each in placed)
        return placed

    def _reply(self, leaf: Leaf) -> None:
        purpose, topic = leaf.purpose, leaf.purpose.position
        if not (topic or purpose.side or purpose.argument):
            self.loose += leaf.cards
            if lost := len(leaf.lines) - len(leaf.cards):
                told = f'Skipped {counted(lost, "analytic")} under "{leaf.title}" in {self._source}'
                self.remarks.append(f'{told}: give them a heading such as "AT: Budget DA".')
            return
        slots, slot = self._format.slots, purpose.slot
        slot = self._first_reply if slot and not slot.answers else slot
        is_later = slot and slots.index(slot) > slots.index(self._first_reply)
        use: Use = "extension" if is_later or purpose.extends or purpose.whose is self._side else "frontline"
        lines = _texts_joined(passages(leaf.lines, self._kinds))
        self._add(
            leaf.title,
            [Passage(line, "").move("") for line in lines],
            "\n".join(leaf.notes),
            use="answer" if purpose.argument else use,
            speech=slot.name if slot else "",
            position=self._own_shell(leaf) or (topic.name if topic else ""),
            kind=topic.kind if topic else "",
            number=topic and topic.number,
            whose=purpose.whose,
            argument=purpose.argument,
        )

    def _own_shell(self, leaf: Leaf) -> str:
        """The shell in this file that a bare "DA" or "CP" above a later block stands for."""
        topic = leaf.purpose.position
        if topic is None or topic.has_subject or topic.number or leaf.purpose.whose is not self._side:
            return ""
        shells = {
            block.position: " ".join(move.spoken for move in block.moves)
            for block in self.blocks
            if block.use == "shell" and block.kind == topic.kind
        }
        return closest(" ".join((leaf.title, *(line.spoken for line in leaf.lines))), shells) or ""

    def _add(self, title: str, moves: list[Move], notes: str, **purpose: object) -> None:
        said = "\n".join([title, str(purpose), *(move.spoken for move in moves)])
        block = {
            "id": digest_of(said, 10),
            "title": one_line(title)[:120],
            "source": self._source,
            "lines": len(moves),
            "moves": [move.but(id="") for move in moves],
            "notes": notes,
        }
        self.blocks.append(Block.model_validate(block | purpose))


def _position_key(leaf: Leaf) -> tuple[int, ...]:
    """What the leaves under one position's heading share. Under a bare kind, each stands alone."""
    topic = leaf.purpose.position
    return leaf.places[: topic.at + 1] if topic and (topic.has_subject or topic.number) else leaf.places


def _texts_joined(lines: Sequence[TextLine]) -> Iterator[TextLine]:
    """The lines, with a tag such as "Plan text" joined to the text under it."""
    label = ""
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if not line.card and following and not following.card and _TEXT_LABEL.fullmatch(line.text):
            label = f"{line.text.strip(' :.')}: "
        else:
            yield replace(line, text=label + line.text)
            label = ""
