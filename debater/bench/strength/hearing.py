"""Speeches as a listener gets them: the words and the cites, with nothing that tells who prepared them."""

from debater.core.cards import Card
from debater.core.rounds import Round
from debater.core.speeches import Speech
from debater.core.text import one_line, plain_words

READ_MARKS = "⟦", "⟧"
_UNMARKED = str.maketrans("".join(READ_MARKS), "[]")


def heard(speech: Speech) -> str:
    """The words in one run, broken only by cards. Ids, sheets and paragraphs are a writer's habits."""
    flowed = " ".join([speech.roadmap, *(move.spoken for move in speech.moves)])
    if plain_words(speech.text) != plain_words(flowed):
        return "\n".join([one_line(speech.text), *map(_card, speech.cards)])
    lines, words = [], [speech.roadmap]
    for move in speech.moves:
        words += [move.signpost, move.text]
        if move.cards:
            lines += [one_line(" ".join(words)), *map(_card, move.cards)]
            words = []
    return "\n".join(filter(None, [*lines, one_line(" ".join(words))]))


def _card(card: Card) -> str:
    return one_line(f"[Card. Full cite: {card.cite}] {card.spoken_cite}: {card.read}")


def heard_so_far(round: Round) -> list[tuple[str, str]]:
    """A heading and the words of each speech and cross-examination, in order."""
    parts = []
    for speech in round.speeches:
        parts.append((one_line(f"{speech.slot}, for the {speech.side.full_name}"), heard(speech)))
        if (cx := round.cross_examination(speech.slot)) and cx.exchanges:
            lines = (
                one_line(line)
                for each in cx.exchanges
                for line in (
                    f"{each.asker or cx.asker} asks: {each.question}",
                    f"{each.answerer or cx.answerer} answers: {each.answer}",
                )
            )
            parts.append((one_line(f"Cross-examination after the {cx.of}"), "\n".join(lines)))
    return parts


def with_read_words_marked(card: Card) -> str:
    """A card's whole text, with what was read aloud between the `READ_MARKS`."""
    text, pieces, reached = card.text.translate(_UNMARKED), [], 0
    for start, end in card.read_spans:
        pieces += [text[reached:start], text[start:end].join(READ_MARKS)]
        reached = end
    return "".join([*pieces, text[reached:]])
