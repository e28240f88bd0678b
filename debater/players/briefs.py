"""The round as an agent is shown it. Every function returns untrusted text for a prompt to fence."""

import re
from collections.abc import Collection, Sequence

from debater.core.cards import Card
from debater.core.highlighting import skipped_qualifiers
from debater.core.moves import SURRENDERS, Move
from debater.core.speeches import Exchange
from debater.core.strategy import offence_on
from debater.core.text import count_words, one_line
from debater.players.choices import LETTERS, speakable
from debater.players.drafts import Draft
from debater.players.prep import Prep

_MOVE_WORDS = 220
_OUTLINE_WORDS = 28
_CITE_WORDS = 35
_CITED = re.compile(r"\bCX ?((?:\d+(?:, and |, | and |/)?)+)")


def plan_text(prep: Prep) -> str:
    """The plan that the aff read, if it has read one."""
    return next((move.text for move in prep.flow.moves.values() if move.part == "plan"), "")


def heading(prep: Prep, name: str) -> str:
    position = prep.flow.positions[name]
    owner = "our" if position.side is prep.side else "their"
    state = ", kicked" if prep.flow.is_kicked(name) else ""
    if offence_on(prep.flow, name, prep.kinds):
        state += ", with a turn standing against it"
    return f"{name} ({owner} {position.kind}{state})"


def outline(prep: Prep, skip: str = "", skip_slot: str = "") -> str:
    """Each position's live steps and this side's live answers, less a sheet or speech shown whole."""
    rows = []
    for name in prep.flow.positions:
        if name == skip:
            continue
        rows.append(heading(prep, name))
        if _is_spent(prep, name):
            continue
        for move in prep.flow.sheet(name):
            if (
                not move.target
                and move.slot != skip_slot
                and (move.act == "claim" or prep.flow.is_alive(move))
            ):
                words = _MOVE_WORDS if move.act == "claim" else _OUTLINE_WORDS
                rows.append(f"  {_label(move)}{speakable(move.text, words)}{_cites(move)}")
        for move in prep.flow.alive(prep.side, name):
            if (first := prep.flow.first_form(move)).target and first.slot != skip_slot:
                rows.append(
                    f"  we say, {_label(first)}{speakable(first.text, _OUTLINE_WORDS)}{_cites(first)}"
                )
    return "\n".join(rows)


def _is_spent(prep: Prep, name: str) -> bool:
    return prep.flow.is_kicked(name) and not offence_on(prep.flow, name, prep.kinds)


def sheets_heard(prep: Prep, names: Collection[str]) -> str:
    """These sheets without the cards' words, and the others by name."""
    rows = []
    for name in prep.flow.positions:
        rows += [
            heading(prep, name),
            sheet(prep, name, read=False, numbers=False) if name in names else "",
            "",
        ]
    return "\n".join(rows)


def whole_flow(prep: Prep, offered: Sequence[str]) -> str:
    """Every sheet without the cards' words. Those on offer are numbered."""
    sheets = []
    for name in prep.flow.positions:
        number = f"SHEET {offered.index(name) + 1}" if name in offered else "Not open to this speech"
        moves = "" if _is_spent(prep, name) else sheet(prep, name, read=False, numbers=False)
        sheets.append(f"{number}: {heading(prep, name)}\n{moves}".strip())
    return "\n\n".join(sheets)


def sheet(prep: Prep, name: str, read: bool = True, numbers: bool = True) -> str:
    """A position's moves, what each answers, and how each stands."""
    moves = prep.flow.sheet(name)
    labels = {move.id: f"[{count}]" if numbers else move.id for count, move in enumerate(moves, 1)}
    rows = []
    for move in moves:
        whose = "us" if prep.flow.side_of(move) is prep.side else "them"
        who = f"{move.id}, {whose}" if numbers else whose
        # Those who plan need each argument's latest form; a writer needs the earlier ones too.
        brief = not prep.flow.is_alive(move) or (not read and _is_superseded(prep, move))
        text = speakable(
            move.text, _OUTLINE_WORDS if brief and "flow" not in prep.team.without else _MOVE_WORDS
        )
        if "flow" in prep.team.without:
            rows.append(f"{labels[move.id]} {who}: {text}{_cites(move)}")
        else:
            links = _links(move, labels)
            rows.append(
                f"{labels[move.id]} {who}{links}: {_label(move)}{text}{_cites(move)}{_state(prep, move)}"
            )
        rows += [f"      read aloud: {speakable(card.read, _MOVE_WORDS)}" for card in move.cards if read]
    return "\n".join(rows)


