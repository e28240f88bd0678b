"""The writer's job for a small model: code lays out the lines, and the model adds a sentence to some."""

from debater.core.highlighting import match_scores
from debater.core.moves import WEIGHING, Move
from debater.core.positions import Part
from debater.core.sides import Side
from debater.core.strategy import offence_on
from debater.players import briefs
from debater.players.choices import speakable
from debater.players.drafts import Draft, Line, Priority
from debater.players.files import is_answer, step_of
from debater.players.one_sentence import SENTENCE_WORDS, reason_for, sentence, tag_for, warrant_of
from debater.players.prep import Prep
from debater.players.ranker import bears_on, cards_by_part, target_of
from debater.players.reviewer import own_tag
from debater.players.writer import shell_move


async def write(prep: Prep, draft: Draft) -> list[Line]:
    """The sheet's lines."""
    if draft.assignment.new:
        return await _shell(prep, draft)
    if draft.assignment.kick:
        return await _kick(prep, draft)
    lines = await _extensions(prep, draft)
    lines += await _cards_in_reply(prep, draft)
    if draft.assignment.position.side is not prep.side and not prep.flow.alive(prep.side, draft.name):
        lines += await _first_answer(prep, draft, lines)
    return lines + await _weighing(prep, draft)


async def _shell(prep: Prep, draft: Draft) -> list[Line]:
    kind = prep.kind(draft.assignment.position)
    cards = cards_by_part(prep, draft, kind)
    facts = [own_tag(card) for some in cards.values() for card in some][:2] or [draft.assignment.orders]
    lines = []
    for part in kind.parts:
        for place, card in enumerate(cards.get(part.name, ())):
            move = shell_move(draft, part.name, await tag_for(prep, draft, card), card)
            lines.append(Line(move, Priority.SHOULD, part.essential and place == 0))
        if part.essential and not cards.get(part.name):
            text = draft.assignment.plan if part.name == "plan" else await _part(prep, draft, part, facts)
            lines.append(Line(shell_move(draft, part.name, text, None), Priority.MUST, essential=True))
    return lines


async def _part(prep: Prep, draft: Draft, part: Part, facts: list[str]) -> str:
    if part.name == "violation":
        facts = [*facts[:1], f"The plan: {briefs.plan_text(prep)}"]
    opening = part.opening or f"The plan is {'good' if prep.side is Side.AFF else 'bad'}, because"
    return await sentence(prep, "writer", draft.name, "reason", opening, facts)


async def _cards_in_reply(prep: Prep, draft: Draft) -> list[Line]:
    flow, position = prep.flow, draft.assignment.position
    theirs = flow.relevant(prep.side, draft.name)
    answers = {
        answer.name: answer for answer in prep.kind(position).answers if position.side is not prep.side
    }
    read = [card for move in flow.sheet(draft.name) if flow.side_of(move) is prep.side for card in move.cards]
    steps = {step_of(prep, card) for card in read if is_answer(card) or step_of(prep, card) == "link"}
    fitting = [card for card in draft.candidates if theirs and bears_on(prep, draft, card, read)]
    scores = match_scores([f"{card.tag} {card.read}" for card in fitting], briefs.plan_text(prep))
    lines: list[Line] = []
    for _, card in sorted(zip(scores, fitting, strict=True), key=lambda pair: -pair[0]):
        step = step_of(prep, card)
        # Two cards under one heading of a file are often for two different plans: read only the closer.
        if (step and step in steps) or len(lines) > len(draft.assignment.searches):
            continue
        steps.add(step)
        target = target_of(prep, theirs, answers.get(step), card.tag)
        move = Move(
            id="",
            act="argue",
            position=draft.name,
            target=target.id,
            attack=step if step in answers else "",
            signpost=f"{step.capitalize()}:" if step in answers else _against(target),
            text=await tag_for(prep, draft, card),
            cards=(card,),
        )
        lines.append(Line(move))
    return lines


def _against(move: Move) -> str:
    return f"Against {move.cards[0].spoken_cite}:" if move.cards else "Against their answer:"


def _our_case(prep: Prep) -> list[str]:
    """This side's main claims: its links and impacts."""
    shells = [prep.flow.first_form(move) for move in prep.flow.alive(prep.side)]
    sheets = {move.position for move in shells if prep.flow.positions[move.position].side is prep.side}
    claims = [
        m for m in prep.flow.moves_by(prep.side) if m.position in sheets and m.part in {"link", "impact"}
    ]
    return [move.text for move in claims[:2]]


