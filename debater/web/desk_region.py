"""What a viewer has to do now, and their draft."""

import hashlib
from functools import lru_cache

from debater import media
from debater.core.turns import is_person, open_questioning
from debater.web.drafts import TypedSpeech, read_draft
from debater.web.pages import Region, keyed, piece
from debater.web.view import View

can_transcribe = lru_cache(lambda: media.can_transcribe())


def draft_name_of(view: View) -> str:
    return f"drill {view.drill.name}" if view.drill else view.turn.slot if view.turn else ""


def draft_of(view: View) -> TypedSpeech:
    return read_draft(view.room.folder, draft_name_of(view), view.round)


def desk_region(view: View) -> Region:
    if view.drill or (view.turn and view.is_my_turn and view.turn.kind == "speech"):
        slot, draft = view.drill or view.round.next_slot, draft_of(view)
        key = hashlib.sha256(f"{draft_name_of(view)} {view.round.rewinds}".encode()).hexdigest()[:12]
        if draft.flowed:
            kinds = view.site.book.position_kinds()
            return {f"{key}-{draft.flowings}": piece("desk", "correcting", view, draft.flowed, kinds)}
        return {key: piece("desk", "writing", view, slot, draft_name_of(view), draft.text, can_transcribe())}
    if view.is_my_turn:
        return keyed(piece("desk", "questioning", view))
    if view.seated and not view.side and not view.now.finished:
        return keyed(piece("desk", "choose_side", view))
    due = open_questioning(view.round) if view.is_live else None
    if due and any(is_person(view.round, speaker, due.slot) for speaker in due.seats()):
        return keyed(piece("desk", "listening", due))
    return {}
