"""The writer's job for a small model: code lays out the lines, and the model adds a sentence to some."""

from debater.core.cards import Card
from debater.core.highlighting import match_scores
from debater.core.moves import PLAN, WEIGHING, Move
from debater.core.positions import Part, Position
from debater.core.sides import Side
from debater.core.text import speakable
from debater.desk import Desk
from debater.desk.lines import Line, Priority
from debater.desk.old_tags import own_tag
from debater.desk.routes import kick_line
from debater.players.simple.assignments import Assignment, Offers
from debater.players.simple.files import is_answer, step_of
from debater.players.simple.ranker import bears_on, cards_by_part, target_of
from debater.players.simple.sentences import SENTENCE_WORDS, plan, reason_for, sentence, tag_for, warrant_of
from debater.players.simple.strategy import resolution_as_plan
from debater.players.voice import Voice


async def write(
    voice: Voice, assignment: Assignment, cards: list[Card], offers: Offers, filed: list[Line]
) -> list[Line]:
    """The sheet's lines besides the `filed`. `cards` are a new position's leads, or a reply's candidates."""
    desk = voice.desk
    if assignment.new:
        return await _shell(voice, assignment, cards_by_part(desk, assignment, cards, offers))
    if assignment.kick:
        return [kick_line(desk, assignment.position), *_concession(desk, assignment)]
    lines = await _extensions(voice, assignment)
    lines += await _cards_in_reply(voice, assignment, cards)
    if assignment.position.side is not desk.side and not (
        filed or desk.flow.alive(desk.side, assignment.name)
    ):
        lines += await _first_answer(voice, assignment, lines)
    return lines + await _weighing(voice, assignment)


async def _shell(voice: Voice, assignment: Assignment, cards: dict[str, list[Card]]) -> list[Line]:
    facts = [own_tag(card) for some in cards.values() for card in some][:2] or [assignment.thesis]
    lines = []
    for part in voice.desk.kind(assignment.position).parts:
        step = Move(
            id="",
            act="claim" if part.proposal else "argue",
            position=assignment.name,
            part=part.name,
            text="",
        )
        for card in cards.get(part.name, ()):
            lines.append(Line(step.but(text=await tag_for(voice, assignment.name, card), cards=(card,))))
        if part.essential and not cards.get(part.name):
            text = assignment.plan if part.name == PLAN else await _part(voice, assignment, part, facts)
            lines.append(Line(step.but(text=text), Priority.MUST))
    return lines


async def missing_text(voice: Voice, position: Position, shell: list[Line]) -> list[Line]:
    """The plan or other text for a filed shell that has none, as those in a library do not."""
    desk, said = voice.desk, {line.move.part for line in shell}
    part = next((each for each in desk.kind(position).parts if each.proposal and each.name not in said), None)
    if part is None:
        return []
    pivots = {each.name for each in desk.kind(position).parts if each.pivot}
    advocate = next((line.card for line in shell if line.card and line.move.part in pivots), None)
    if part.name == PLAN:
        text = desk.plan or await plan(voice, advocate, resolution_as_plan(desk))
    else:
        text = await _part(voice, Assignment(position), part, [line.move.text for line in shell[:2]])
    return [Line(Move(id="", act="claim", position=position.name, part=part.name, text=text), Priority.MUST)]


async def _part(voice: Voice, assignment: Assignment, part: Part, facts: list[str]) -> str:
    if part.about_plan:
        facts = [*facts[:1], f"The plan: {voice.desk.plan}"]
    opening = part.opening or f"The plan is {'good' if voice.desk.side is Side.AFF else 'bad'}, because"
    return await sentence(voice, "writer", assignment.name, "reason", opening, facts)


async def _cards_in_reply(voice: Voice, assignment: Assignment, candidates: list[Card]) -> list[Line]:
    desk = voice.desk
    flow, position = desk.flow, assignment.position
    theirs = flow.relevant(desk.side, assignment.name)
    answers = {
        answer.name: answer for answer in desk.kind(position).answers if position.side is not desk.side
    }
    read = [
        card for move in flow.sheet(assignment.name) if flow.side_of(move) is desk.side for card in move.cards
    ]
    pivots = {part.name for part in desk.kind(position).parts if part.pivot}
    steps = {step_of(desk, card) for card in read if is_answer(card) or step_of(desk, card) in pivots}
    fitting = [card for card in candidates if theirs and bears_on(desk, assignment, card, read)]
    scores = match_scores([f"{card.tag} {card.read}" for card in fitting], desk.plan)
    lines: list[Line] = []
    for _, card in sorted(zip(scores, fitting, strict=True), key=lambda pair: -pair[0]):
        step = step_of(desk, card)
        # Two cards under one heading of a file are often for two different plans: read only the closer.
        if (step and step in steps) or len(lines) > len(assignment.searches):
            continue
        steps.add(step)
        target = target_of(desk, theirs, answers.get(step), card.tag)
        move = Move(
            id="",
            act="argue",
            position=assignment.name,
            target=target.id,
            attack=step if step in answers else "",
            signpost=f"{step.capitalize()}:" if step in answers else _against(target),
            text=await tag_for(voice, assignment.name, card),
            cards=(card,),
        )
        lines.append(Line(move))
    return lines


