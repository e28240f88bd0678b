"""A speech as numbered sentences, and the moves that a model's pointers make of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, Field

from debater.core.cards import Card
from debater.core.flow import Flow
from debater.core.moves import PLAN, WEIGHING, Act, Move
from debater.core.positions import Kinds, Position, kind_called, kind_of
from debater.core.sides import Side
from debater.core.speeches import Speech
from debater.core.text import count_words, one_line
from debater.reading.passages import numbered_sentences

_RUN_ON = 60
"""More words than this with no full stop are taken for captions, in which a move may begin anywhere."""
_SHORTEST_PIECE = 4
_LONGEST_PIECE = 14
_LONGEST_SIGNPOST = 100
"""More words than this are kept on the flow as a move, even if the model hears no argument in them."""
_LONGEST_LEAD = 12
"""Up to so many words before a card's tag, in the same argument, are its signpost."""
_LONGEST_NAME = 60


class NewSheet(BaseModel):
    name: str
    kind: str
    side: Literal["aff", "neg"] = Field(description="Whose position it is.")


class Pointer(BaseModel):
    start: int = Field(description="The number of the move's first sentence.")
    sheet: str
    act: Literal["argue", "extend", "why", "concede", "retract", "signpost"]
    label: str
    theirs: list[str] = Field(description="Ids of the opponent's moves, the main one first.")
    ours: list[str] = Field(description="Ids of the speaker's side's earlier moves, the main one first.")
    shorthand: str = Field("", description="The move in three to seven words, as a debater would flow it.")


class Flowed(BaseModel):
    new_sheets: list[NewSheet]
    moves: list[Pointer]


@dataclass(frozen=True)
class Said:
    """The least that a move can hold: a sentence of an analytic, or a card with its tag."""

    text: str
    signpost: str
    cards: tuple[Card, ...]
    sheet: str
    """Where the rough flow has it."""
    opens_passage: bool


def sentences_of(draft: Speech) -> list[Said]:
    """Every word of a speech's moves, in order."""
    found: list[Said] = []
    for move in draft.moves:
        if move.cards and not (move.text or move.signpost) and found and found[-1].cards:
            found[-1] = replace(found[-1], cards=(*found[-1].cards, *move.cards))
            continue
        pieces = [] if move.cards else [*_pieces(move.text)]
        found += [
            Said(piece, "" if at else move.signpost, move.cards, move.position, opens_passage=not at)
            for at, piece in enumerate(pieces or [move.text])
        ]
    return found


def _pieces(text: str) -> Iterator[str]:
    for sentence in numbered_sentences(text):
        words = sentence.split()
        start = 0
        for end, word in enumerate(words, 1):
            is_pause = end - start >= (_SHORTEST_PIECE if word[-1] in ".,;?!" else _LONGEST_PIECE)
            if end == len(words) or (is_pause and len(words) > _RUN_ON):
                yield " ".join(words[start:end])
                start = end


def runs(reply: Flowed, count: int) -> list[tuple[Pointer, range]]:
    """Each pointer with the places of its sentences, which together are all `count` of them."""
    by_start = {each.start - 1: each for each in reversed(reply.moves) if 0 < each.start <= count}
    starts = sorted(by_start)
    edges = [0, *starts[1:], count]
    return [(by_start[start], range(edges[at], edges[at + 1])) for at, start in enumerate(starts)]


