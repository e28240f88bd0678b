"""The referee of Prakken's protocol: which replies are legal, and why the others are not."""

from collections.abc import Iterator

from debater.arguments.dialogue.prakken import MAX_MOVES, Dialogue
from debater.arguments.dialogue.statements import MAX_CHARACTERS, does_not_follow, key, negate
from debater.core.dialogues import DialogueMove, Reply, next_id, other
from debater.core.errors import InputError
from debater.core.text import one_line, plain_words

MAX_PREMISES = 6

Objection = tuple[str, str]
"""The name of a rule, and how a reply breaks it."""

_TABLE = {
    "claim": "a claim is answered by why or concede",
    "why": "a why is answered by an argument for that statement, or by retracting it",
    "argue": "an argument is answered by why of a premise, by a rebuttal or an undercutter, "
    "or by conceding a premise or its conclusion",
    "concede": "a concession takes no reply",
    "retract": "a retraction takes no reply",
}


class IllegalMove(InputError):
    """A move that the referee refused. It has the `rule`, the `reason`, and the `legal` replies."""

    def __init__(self, rule: str, reason: str, dialogue: Dialogue) -> None:
        self.rule, self.reason, self.legal = rule, reason, legal_replies(dialogue)
        listed = "".join(f"\n  {line}" for line in menu(self.legal))
        moves = f" The {dialogue.turn}'s legal moves:{listed}" if listed else ""
        super().__init__(f"Refused by the {rule} rule: {reason}.{moves}")


def play(dialogue: Dialogue, reply: Reply) -> Dialogue:
    """The dialogue after the player whose turn it is makes this reply. Raises `IllegalMove`."""
    premises = {key(premise): one_line(premise) for premise in reply.premises if plain_words(premise)}
    reply = reply.but(premises=tuple(premises.values()))
    if objection := _out_of_order(dialogue, reply) or _barred(dialogue, reply) or _unsound(dialogue, reply):
        raise IllegalMove(*objection, dialogue)
    target = dialogue.by_id[reply.target or ""]
    statement = next(each.statement for each in _table(target) if _same(each, reply))
    shifts = reply.act == "why" and _whys_in_line(dialogue, target) >= dialogue.whys
    move = DialogueMove(
        **{name: getattr(reply, name) for name in Reply.model_fields} | {"statement": statement},
        id=next_id(dialogue.moves, dialogue.turn),
        by=dialogue.turn,
        ruling=f"The burden shifts: the {dialogue.turn} must argue {negate(statement)}" if shifts else "",
    )
    after = dialogue.but(moves=(*dialogue.moves, move))
    stuck = not _over(after) and not any(_legal(after))
    return after.but(resigned=True) if stuck else after


def legal_replies(dialogue: Dialogue) -> list[Reply]:
    """Every reply open to the player whose turn it is, latest target first. Arguments lack premises."""
    return list(_legal(dialogue))


def _legal(dialogue: Dialogue) -> Iterator[Reply]:
    for move in reversed(dialogue.moves):
        if move.by != dialogue.turn and not _over(dialogue) and not _closed(dialogue, move):
            yield from (reply for reply in _table(move) if not _barred(dialogue, reply))


def menu(replies: list[Reply]) -> list[str]:
    """The replies as numbered lines, each as a person would type it."""
    lines = []
    for number, reply in enumerate(replies, 1):
        about = {"rebut": negate(reply.statement), "undercut": ""}.get(reply.attack, reply.statement)
        words = (reply.attack or reply.act, reply.target, about, "since ..." if reply.act == "argue" else "")
        lines.append(f"{number}. {' '.join(filter(None, words))}")
    return lines


def _table(move: DialogueMove) -> Iterator[Reply]:
    """The reply table: a move's attacks, then its surrenders."""
    to, statement = move.id, move.statement
    if move.act == "claim":
        yield Reply(act="why", target=to, statement=statement)
        yield Reply(act="concede", target=to, statement=statement)
    elif move.act == "why":
        yield Reply(act="argue", target=to, statement=statement)
        yield Reply(act="retract", target=to, statement=statement)
    elif move.act == "argue":
        yield from (Reply(act="why", target=to, statement=premise) for premise in move.premises)
        for each in (statement, *move.premises):
            yield Reply(act="argue", attack="rebut", target=to, statement=negate(each))
        yield Reply(act="argue", attack="undercut", target=to, statement=does_not_follow(to))
        yield from (Reply(act="concede", target=to, statement=each) for each in (*move.premises, statement))


def _same(one: Reply, another: Reply) -> bool:
    return (one.act, one.attack, key(one.statement)) == (another.act, another.attack, key(another.statement))


