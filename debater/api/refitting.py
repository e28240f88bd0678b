"""Bringing an agent's speech back within its time, after a person's edit has made it longer."""

from collections.abc import Iterable, Iterator

from debater.checks.tags import doubts
from debater.core.cards import Card, merge_spans, words_in
from debater.core.highlighting import match_scores, read_sentences, skipped_qualifiers, with_highlight
from debater.core.moves import SURRENDERS, Move
from debater.core.positions import Kinds, kind_of
from debater.core.rounds import Round
from debater.core.speeches import Speech, words_within
from debater.core.text import count_words, counted, speakable

_KEPT_SHARE = 0.5
"""Of a card's read words. To cut more than this from many cards costs more than to drop a spare line."""
_QUOTED_WORDS = 12


def refitted(round: Round, speech: Speech, edited: str, kinds: Kinds) -> tuple[Speech, list[str]]:
    """The speech, cut as a debater would cut it until it fits, and a sentence for each line that lost words.

    A spare card goes whole if that much must be saved. Otherwise cards lose the highlighted sentences that
    bear least on their tags. The move `edited` is left alone, and every position keeps the steps that it
    needs, so the speech may still be over.
    """
    allowed = words_within(round.format.slot(speech.slot).seconds, speech.wpm)
    written = {move.id: move for move in speech.moves}
    moves = dict(written)
    while (over := count_words(speech.but(moves=tuple(moves.values())).text) - allowed) > 0:
        spare = [move for move in _spare(round, list(moves.values()), kinds) if move.id != edited]
        carded = [move for move in moves.values() if len(move.cards) == 1 and move.id != edited]
        if whole := [move for move in spare if move.cards and move.words <= over]:
            del moves[max(reversed(whole), key=lambda move: _like_it(move, moves.values())).id]
        elif trimmed := _trimmed(carded, written, _KEPT_SHARE, over):
            moves[trimmed.id] = trimmed
        elif spare:
            del moves[min(spare, key=lambda move: abs(move.words - over)).id]
        elif trimmed := _trimmed(carded, written, 0, over):
            moves[trimmed.id] = trimmed
        else:
            break
    kept = _renumbered(speech.slot, list(moves.values()))
    now = dict(zip(moves, kept, strict=True))
    cuts = [_cut(move, now.get(id)) for id, move in written.items() if moves.get(id) != move]
    return speech.but(moves=kept), cuts


def _spare(round: Round, moves: list[Move], kinds: Kinds) -> Iterator[Move]:
    """The lines that a speech can do without: a second one for the same step, or a step that is optional."""
    pointed_at = {id for move in moves for id in (*move.targets, *move.keeps)}
    for place, move in enumerate(moves):
        above = [each for each in moves[:place] if each.position == move.position]
        if not above or move.is_proposal or move.act in SURRENDERS or move.keeps or move.id in pointed_at:
            continue
        is_second = any(
            (each.act, each.part, each.targets) == (move.act, move.part, move.targets) for each in above
        )
        part = kind_of(round.flow.positions[move.position], kinds).part(move.part)
        is_last = not any(
            (each.position, each.part) == (move.position, move.part) for each in moves[place + 1 :]
        )
        if is_second or (part and not part.essential and not move.targets and is_last):
            yield move


def _like_it(move: Move, moves: Iterable[Move]) -> int:
    """How many lines make the same step of the same position."""
    return sum((each.position, each.part) == (move.position, move.part) for each in moves)


def _trimmed(moves: list[Move], written: dict[str, Move], share: float, over: int) -> Move | None:
    """The move that can best lose a sentence of its card, without it. A team's own blocks are cut last."""
    choices = [
        ((bool(move.block), score, abs(move.words - move.but(cards=(card,)).words - over)), move, card)
        for move in moves
        for score, card in _less_a_sentence(move.cards[0], move.text)
        if count_words(card.read) >= share * count_words(written[move.id].cards[0].read)
    ]
    for _, move, card in sorted(choices, key=lambda choice: choice[0]):
        if _faults(move.text, card) <= _faults(move.text, move.cards[0]):
            return move.but(cards=(card,))
    return None


def _less_a_sentence(card: Card, tag: str) -> Iterator[tuple[float, Card]]:
    """Each way to read fewer words of a card, with how much the sentence that goes bears on the tag."""
    sentences = read_sentences(card)
    scores = match_scores([words_in(card.text, spans) for spans in sentences], tag)
    best = scores.index(max(scores)) if scores else 0
    for lost, score in enumerate(scores):
        rest = merge_spans([span for at, spans in enumerate(sentences) if at != lost for span in spans])
        if lost != best and count_words(words_in(card.text, rest)) < count_words(card.read):
            yield score, with_highlight(card, rest)


def _faults(tag: str, card: Card) -> set[str]:
    return {*doubts(tag, card, stance=False), *skipped_qualifiers(card)}


def _renumbered(slot: str, moves: list[Move]) -> list[Move]:
    ids = {move.id: f"{slot}.{count}" for count, move in enumerate(moves, 1)}
    return [
        move.but(
            id=ids[move.id],
            target=move.target and ids.get(move.target, move.target),
            also=[ids.get(id, id) for id in move.also],
            keeps=[ids.get(id, id) for id in move.keeps],
        )
        for move in moves
    ]


def _cut(was: Move, now: Move | None) -> str:
    if now:
        lost = counted(was.words - now.words, "word")
        return f"{now.id} reads {lost} less of {was.cards[0].spoken_cite}."
    what = was.cards[0].spoken_cite if was.cards else "an analytic"
    opening = speakable(was.text, _QUOTED_WORDS)
    quoted = opening.rstrip(".,;:") + "…" * (count_words(opening) < count_words(was.text))
    return f"{was.position} no longer has {what} (“{quoted}”)."
