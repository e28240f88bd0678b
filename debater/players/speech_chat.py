"""The chat that prepares one speech: strategist, the position chats, coach."""

from dataclasses import dataclass, field

from debater.chats import hold
from debater.core.speeches import Speech
from debater.core.text import count_words
from debater.models import together
from debater.players import coach
from debater.players.assembly import allot_cards, assemble, last_resort
from debater.players.choices import speakable
from debater.players.drafts import Draft
from debater.players.legality import legal_lines
from debater.players.position_chat import prepare_sheet
from debater.players.prep import Prep
from debater.players.strategist import strategise


async def prepare_speech(prep: Prep) -> Speech:
    """A legal speech for the round's next slot."""
    chat = _SpeechChat(prep)
    members = {"strategist": chat.strategist, "squad": chat.squad, "coach": chat.coach}
    await hold(prep.supplies.playbook, "speech", members)
    if prep.team.refine:
        await _refine_key_analytic(prep, chat.drafts)
    return assemble(prep, chat.drafts)


@dataclass
class _SpeechChat:
    prep: Prep
    strategy: str = ""
    drafts: list[Draft] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    """The speech's words each time that the coach heard it."""

    async def strategist(self) -> str:
        reasoning, assignments = await strategise(self.prep)
        plan = [f"The plan: {each.plan}" for each in assignments if each.plan]
        sheets = [
            f"{each.position.name}: {'kick it. ' * each.kick}{speakable(each.orders, 45)}"
            for each in assignments
        ]
        self.strategy = "\n".join([reasoning, *plan, *sheets]).strip()
        self.drafts = [
            Draft(
                each, elsewhere=[card for other in assignments if other is not each for card in other.leads]
            )
            for each in assignments
        ]
        return "planned"

    async def squad(self) -> str:
        due = [draft for draft in self.drafts if draft.notes or not self.lengths]
        await together(*(prepare_sheet(self.prep, draft, self.strategy) for draft in due))
        allot_cards(self.prep, self.drafts)
        last_resort(self.prep, self.drafts)
        return "drafted"

    async def coach(self) -> str:
        prep = self.prep
        if "coach" in prep.team.without or prep.is_small("writer"):
            return "accept"
        speech = assemble(prep, self.drafts)
        words = count_words(speech.text)
        if self.lengths:
            for draft in self.drafts:
                draft.notes = []
        elif not prep.is_small("coach"):
            await coach.give_notes(prep, self.drafts, speech, self.strategy)
        # A writer that added next to nothing when asked will not do better when asked again.
        if not self.lengths or words > self.lengths[-1] * 1.1 or words < self.lengths[-1] * 0.97:
            coach.lengthen(prep, self.drafts, speech)
        self.lengths.append(words)
        return "revise" if any(draft.notes for draft in self.drafts) else "accept"


async def _refine_key_analytic(prep: Prep, drafts: list[Draft]) -> None:
    """Put the most important answer that has no card through the counterargument pipeline."""
    from debater.arguments.counter import best_answer

    answers = [
        (draft, line)
        for draft in drafts
        for line in draft.lines
        if line.move.act == "argue" and line.move.target and not line.card and prep.slot.new_arguments
    ]
    if not answers:
        return
    draft, line = min(answers, key=lambda pair: (pair[1].priority, -pair[0].assignment.words))
    words = max(50, line.move.words)
    text = await best_answer(
        prep.flow.moves[line.move.target or ""].spoken,
        stance=f"We are {prep.side.full_name} on: {prep.round.resolution} We answer: {line.move.text}",
        words=words,
        calls=prep.supplies.calls,
        model=prep.model("writer"),
        playbook=prep.supplies.playbook,
        seat=prep.seat("counter", draft.name),
    )
    for refined in legal_lines(prep, draft, [line.but(text=speakable(text, 2 * words))]):
        draft.lines[draft.lines.index(line)] = refined
