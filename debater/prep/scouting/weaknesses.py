"""Finding a case's weaknesses: each card whole, then across cards, then a second reader on every finding."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from debater.core.cards import Card, Span, covers, merge_spans
from debater.core.errors import ReplyError
from debater.core.scouting import CaseCard, MissingStep, Weakness
from debater.core.text import counted, sentence_spans, speakable
from debater.desk import pages
from debater.models import together
from debater.prep.scouting.job import ScoutingJob, in_calls
from debater.prep.scouting.leads import case_cards, nearest_read
from debater.prep.scouting.replies import (
    AcrossCards,
    CardFinding,
    CardReading,
    Readings,
    Rulings,
    SharedFault,
)

MOST_READINGS = 14
MOST_CHECKS = 3
_BATCH_CARDS = 6
_BATCH_FINDINGS = 40
_READ_WORDS = 400
_MOST_FINDINGS = 4
_MOST_STEPS = 6
_MOST_SENTENCES = 4
_POINT_WORDS = 70
_NOTE_WORDS = 45
_CITE_WORDS = 200
_NEIGHBOURS = 300
"""The characters on each side of a quotation that the second reader is shown."""
_OF_THE_CITE = ("source", "age")
_OF_UNREAD_WORDS = ("highlighting", "taken back")


@dataclass
class CaseFindings:
    """The case's cards with their weaknesses, its missing steps, and what to look for in the library."""

    cards: list[CaseCard]
    steps: list[MissingStep] = field(default_factory=list)
    searches: list[str] = field(default_factory=list)

    def notes(self, room: int) -> str:
        """The findings for later steps to use, without the quotations if those do not fit."""
        for quoting in (True, False):
            rows = [f"Missing step in {step.position}: {step.point}" for step in self.steps]
            for each in self.cards:
                for weakness in each.weaknesses:
                    rows.append(
                        f"{each.label}, {weakness.kind}{', serious' * weakness.serious}: {weakness.point}"
                    )
                    rows += [
                        f"  Its words: {' '.join(text.split())}" for text in each.quotations(weakness)
                    ] * quoting
            if len(text := "\n".join(rows)) <= room:
                break
        return text[:room]


async def find_weaknesses(job: ScoutingJob) -> CaseFindings:
    """Every finding that points at the card's own words, and that a second reader could not refute."""
    cards = case_cards(job.case)
    batches = reading_batches(job, cards)
    job.notify(f"Reading {counted(len(cards), 'card')}, in {counted(len(batches), 'call')}.")
    read = await together(*(_read(job, batch) for batch in batches))
    done = {each.number: (each, study) for batch in read for each, study in batch}
    if cards and not done:
        why = job.warnings[0] if job.warnings else "Try again, or use another model."
        raise ReplyError(f"{job.model.name} read none of the cards. {why}")
    # A card that the model passed over keeps the leads that code found.
    studied = [done.get(each.number, (each, ())) for each in cards]
    found = await _compare(job, [each for each, _ in studied], [study for _, study in studied])
    for how, news in (("in part", "Too long for the model to read whole"), ("no", "Not read by the model")):
        if labels := [str(each.number) for each in found.cards if each.read_by_model == how]:
            job.warnings.append(f"{news}: card {', '.join(labels)}.")
    return await _checked(job, found)


def reading_batches(job: ScoutingJob, cards: Sequence[CaseCard]) -> list[list[tuple[CaseCard, str]]]:
    """The cards with their pages, by call. Each is marked with how much of it its page shows."""
    most, shown, batches = in_calls(
        lambda most: [_page(each, most) for each in cards], job.room, MOST_READINGS, _BATCH_CARDS
    )
    marked = [each.but(read_by_model="whole" if len(each.card.text) <= most else "in part") for each in cards]
    return [[(marked[at], shown[at]) for at in batch] for batch in batches]


def _page(each: CaseCard, most: int) -> str:
    card = each.card
    text = pages.whole(card, most).split("\n")[1]
    leads = "".join(f"\nCode noticed: {lead.point}" for lead in each.weaknesses[:_MOST_FINDINGS])
    return f"CARD {each.number}\n{_tag_and_cite(card)}\n{text}{leads}"


def _tag_and_cite(card: Card) -> str:
    cite = " ".join(card.cite.split()[:_CITE_WORDS])
    return f"Tag: {speakable(card.tag, _CITE_WORDS)}\nCite: {cite or 'none'}"


async def _read(
    job: ScoutingJob, batch: list[tuple[CaseCard, str]]
) -> list[tuple[CaseCard, tuple[Span, ...]]]:
    """The cards that the model reported on, each with the sentence that names its study."""
    about = f"reading cards {batch[0][0].number} to {batch[-1][0].number}"
    reply = await job.ask("reader", "scout", Readings, about, pages="\n\n".join(page for _, page in batch))
    readings = {reading.card: reading for reading in reply.cards} if reply else {}
    return [
        (_as_read(job, each, reading), _sentences(each, [reading.study_sentence]))
        for each, _ in batch
        if (reading := readings.get(each.number))
    ]


def _as_read(job: ScoutingJob, each: CaseCard, reading: CardReading) -> CaseCard:
    found = (_weakness(job, each, finding) for finding in reading.weaknesses[:_MOST_FINDINGS])
    serious_first = sorted(filter(None, found), key=lambda weakness: not weakness.serious)
    proves, rests_on = (
        speakable(note, _NOTE_WORDS) if job.is_true_to(note, "note") else ""
        for note in (reading.proves, reading.rests_on)
    )
    return each.but(proves=proves, rests_on=rests_on, weaknesses=tuple(serious_first))


