"""The rules that a speech may not break. Faults of strategy are the audit's business."""

from collections.abc import Iterator

from debater.core.duplicates import is_among
from debater.core.rounds import Round
from debater.core.speeches import PERSON, Speech


def broken_rules(round: Round, speech: Speech) -> list[str]:
    """Why this speech cannot be the round's next. A person's overtime or repeated card breaks none."""
    slot = round.next_slot
    if slot is None:
        return ["The round has no speech left."]
    if (speech.slot, speech.side) != (slot.name, slot.side):
        return [f"The next speech is the {slot.side}'s {slot.name}, not the {speech.side}'s {speech.slot}."]
    broken = list(_broken_references(round, speech))
    if speech.by != PERSON:
        if speech.seconds > slot.seconds:
            broken.append(f"The {slot.name} takes {speech.seconds:.0f} of its {slot.seconds} seconds.")
        read = round.cards
        for card in speech.cards:
            if is_among(card, read):
                broken.append(f"{card.spoken_cite} has been read already.")
            read.append(card)
    return broken


def _broken_references(round: Round, speech: Speech) -> Iterator[str]:
    flow = round.flow
    sheets = set(flow.positions)
    for position in speech.positions:
        if position.name in sheets:
            yield f'The round already has a position called "{position.name}".'
        sheets.add(position.name)
    sides = {move.id: flow.side_of(move) for move in flow.moves.values()}
    for count, move in enumerate(speech.moves, 1):
        if move.id != f"{speech.slot}.{count}":
            yield f"Move {count} has the id {move.id}, not {speech.slot}.{count}."
        if move.position not in sheets:
            yield f'{move.id} is on "{move.position}", which is no position in this round.'
        if move.act in {"extend", "retract", "concede"} and not move.target:
            yield f"{move.id} must name the argument to {move.act}."
        for target in (*move.targets, *move.keeps):
            own = target in move.keeps or (target == move.target and move.act in {"extend", "retract"})
            if target not in sides:
                yield f"{move.id} points at {target}, which is not an argument on the flow."
            elif (sides[target] is speech.side) != own:
                verb = "extend" if target in move.keeps else move.act if own else "answer"
                yield f"{move.id} cannot {verb} {target}: it is the {sides[target]}'s."
        sides[move.id] = speech.side