def _is_superseded(prep: Prep, move: Move) -> bool:
    return (prep.flow.extensions_of(move) or [move])[-1].slot != move.slot


def _links(move: Move, labels: dict[str, str]) -> str:
    verb = {"extend": "extends", "concede": "concedes", "retract": "withdraws"}.get(move.act, "answers")
    target, *others = [labels.get(target, target) for target in move.targets] or [""]
    if not target:
        return ""
    joiner = " against " if move.act == "extend" else " and "
    return f", {verb} {target}" + (joiner + " ".join(others) if others else "")


def _state(prep: Prep, move: Move) -> str:
    flow = prep.flow
    if move.act in {*SURRENDERS, "claim"} or _is_superseded(prep, move):
        return ""
    ours = flow.side_of(move) is prep.side
    if flow.is_conceded(move):
        return "  <conceded>"
    if not flow.is_alive(move):
        return "  <not extended, so gone>"
    if flow.chance_has_passed(flow.first_form(move)) and not flow.answers_to(move):
        return "  <they never answered this>" if ours else "  <we never answered this>"
    return ""


def _label(move: Move) -> str:
    return f"({move.attack or move.part}) " if move.attack or move.part else ""


def _cites(move: Move) -> str:
    return "".join(f" [{card.spoken_cite}]" for card in move.cards)


def cross_examination(
    prep: Prep, position: str | None = None, orders: str = "", used: Collection[str | None] = ()
) -> str:
    """The exchanges so far under their numbers: all, or those on one sheet, named in `orders` or `used`."""
    named = {int(number) for run in _CITED.findall(orders) for number in re.findall(r"\d{1,3}", run)}
    rows = []
    latest = prep.round.cross_examinations[-1].by_id if prep.round.cross_examinations else {}
    for number, (name, asker, exchange) in enumerate(exchanges(prep), 1):
        about = prep.flow.moves.get(exchange.about or "")
        general = about is None or (name in latest and prep.flow.positions[about.position].kind == "case")
        cited = number in named or name in used
        if position is None or general or cited or (about and about.position == position):
            asked, said = (
                ("We", "they") if prep.round.format.speakers.get(asker) is prep.side else ("They", "we")
            )
            rows.append(
                f"CX {number}, after the {name.rpartition('.')[0]}. "
                f"{asked} asked: {one_line(exchange.question)} And {said} said: {one_line(exchange.answer)}"
            )
    return "\n".join(rows)


def exchanges(prep: Prep) -> list[tuple[str, str, Exchange]]:
    """Every finished exchange, with its id and its asker."""
    return [
        (name, exchange.asker or cx.asker, exchange)
        for cx in prep.round.cross_examinations
        for name, exchange in cx.by_id.items()
    ]


def offer(cards: Sequence[Card], labels: Sequence[str] = LETTERS) -> str:
    """Cards to choose from."""
    return "\n\n".join(
        f"{label}. {card.spoken_cite}, {count_words(card.read)} words. {filed_as(card)}\n"
        f"   Its old tag: {speakable(card.tag, 35)}\n   Words read: {card.read}"
        + "".join(f"\n   {warning}" for warning in skipped_qualifiers(card)[:1])
        for label, card in zip(labels, cards, strict=False)
    )


def source(card: Card) -> str:
    """The start of a card's cite, without its address."""
    return " ".join([word for word in card.cite.split() if "://" not in word][:_CITE_WORDS])


def filed_as(card: Card) -> str:
    side = f"Cut for the {card.origin.side}" if card.origin.side else "Side unknown"
    under = " / ".join(speakable(each, 10) for each in card.origin.headings[-2:])
    return f"{side}, under {under}." if under else f"{side}."


def drafted(draft: Draft) -> str:
    """A sheet's lines as last written."""
    return "\n".join(
        f"- {_label(line.move)}{one_line(f'{line.move.signpost} {line.move.text}')}{_cites(line.move)}"
        for line in draft.lines
    )