class Column:
    """One speech's column of the flow, as it is written. Whatever it is told, the speech is legal."""

    def __init__(self, draft: Speech, flow: Flow, kinds: Kinds) -> None:
        self._draft, self._flow, self._kinds = draft, flow, kinds
        self._sheets = {_key(each.name): each for each in (*draft.positions, *flow.positions.values())}
        self._has_gaps = len(flow.speeches) < flow.format.slots.index(flow.format.slot(draft.slot))
        self._waiting: list[str] = []
        """Signposts that lead to the next move."""
        self.moves: list[Move] = []
        self.opened: dict[str, Position] = {}

    def write(self, reply: Flowed, sentences: Sequence[Said]) -> None:
        """Add these sentences, cut and labelled as the reply says."""
        for new in reply.new_sheets:
            name, known = one_line(new.name)[:_LONGEST_NAME].strip(), self._sheets.get(_key(new.name))
            if name and not (known and (known.name in self._flow.positions or known.name in self.opened)):
                kind = kind_called(new.kind, self._kinds)
                side = Side(new.side) if self._has_gaps else self._draft.side
                sheet = Position(name=name, kind=kind or (known.kind if known else ""), side=side)
                self._sheets[_key(name)] = sheet.but(kind=kind_of(sheet, self._kinds).name)
        for pointer, places in runs(reply, len(sentences)):
            self._write_move(pointer, sentences[places.start : places.stop])

    def speech(self) -> Speech:
        """The speech, with any closing words that argue nothing kept on its last line."""
        moves, opened = list(self.moves), dict(self.opened)
        rest = " ".join(self._waiting)
        if not moves:
            return self._draft
        if rest and moves[-1].cards:
            id = f"{self._draft.slot}.{len(moves) + 1}"
            moves.append(Move(id=id, act="argue", position=moves[-1].position, text=rest))
        elif rest:
            moves[-1] = moves[-1].but(text=f"{moves[-1].text} {rest}", shorthand=moves[-1].shorthand)
        return self._draft.but(moves=moves, positions=list(opened.values()))

    def _write_move(self, pointer: Pointer, sentences: Sequence[Said]) -> None:
        groups = _grouped(sentences)
        # One shorthand was written for them all. It goes on the first card, else on the first line.
        main = next((group for group in groups if group[0].cards), groups[0])
        for at, group in enumerate(groups):
            text = " ".join(each.text for each in group)
            self._waiting += filter(None, [group[0].signpost])
            words = count_words(text)
            is_lead = at == 0 and len(groups) > 1 and groups[1][0].cards and words <= _LONGEST_LEAD
            if not group[0].cards and (is_lead or (pointer.act == "signpost" and words <= _LONGEST_SIGNPOST)):
                self._waiting.append(text)
                continue
            sheet = self._sheet(pointer, group[0])
            move = Move(
                id=f"{self._draft.slot}.{len(self.moves) + 1}",
                act="argue",
                position=sheet.name,
                signpost=" ".join(self._waiting),
                text=text,
                shorthand=one_line(pointer.shorthand) if group is main else "",
                cards=group[0].cards,
            )
            self.moves.append(self._labelled(move, pointer, sheet))
            self._waiting = []

    def _sheet(self, pointer: Pointer, sentence: Said) -> Position:
        """The sheet that the pointer names, else that of what it points at, else the rough flow's."""
        pointed = (each.position for each in self._known([*pointer.theirs, *pointer.ours]))
        names = map(_key, (pointer.sheet, *pointed, sentence.sheet))
        sheet = next(self._sheets[name] for name in names if name in self._sheets)
        if sheet.name not in self._flow.positions:
            self.opened[sheet.name] = sheet
        return sheet

    def _known(self, ids: Sequence[str]) -> list[Move]:
        moves: Mapping[str, Move] = self._flow.moves
        return [moves[id] for id in dict.fromkeys(map(str.strip, ids)) if id in moves]

    def _labelled(self, move: Move, pointer: Pointer, sheet: Position) -> Move:
        side, kind = self._draft.side, kind_of(sheet, self._kinds)
        theirs = [each.id for each in self._known(pointer.theirs) if self._flow.side_of(each) is not side]
        own = [each for each in self._known(pointer.ours) if self._flow.side_of(each) is side]
        ours = [each.id for each in own]
        label = pointer.label.strip().casefold().replace("defense", "defence")
        part = kind.part(label) if sheet.side is side else None
        answer = kind.answer(label) if sheet.side is not side else None
        if part and part.proposal:
            is_stated = sheet.name in self.opened and not move.cards
            if is_stated:
                return move.but(act="claim" if label == PLAN else "argue", part=label)
            part = None
        move = move.but(part=label if part or label == WEIGHING else "")
        if pointer.act == "retract" and ours:
            return move.but(act="retract", target=ours[0])
        # An answer to a speech that is missing can only be flowed from the move that it defends.
        if ours and (pointer.act == "extend" or (self._has_gaps and not theirs)):
            carried = move.part or ("" if own[0].is_proposal else own[0].part)
            return move.but(act="extend", part=carried, target=ours[0], keeps=ours[1:], also=theirs)
        act: Act = pointer.act if theirs and pointer.act in ("why", "concede") else "argue"
        return move.but(
            act=act,
            target=theirs[0] if theirs else None,
            also=theirs[1:],
            keeps=ours if pointer.act != "retract" else (),
            attack=answer.name if answer and act == "argue" else "",
        )


def _grouped(sentences: Sequence[Said]) -> list[list[Said]]:
    """The sentences of one argument as lines of the flow: a card has its own, and a signpost begins one."""
    groups: list[list[Said]] = []
    for sentence in sentences:
        if groups and not (sentence.cards or sentence.signpost or groups[-1][-1].cards):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return groups


def _key(name: str) -> str:
    # A prompt shows a name with its double quotation marks made single.
    return one_line(name).replace('"', "'").casefold()