async def _first_answer(prep: Prep, draft: Draft, cards: list[Line]) -> list[Line]:
    """Analytics against a new position: a doubt where no card answers it, and a reason from our own case."""
    theirs = prep.flow.relevant(prep.side, draft.name)
    made = {line.move.attack for line in cards}
    answers = [a for a in prep.kind(draft.assignment.position).answers if a.opening and a.name not in made]
    doubt = next((a for a in answers if a.part in {"link", "solvency"} and not cards), None)
    from_case = next((a for a in answers if a.card == "none"), None)
    lines = []
    for answer in filter(None, (doubt, from_case) if theirs else ()):
        target = target_of(prep, theirs, answer, "")
        if answer is from_case and (facts := _our_case(prep)):
            text = await reason_for(prep, draft.name, answer.opening, facts)
        else:
            text = await sentence(
                prep, "writer", draft.name, "doubt", answer.opening, [speakable(target.text, 40)]
            )
        move = Move(id="", act="argue", position=draft.name, target=target.id, attack=answer.name, text=text)
        lines.append(Line(move, Priority.MUST))
    return lines


async def _extensions(prep: Prep, draft: Draft) -> list[Line]:
    """The side's arguments on this sheet said again, the most attacked of them with a fresh warrant."""
    flow = prep.flow
    theirs = flow.relevant(prep.side, draft.name)
    standing = [
        move for move in flow.alive(prep.side, draft.name) if move.act != "claim" and move.part != WEIGHING
    ]

    def attacks(move: Move) -> list[str]:
        return [answer.id for answer in flow.answers_to(move) if answer in theirs]

    carded = [move for move in standing if flow.first_form(move).cards]
    key = max(carded, key=lambda move: len(attacks(move)), default=None)
    wanted = {
        "link",
        "impact",
        "solvency",
        "net benefit",
        "alternative",
        "interpretation",
        "violation",
        "voter",
        "",
    }
    lines = []
    for move in standing:
        first = flow.first_form(move)
        if move is not key and not attacks(move) and first.part not in wanted:
            continue
        text = speakable(first.text, SENTENCE_WORDS)
        if move is key:
            opening = f"{first.cards[0].author or 'Our author'} explains that"
            text += " " + await warrant_of(prep, "writer", draft.name, first.cards[0], opening)
        signpost = f"Extend {first.cards[0].spoken_cite}:" if first.cards else "Extend our argument:"
        extension = Move(
            id="",
            act="extend",
            position=draft.name,
            target=move.id,
            also=tuple(attacks(move)),
            signpost=signpost,
            text=text.strip(),
        )
        lines.append(Line(extension, Priority.MUST if move is key else Priority.SHOULD))
    return lines


async def _weighing(prep: Prep, draft: Draft) -> list[Line]:
    position = draft.assignment.position
    if prep.slot.new_arguments or position.side is not prep.side or position.kind == "case":
        return []
    shell = [move for move in prep.flow.sheet(draft.name) if move.slot == prep.flow.sheet(draft.name)[0].slot]
    opening = f"Vote {prep.side.full_name}: this matters most, because"
    facts = [speakable(move.text, 40) for move in shell[1:2] + shell[-1:]]
    text = await reason_for(prep, draft.name, opening, facts, strict=True)
    return [Line(Move(id="", act="argue", position=draft.name, part=WEIGHING, text=text), Priority.MUST)]


async def _kick(prep: Prep, draft: Draft) -> list[Line]:
    """Concede a piece of their defence, which takes their turn out with the position."""
    turns = offence_on(prep.flow, draft.name, prep.kinds)
    defence = [
        m
        for m in prep.flow.relevant(prep.side, draft.name)
        if m not in turns and prep.flow.first_form(m).attack
    ]
    useful = [
        move
        for move in defence
        if prep.flow.first_form(move).attack in {"no internal link", "impact defence"}
    ]
    return [
        Line(
            Move(
                id="",
                act="concede",
                position=draft.name,
                target=move.id,
                text=f"We concede their {prep.flow.first_form(move).attack}, which takes out their turn too.",
            ),
            Priority.MUST,
        )
        for move in useful[:1]
    ]
