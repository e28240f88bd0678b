"""Holding every tag that was written against its card, by code and by a second reader."""

import asyncio
from collections.abc import Sequence

from debater.checks.quotations import misquoted
from debater.checks.tags import TAG_WORDS, doubts
from debater.core.cards import Card
from debater.core.highlighting import shortened
from debater.core.scouting import BlockLine, Need
from debater.core.text import counted, speakable
from debater.desk import pages
from debater.desk.marking import marked
from debater.models import together
from debater.prep.scouting.job import ScoutingJob, in_calls
from debater.prep.scouting.replies import BlockTagReview, TagReviews
from debater.prep.scouting.writing import Written, with_lines

Tagged = tuple[str, Card]

MOST_REVIEWS = 3
_BATCH_CARDS = 20
_MOST_READ_WORDS = 170


async def reviewed(job: ScoutingJob, written: Sequence[Written]) -> list[Written]:
    """The blocks with their cards mended. A card that no tag is true of gives way to a need for research."""
    cuts = {
        (line.text, line.card): f"{block.heading}{f' ({line.label})' * bool(line.label)}"
        for each in written
        for block in each.blocks
        for line in block.lines
        if line.card
    }
    reviews = await _reviews(job, cuts)
    if unseen := len(cuts) - len(reviews):
        job.warnings.append(f"{counted(unseen, 'tag')} had no second reader, only the checks in code.")
    passed = await asyncio.to_thread(lambda: {cut: _passed(job, *cut, reviews.get(cut)) for cut in cuts})
    job.dropped += ["card: it does not support its tag"] * sum(not cut for cut in passed.values())

    def mended(line: BlockLine) -> BlockLine | None:
        if not line.card:
            return line
        cut = passed[line.text, line.card]
        return line.but(text=cut[0], card=cut[1]) if cut else None

    done = []
    for each in written:
        lines = [list(filter(None, map(mended, block.lines))) for block in each.blocks]
        lost = [line for block in each.blocks[:1] for line in block.lines if not mended(line)]
        needs = [Need(position=each.errand.position, claim=line.text) for line in lost]
        done.append(with_lines(each, lines, needs))
    return done


async def _reviews(job: ScoutingJob, cuts: dict[Tagged, str]) -> dict[Tagged, BlockTagReview]:
    listed = list(cuts)

    def page(number: int, tag: str, card: Card, most: int) -> str:
        refusals = (
            f"Code refuses this tag: {each}." for each in doubts(tag, card, _known(job), stance=False)
        )
        head = f"CARD {number}, in {cuts[tag, card]}\nTag: {tag}\nReads: {card.read}"
        return "\n".join([head, pages.whole(card, most), *refusals])

    most, shown, batches = in_calls(
        lambda most: [page(at, *cut, most) for at, cut in enumerate(listed, 1)],
        job.room,
        MOST_REVIEWS,
        _BATCH_CARDS,
    )
    if long := [card.spoken_cite for _, card in listed if len(card.text) > max(most, pages.WHOLE_CHARACTERS)]:
        names = ", ".join(dict.fromkeys(long))
        job.warnings.append(f"These cards of ours were too long for the model to read whole: {names}.")

    async def review(batch: range) -> dict[Tagged, BlockTagReview]:
        about, some = f"checking tags {batch[0] + 1} to {batch[-1] + 1}", shown[batch[0] : batch[-1] + 1]
        reply = await job.ask("reviewer", "reviewer", TagReviews, about, pages="\n\n".join(some))
        return (
            {listed[each.card - 1]: each for each in reply.reviews if each.card - 1 in batch} if reply else {}
        )

    return {cut: each for found in await together(*map(review, batches)) for cut, each in found.items()}


def _known(job: ScoutingJob) -> str:
    """The words whose names a tag may use without its card having them."""
    return " ".join([job.case.resolution, *(move.text for move in job.case.speech.moves if move.is_plan)])


def _passed(job: ScoutingJob, tag: str, card: Card, review: BlockTagReview | None) -> Tagged | None:
    """The card as it may be read, if it may."""
    if review and review.verdict == "reject":
        return None
    if review and review.verdict == "mend":
        tag = speakable(review.tag, TAG_WORDS) or tag
        card = marked(shortened(marked(card, review.read), tag, _MOST_READ_WORDS), ())
    return None if doubts(tag, card, _known(job)) or misquoted(tag, [card.text, card.read]) else (tag, card)
