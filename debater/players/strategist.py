"""The strategist: which sheets a speech takes, in what order, and for how long."""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from debater.core.cards import Card
from debater.core.positions import Position
from debater.core.speeches import words_within
from debater.players import briefs
from debater.players.choices import list_of, narrowed, numbered, speakable
from debater.players.drafts import Assignment
from debater.players.limits import open_kinds, open_sheets, owed_sheets, required_positions, within_limits
from debater.players.prep import Prep
from debater.players.researcher import survey
from debater.players.standard import PLAN_WORDS, case_position, standard_positions, standard_sheets, user_plan


class NewPosition(BaseModel):
    kind: str
    name: str
    thesis: str
    cards: list[int]
    seconds: int


class Sheet(BaseModel):
    sheet: int
    approach: Literal["argue", "kick"]
    orders: str
    searches: list[str]
    seconds: int


class Case(BaseModel):
    cards: list[int]
    plan: str
    orders: str
    seconds: int


@cache
def _schema(case: bool, kinds: tuple[str, ...], sheets: bool) -> type[BaseModel]:
    fields: dict[str, Any] = {"reasoning": (str, ...)}
    if case:
        fields["case"] = (Case, ...)
    if kinds:
        fields["positions"] = (list_of(narrowed(NewPosition, "kind", kinds)), ...)
    if sheets:
        fields["sheets"] = (list[Sheet], ...)
    return create_model("Strategy", **fields)


async def strategise(prep: Prep) -> tuple[str, list[Assignment]]:
    """The thinking behind the speech, and legal orders for each of its sheets."""
    reasoning, chosen = ("", []) if prep.is_small("strategist") else await _ask(prep)
    standard = standard_sheets(prep)
    if open_kinds(prep) and not any(each.new and each.position.kind != "case" for each in chosen):
        ranked = await standard_positions(prep, [each for each in chosen if each.new])
        chosen = chosen or [*ranked, *standard]
        standard += ranked
    assignments = within_limits(prep, chosen, standard)
    order = ", ".join(f"{'kick ' * each.kick}{each.position.name}" for each in assignments)
    prep.note("strategist", f"{reasoning} Order: {order}.".strip())
    return reasoning, assignments


async def _ask(prep: Prep) -> tuple[str, list[Assignment]]:
    kinds = tuple(kind for kind in open_kinds(prep) if kind != "case")
    writes_plan = "case" in prep.slot.opens
    offered = open_sheets(prep)
    cards = await survey(prep) if prep.slot.opens else []
    reply = await prep.ask(
        "strategist",
        _schema(writes_plan, kinds, bool(offered)),
        kinds=[prep.kinds[kind] for kind in kinds],
        writes_plan=writes_plan,
        fixed_plan=user_plan(prep),
        required=[f"{kind} {subject}".strip() for kind, subject in required_positions(prep)],
        barred=prep.barred,
        flow=briefs.whole_flow(prep, offered),
        offered=len(offered),
        owed=[offered.index(name) + 1 for name in owed_sheets(prep)],
        cross_examination=briefs.cross_examination(prep),
        cards=briefs.offer(cards, [str(number) for number in range(1, len(cards) + 1)]),
        words=prep.words,
        wpm=prep.round.settings.wpm,
    )
    fields = dict(reply)
    chosen = [_case(prep, fields["case"], cards)] if writes_plan else []
    for wanted in fields.get("positions", ()):
        taken = [card for each in chosen for card in each.leads]
        chosen.append(_position(prep, wanted, [c for c in numbered(wanted.cards, cards) if c not in taken]))
    for sheet in fields.get("sheets", ()):
        chosen += [_sheet(prep, sheet, name) for name in numbered([sheet.sheet], offered)]
    return speakable(fields["reasoning"], 250), chosen


def _words(prep: Prep, seconds: int) -> int:
    return words_within(min(max(seconds, 1), prep.slot.seconds), prep.round.settings.wpm)


def _case(prep: Prep, case: Case, cards: list[Card]) -> Assignment:
    return Assignment(
        case_position(prep),
        new=True,
        orders=speakable(case.orders, 150),
        words=_words(prep, case.seconds),
        leads=tuple(numbered(case.cards, cards)[:8]),
        plan=user_plan(prep) or speakable(case.plan, PLAN_WORDS),
    )


def _position(prep: Prep, wanted: NewPosition, leads: list[Card]) -> Assignment:
    position = Position(name=speakable(wanted.name, 6)[:60].rstrip(" ."), kind=wanted.kind, side=prep.side)
    words = _words(prep, wanted.seconds)
    return Assignment(
        position, new=True, orders=speakable(wanted.thesis, 150), words=words, leads=tuple(leads[:8])
    )


def _sheet(prep: Prep, sheet: Sheet, name: str) -> Assignment:
    searches = dict.fromkeys(speakable(search, 40) for search in sheet.searches)
    return Assignment(
        prep.flow.positions[name],
        orders=speakable(sheet.orders, 250),
        words=_words(prep, sheet.seconds),
        kick=sheet.approach == "kick",
        searches=tuple(filter(None, searches))[:5],
    )