def _against(move: Move) -> str:
    return f"Against {move.cards[0].spoken_cite}:" if move.cards else "Against their answer:"


def _our_case(desk: Desk) -> list[str]:
    """This side's main claims: its links and impacts."""
    shells = [desk.flow.first_form(move) for move in desk.flow.alive(desk.side)]
    sheets = {move.position for move in shells if desk.flow.positions[move.position].side is desk.side}
    parts = [part for kind in desk.kinds.values() if kind.chain for part in kind.parts if part.carried]
    main = {part.name for part in parts}
    claims = [move for move in desk.flow.moves_by(desk.side) if move.position in sheets and move.part in main]
    return [move.text for move in claims[:2]]


async def _first_answer(voice: Voice, assignment: Assignment, cards: list[Line]) -> list[Line]:
    """Analytics against a new position: a doubt where no card answers it, and a reason from our own case."""
    desk = voice.desk
    theirs = desk.flow.relevant(desk.side, assignment.name)
    made = {line.move.attack for line in cards}
    answers = [a for a in desk.kind(assignment.position).answers if a.opening and a.name not in made]
    pivots = {part.name for part in desk.kind(assignment.position).parts if part.pivot}
    doubt = next((a for a in answers if a.part in pivots and not cards), None)
    from_case = next((a for a in answers if a.card == "none"), None)
    lines = []
    for answer in filter(None, (doubt, from_case) if theirs else ()):
        target = target_of(desk, theirs, answer, "")
        if answer is from_case and (facts := _our_case(desk)):
            text = await reason_for(voice, assignment.name, answer.opening, facts)
        else:
            text = await sentence(
                voice, "writer", assignment.name, "doubt", answer.opening, [speakable(target.text, 40)]
            )
        move = Move(
            id="", act="argue", position=assignment.name, target=target.id, attack=answer.name, text=text
        )
        lines.append(Line(move, Priority.MUST))
    return lines


async def _extensions(voice: Voice, assignment: Assignment) -> list[Line]:
    """The side's arguments on this sheet said again, the most attacked of them with a fresh warrant."""
    desk = voice.desk
    flow = desk.flow
    theirs = flow.relevant(desk.side, assignment.name)
    standing = [
        move
        for move in flow.alive(desk.side, assignment.name)
        if move.act != "claim" and move.part != WEIGHING
    ]

    def attacks(move: Move) -> list[str]:
        return [answer.id for answer in flow.answers_to(move) if answer in theirs]

    carded = [move for move in standing if flow.first_form(move).cards]
    key = max(carded, key=lambda move: len(attacks(move)), default=None)
    wanted = {"", *(part.name for part in desk.kind(assignment.position).parts if part.carried)}
    lines = []
    for move in standing:
        first = flow.first_form(move)
        if move is not key and not attacks(move) and first.part not in wanted:
            continue
        text = speakable(first.text, SENTENCE_WORDS)
        if move is key:
            opening = f"{first.cards[0].author or 'Our author'} explains that"
            text += " " + await warrant_of(voice, "writer", assignment.name, first.cards[0], opening)
        signpost = f"Extend {first.cards[0].spoken_cite}:" if first.cards else "Extend our argument:"
        extension = Move(
            id="",
            act="extend",
            position=assignment.name,
            target=move.id,
            also=tuple(attacks(move)),
            signpost=signpost,
            text=text.strip(),
        )
        lines.append(Line(extension, Priority.MUST if move is key else Priority.SHOULD))
    return lines


async def _weighing(voice: Voice, assignment: Assignment) -> list[Line]:
    desk = voice.desk
    position = assignment.position
    if desk.slot.new_arguments or position.side is not desk.side or desk.kind(position).holds_plan:
        return []
    shell = [
        move
        for move in desk.flow.sheet(assignment.name)
        if move.slot == desk.flow.sheet(assignment.name)[0].slot
    ]
    opening = f"Vote {desk.side.full_name}: this matters most, because"
    facts = [speakable(move.text, 40) for move in shell[1:2] + shell[-1:]]
    text = await reason_for(voice, assignment.name, opening, facts, strict=True)
    return [Line(Move(id="", act="argue", position=assignment.name, part=WEIGHING, text=text), Priority.MUST)]


def _concession(desk: Desk, assignment: Assignment) -> list[Line]:
    """A piece of their defence which, once conceded, takes their turn out with the position."""
    useful = {answer.name for answer in desk.kind(assignment.position).answers if answer.takes_out_turns}
    for move in desk.flow.relevant(desk.side, assignment.name):
        if (attack := desk.flow.first_form(move).attack) in useful:
            text = f"We concede their {attack}, which takes out their turn too."
            conceded = Move(id="", act="concede", position=assignment.name, target=move.id, text=text)
            return [Line(conceded, Priority.MUST)]
    return []
