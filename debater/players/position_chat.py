"""The child chat that prepares one sheet: researcher, search, writer, reviewer."""

from functools import partial

from debater.chats import hold
from debater.players import small_writer, writer
from debater.players.drafts import Draft
from debater.players.legality import kick, kick_lines, legal_lines, without_card
from debater.players.limits import needs_writing
from debater.players.prep import Prep
from debater.players.researcher import research, search
from debater.players.reviewer import review


async def prepare_sheet(prep: Prep, draft: Draft, strategy: str) -> None:
    """Leave the draft with lines that are legal, and whose cards have all passed review."""
    if not needs_writing(prep, draft.assignment):
        draft.lines = [kick(prep, draft)]
        return
    members = {
        "researcher": partial(research, prep, draft),
        "search": partial(search, prep, draft),
        "writer": partial(_write, prep, draft, strategy),
        "reviewer": partial(review, prep, draft),
    }
    await hold(prep.supplies.playbook, "position", members)
    settled = (line if draft.is_accepted(line) else without_card(line) for line in draft.lines)
    draft.lines = [line for line in settled if line and (line.card or line.move.text)]
    draft.objections, draft.notes = [], []


async def _write(prep: Prep, draft: Draft, strategy: str) -> str:
    small = prep.is_small("writer")
    lines = await (small_writer.write(prep, draft) if small else writer.write(prep, draft, strategy))
    lines = legal_lines(prep, draft, lines)
    if draft.assignment.kick:
        lines = kick_lines(prep, draft, lines)
    # A revision that comes back empty must not cost the lines that there were.
    draft.lines = lines or draft.lines
    return "written"
