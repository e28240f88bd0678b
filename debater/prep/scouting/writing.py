"""Writing one position's blocks, from library cards that the writer has had open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from debater.checks.tags import TAG_WORDS
from debater.core.blocks import Use
from debater.core.notes import CardNote
from debater.core.positions import Part
from debater.core.scouting import BlockLine, Need, WrittenBlock
from debater.core.text import speakable
from debater.desk.shelf import MOST_OPENED, Shelf
from debater.prep.scouting.job import ScoutingJob
from debater.prep.scouting.planning import BlockErrand, heading_words
from debater.prep.scouting.replies import DraftBlocks, ProposedLine

_MOST_LINES = 8
_MOST_ANSWERS = 3
_MOST_NEEDS = 4
_MOST_SEARCHES = 6
_MOST_PICKED = 7
_FILED_WITH = 3
_LINE_WORDS = 90
_LIBRARY_CHARACTERS = 80_000
_SEARCH_CHARACTERS = 4_000
"""The room that is wanted for each search, so that its results leave most of it for open cards."""
_NUMBERING = re.compile(r"^\W*\d{1,2}[.)]\s+")


@dataclass(frozen=True)
class Written:
    """An errand's blocks, the first of them first, and the cards that it still needs."""

    errand: BlockErrand
    blocks: list[WrittenBlock]
    needs: list[Need]

    @property
    def missing(self) -> list[Part]:
        """The parts without which its shell cannot be read."""
        lines = [line for block in self.blocks if block.use == "shell" for line in block.lines]
        return [
            part
            for part in self.errand.kind.parts
            if self.errand.use == "shell"
            and part.essential
            and not any(line.label == part.name and (line.card or part.card != "needed") for line in lines)
        ]


async def write_blocks(
    job: ScoutingJob, errand: BlockErrand, notes: str, others: Sequence[BlockErrand], looks: int
) -> Written:
    """The errand's blocks. With a second look, a writer that wants better cards searches once more."""
    written = Written(errand, [], [])
    if not job.library and any(part.card == "needed" for part in written.missing):
        return written
    picked = () if job.ours else errand.cards[:_MOST_PICKED]
    expected = "\n".join(
        f"{card.spoken_cite}: {speakable(card.tag, TAG_WORDS)}\n  Reads: {speakable(card.read, 80)}"
        for card in errand.cards[:_FILED_WITH] * job.ours
    )
    room = min(job.room - len(notes) - len(expected), _LIBRARY_CHARACTERS)
    desk = job.desk(job.side)
    if picked and errand.use == "shell":
        picked += tuple(await desk.beside(picked[0], _FILED_WITH))
    tags = [move.text for move in job.case.speech.moves if move.position == errand.position and move.cards]
    searches = list(errand.searches or tags)
    for look in range(looks):
        shelf = Shelf(desk, errand.position, room)
        opening = [shelf.number(card) for card in picked]
        wanted = searches[: max(1, min(_MOST_SEARCHES, room // _SEARCH_CHARACTERS))]
        shown = await shelf.look(wanted, opening, results=3, best=MOST_OPENED) if job.library else ""
        reply = await job.ask(
            "writer",
            "writer",
            DraftBlocks,
            f"writing {'again ' * look}on {errand.position}",
            notes,
            errand=errand,
            others=[each for each in others if each is not errand],
            library=shown,
            expected=expected,
        )
        if not reply:
            break
        again = _written(job, errand, reply, shelf)
        written = written if look and len(again.missing) > len(written.missing) else again
        searches = [need.search for need in written.needs if need.search]
        if not (job.library and searches):
            break
        picked = tuple(card for block in written.blocks[:1] for card in block.cards)
    return written


def _written(job: ScoutingJob, errand: BlockErrand, reply: DraftBlocks, shelf: Shelf) -> Written:
    is_against = errand.use == "frontline"
    needs = [
        Need(position=errand.position, claim=claim, search=speakable(each.search, 15))
        for each in reply.needs[:_MOST_NEEDS]
        if (claim := speakable(each.claim, TAG_WORDS))
    ]
    drafts: list[tuple[Use, str, str, list[ProposedLine]]] = [(errand.use, errand.slot.name, "", reply.lines)]
    answering = errand.slot if errand.use == "extension" else errand.later
    if errand.later:
        drafts.append(("extension", errand.later.name, "", reply.extension))
    if answering and not is_against:
        named = {heading_words(each.they_say): each.lines for each in reply.answers[:_MOST_ANSWERS]}
        drafts += [("answer", answering.name, name, lines) for name, lines in named.items() if name]
    blocks, labels = [], set[str]()
    for use, slot, they_say, drafted in drafts:
        lines = []
        for line in filter(None, (_line(job, errand, each, shelf) for each in drafted[:_MOST_LINES])):
            answer = errand.kind.answer(line.label) if is_against else None
            if answer and (labels & set(answer.never_with) or answer.only_by not in (None, job.side)):
                job.dropped.append("line: it is a double turn, or the other side's argument")
                continue
            if answer and answer.card == "needed" and not line.card and use == "frontline":
                claim = f"A card for this {answer.name}: {speakable(line.text, TAG_WORDS)}"
                needs.append(Need(position=errand.position, claim=claim))
            labels.add(line.label)
            lines.append(line if use == "shell" else line.but(is_proposal=False))
        place = {"slot": slot, "position": errand.position, "against": is_against, "they_say": they_say}
        blocks.append(WrittenBlock.model_validate({"use": use, "lines": lines, **place}))
    return Written(errand, blocks, needs)


def _line(job: ScoutingJob, errand: BlockErrand, draft: ProposedLine, shelf: Shelf) -> BlockLine | None:
    text = speakable(_NUMBERING.sub("", draft.text), TAG_WORDS if draft.card > 0 else _LINE_WORDS)
    label = draft.label.strip().casefold()
    part = errand.kind.part(label)
    label = label if part or errand.kind.answer(label) else ""
    if not text:
        return None
    if draft.card <= 0:
        return BlockLine(text=text, label=label, is_proposal=bool(part and part.proposal))
    if cut := shelf.cut(draft.card, text, draft.read, CardNote(card="")):
        return BlockLine(text=text, label=label, card=cut.card)
    job.dropped.append("card: the writer had not read it whole")
    return None


def with_lines(written: Written, lines: Sequence[Sequence[BlockLine]], needs: Sequence[Need] = ()) -> Written:
    """The same blocks with these lines, one list for each, and more needs."""
    blocks = [block.but(lines=tuple(each)) for block, each in zip(written.blocks, lines, strict=True)]
    return replace(written, blocks=blocks, needs=[*written.needs, *needs])
