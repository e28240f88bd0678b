"""Reading whole, once, the cards that a side has only heard, and keeping notes on them."""

from collections.abc import Sequence

from debater.core.moves import Move
from debater.core.notes import CardNote
from debater.core.strategy import offence_on
from debater.core.text import speakable
from debater.desk import Desk, pages
from debater.players.forms import Jotting

_MOST_CHARACTERS = 90_000
_SHORTEST_PAGE = 1500
NOTE_WORDS = 70


def to_study(desk: Desk, room: int) -> dict[str, str]:
    """The pages of the unread cards that can still matter, by move: the opponent's first, then the latest."""
    flow = desk.flow
    live = [
        move
        for move in reversed(desk.unread)
        if not flow.is_kicked(move.position) or offence_on(flow, move.position, desk.kinds)
    ]
    theirs = [move for move in live if flow.side_of(move) is not desk.side]
    room = min(room, _MOST_CHARACTERS)
    each = pages.WHOLE_CHARACTERS
    while each > _SHORTEST_PAGE and sum(min(len(move.cards[0].text), each) for move in theirs) > room:
        each = each * 3 // 4
    shown = {}
    for move in sorted(live, key=lambda move: move not in theirs):
        if len(page := page_of(move, each)) <= room:
            shown[move.id] = page
            room -= len(page)
    return {id: shown[id] for id in flow.moves if id in shown}


def page_of(move: Move, most: int = pages.WHOLE_CHARACTERS) -> str:
    """The cards that a move read, whole."""
    return "\n".join(f"{move.id}, {card.spoken_cite}. {pages.whole(card, most)}" for card in move.cards)


def keep_notes(desk: Desk, role: str, chat: str, shown: Sequence[str], jottings: Sequence[Jotting]) -> str:
    """Keep a note on each card that was shown, so that it is not read again; and give the notes as text."""
    written = {jotting.line.strip().upper(): jotting for jotting in jottings}
    rows = []
    for move in (desk.flow.moves[id] for id in shown):
        jotting = written.get(move.id.upper())
        said = (jotting.proves, jotting.source, jotting.gives_away) if jotting else ("", "", "")
        proves, standing, gives_away = (speakable(text, NOTE_WORDS) for text in said)
        note = CardNote(card="", proves=proves, standing=standing, gives_away=gives_away)
        for card in move.cards:
            desk.keep_note(role, chat, card, note.but(card=card.id))
        rows += [f"{move.id} {move.cards[0].spoken_cite}. {pages.noted(note)}"] * any(said)
    return "\n".join(rows)