def _weakness(job: ScoutingJob, each: CaseCard, finding: CardFinding) -> Weakness | None:
    spans, point = _sentences(each, finding.sentences), speakable(finding.point, _POINT_WORDS)
    text, read = each.card.text, each.card.read_spans
    has_unread = any(text[at].isalnum() and not covers(read, at) for span in spans for at in range(*span))
    if not point or (not spans and (any(finding.sentences) or finding.kind not in _OF_THE_CITE)):
        job.dropped.append("finding: it points at no sentence of the card")
    elif finding.kind in _OF_UNREAD_WORDS and not has_unread:
        job.dropped.append("finding: the words that it calls unread are read")
    elif job.is_true_to(point, "finding", only=[each.card]):
        return Weakness(kind=finding.kind, point=point, spans=spans, serious=finding.serious)
    return None


def _sentences(each: CaseCard, numbers: Sequence[int]) -> tuple[Span, ...]:
    """The sentences with these numbers, or none if the card lacks any of them."""
    spans = sentence_spans(each.card.text)
    if not all(0 < number <= len(spans) for number in numbers):
        return ()
    return merge_spans(spans[number - 1] for number in numbers[:_MOST_SENTENCES])


async def _compare(job: ScoutingJob, cards: list[CaseCard], studies: list[tuple[Span, ...]]) -> CaseFindings:
    rows = (f"{each.label}. Proves: {each.proves} Rests on: {each.rests_on}" for each in cards if each.proves)
    reply = await job.ask(
        "comparer", "scout", AcrossCards, "looking across the cards", readings="\n".join(rows)[: job.room]
    )
    if not reply:
        return CaseFindings(cards)
    cards = list(cards)

    def verified(fault: SharedFault, fewest: int) -> tuple[list[int], str]:
        numbers, point = sorted(set(fault.cards)), speakable(fault.point, _POINT_WORDS)
        if not point or len(numbers) < fewest or not all(0 < number <= len(cards) for number in numbers):
            job.dropped.append("finding: it points at no card of the case")
            return [], ""
        return (numbers, point) if job.is_true_to(point, "finding") else ([], "")

    for kind, faults in (("one study", reply.one_study), ("contradiction", reply.contradictions)):
        for numbers, point in (verified(fault, 2) for fault in faults[:_MOST_STEPS]):
            if point:
                # One finding, on the last of its cards, so that it is neither counted nor read twice.
                each = cards[numbers[-1] - 1]
                spans = studies[each.number - 1] if kind == "one study" else nearest_read(each.card, point)
                found = Weakness(
                    kind=kind, point=point, spans=spans, others=tuple(numbers[:-1]), serious=True
                )
                cards[each.number - 1] = each.but(weaknesses=(*each.weaknesses, found))
    steps, sheets = [], [position.name for position in job.case.speech.positions]
    for gap in reply.missing_steps[:_MOST_STEPS]:
        numbers, point = verified(gap, 0)
        if point:
            named = [name for name in sheets if name.casefold() == gap.position.strip().casefold()]
            position = [*named, *(cards[number - 1].position for number in numbers), *sheets][0]
            steps.append(MissingStep(position=position, point=point, cards=tuple(numbers)))
    return CaseFindings(cards, steps, reply.searches)


async def _checked(job: ScoutingJob, found: CaseFindings) -> CaseFindings:
    """The findings, less those that a second reader shows to be false."""
    claims: list[tuple[int, Weakness | MissingStep, str]] = [
        (each.number, weakness, _claim(each, weakness, found.cards))
        for each in found.cards
        for weakness in each.weaknesses
        if weakness.by == "model"
    ]
    claims += [(0, step, f"A missing step in {step.position}: {step.point}") for step in found.steps]
    numbered = [f"FINDING {at}. {text}" for at, (_, _, text) in enumerate(claims, 1)]
    _, shown, batches = in_calls(
        lambda most: [page[:most] for page in numbered], job.room, MOST_CHECKS, _BATCH_FINDINGS
    )

    async def rulings(batch: range) -> dict[int, bool]:
        about, page = f"checking findings {batch[0] + 1} to {batch[-1] + 1}", shown[batch[0] : batch[-1] + 1]
        reply = await job.ask("checker", "reviewer", Rulings, about, findings="\n\n".join(page))
        return (
            {each.finding - 1: each.stands for each in reply.rulings if each.finding - 1 in batch}
            if reply
            else {}
        )

    stands = {at: ruling for each in await together(*map(rulings, batches)) for at, ruling in each.items()}
    if unchecked := len(claims) - len(stands):
        job.warnings.append(f"{counted(unchecked, 'finding')} had no second reader.")
    false = [claims[at][:2] for at, ruling in stands.items() if not ruling]
    job.dropped += ["finding: a second reader refuted it"] * len(false)
    cards = [
        each.but(weaknesses=tuple(one for one in each.weaknesses if (each.number, one) not in false))
        for each in found.cards
    ]
    return CaseFindings(cards, [step for step in found.steps if (0, step) not in false], found.searches)


def _claim(each: CaseCard, weakness: Weakness, cards: Sequence[CaseCard]) -> str:
    card = each.card
    rows = [f"{each.label}, {weakness.kind}: {weakness.point}", _tag_and_cite(card)]
    rows.append(f"Reads: {speakable(card.read, _READ_WORDS)}")
    for start, end in merge_spans((max(0, a - _NEIGHBOURS), b + _NEIGHBOURS) for a, b in weakness.spans):
        pieces = (f"«{text}»" if is_read else text for text, is_read in each.passage((start, end)))
        rows.append(f"Passage: …{''.join(pieces)}…")
    related = [cards[number - 1] for number in (*weakness.others, each.number) if weakness.others]
    return "\n".join([*rows, *(f"{other.label} rests on: {other.rests_on}" for other in related)])