def _whys_in_line(dialogue: Dialogue, target: DialogueMove) -> int:
    return sum(move.act == "why" and move.by == dialogue.turn for move in dialogue.line(target))


def _over(dialogue: Dialogue) -> bool:
    return bool(dialogue.ending) or len(dialogue.moves) >= MAX_MOVES


def _out_of_order(dialogue: Dialogue, reply: Reply) -> Objection | None:
    """Why this is no reply, by the table, to an open move of the other player's."""
    if _over(dialogue):
        return "termination", f"the dialogue is over{'' if dialogue.ending else f' at {MAX_MOVES} moves'}"
    player, target = dialogue.turn, dialogue.by_id.get(reply.target or "")
    if target is None:
        return "target", f"each move answers an earlier one, and there is no {reply.target or 'target'}"
    if target.by == player:
        return "turn", f"it is the {player}'s turn, and a player answers only the {other(player)}'s moves"
    if not any(_same(each, reply) for each in _table(target)):
        return "reply", f"that is no reply to {target.id}: {_TABLE[target.act]}"
    return _closed(dialogue, target)


def _closed(dialogue: Dialogue, target: DialogueMove) -> Objection | None:
    """Why the move takes no reply now."""
    if target.ruling:
        return "burden", f"the referee overruled {target.id}, so it needs no answer"
    if target.id in dialogue.surrendered:
        return "surrender", f"the {dialogue.turn} has given in to {target.id}, and cannot take that back"
    if dialogue.variant == "relevant" and target.id not in dialogue.relevant:
        return "relevance", f"beating {target.id} would not change the status of the claim"
    return None


def _barred(dialogue: Dialogue, reply: Reply) -> Objection | None:
    """Why what the player has said before rules this reply out, whatever its premises."""
    player, target = dialogue.turn, dialogue.by_id[reply.target or ""]
    earlier = dialogue.replies_to(target)
    if reply.act != "argue" and any(_same(each, reply) for each in earlier):
        return "repetition", f"that reply to {target.id} has been made"
    if reply.act == "why":
        if key(reply.statement) in dialogue.commitments[player]:
            return "commitment", f'the {player} is committed to "{reply.statement}", so cannot question it'
        below = (move for each in dialogue.line(target) for move in dialogue.replies_to(each))
        if any(move.ruling and move.by == player for move in below):
            return "burden", f"the burden on this line is now the {player}'s, who must argue and not ask"
    return _cannot_assert(dialogue, reply.statement) if reply.act == "argue" else None


def _cannot_assert(dialogue: Dialogue, statement: str) -> Objection | None:
    player = dialogue.turn
    if key(negate(statement)) in dialogue.commitments[player]:
        return (
            "commitment",
            f'the {player} is committed to "{negate(statement)}", so cannot assert its denial',
        )
    if key(statement) not in dialogue.commitments[player]:
        for move in dialogue.moves:
            if move.by == player and move.act in ("why", "retract") and key(move.statement) == key(statement):
                did = "questioned" if move.act == "why" else "retracted"
                return "commitment", f'the {player} {did} "{statement}" in {move.id}, so cannot rely on it'
    return None


def _unsound(dialogue: Dialogue, reply: Reply) -> Objection | None:
    """Why the premises will not do."""
    if reply.act != "argue":
        return ("argument", "only an argument has premises") if reply.premises else None
    if not 0 < len(reply.premises) <= MAX_PREMISES or max(map(len, reply.premises)) > MAX_CHARACTERS:
        return (
            "argument",
            f"an argument has 1 to {MAX_PREMISES} premises of up to {MAX_CHARACTERS} characters",
        )
    target = dialogue.by_id[reply.target or ""]
    line, given = dialogue.line(target), set(map(key, reply.premises))
    at_issue = {key(reply.statement)} | {key(move.statement) for move in line if move.act == "why"}
    for premise in reply.premises:
        if key(premise) in at_issue:
            return "circularity", f'"{premise}" is what is in question, so it cannot be a premise'
        if key(negate(premise)) in given | {key(reply.statement)}:
            return "argument", f'"{premise}" is denied by the argument that rests on it'
        if objection := _cannot_assert(dialogue, premise):
            return objection
    # Under grounded semantics a tie goes to the opponent, so only the proponent may not go round again.
    own = [move for move in line if move.by == dialogue.turn == "proponent"]
    for move in (*own, *dialogue.replies_to(target)):
        alike = _same(move, reply) or move.attack == reply.attack == "undercut"
        if (alike or key(move.statement) == key(reply.statement)) and set(map(key, move.premises)) == given:
            return "repetition", f"that argument was made in {move.id}"
    return None
