"""Moves as people type them, such as `why P2.1` or `rebut P2 since newspaper; newspaper -> not safe`."""

import re
import unicodedata

from debater.arguments.dialogue.prakken import Dialogue
from debater.arguments.dialogue.referee import IllegalMove, legal_replies, play
from debater.arguments.dialogue.statements import does_not_follow, negate
from debater.core.dialogues import DialogueMove, Reply
from debater.core.text import one_line

_MOVE = re.compile(
    r"(?:(?P<number>\d{1,4})\.?|(?P<verb>why|argue|rebut|undercut|concede|retract) "
    r"(?P<target>[po]\d{1,4})(?:\.(?P<premise>\d{1,2}))?)(?: (?P<rest>.*))?",
    re.IGNORECASE,
)
_HOW = 'type a number, a move such as "why P2.1" or "argue O1 since REASON; REASON", or "resign"'


def play_typed(dialogue: Dialogue, line: str) -> Dialogue:
    """The dialogue after one typed move, or after "resign". Raises `IllegalMove`."""
    line = one_line(unicodedata.normalize("NFC", line))
    if line.casefold() == "resign":
        return dialogue.but(resigned=True)
    found = _MOVE.fullmatch(line)
    if not found:
        raise IllegalMove("notation", _HOW, dialogue)
    rest = found["rest"] or ""
    if not found["number"]:
        return play(dialogue, _spelled_out(dialogue, found, rest))
    legal = legal_replies(dialogue)
    if not 0 < int(found["number"]) <= len(legal):
        raise IllegalMove("notation", f"there is no move {found['number']}", dialogue)
    premises = re.sub(r"(?i)^(?:since|because) ", "", rest).split(";")
    return play(dialogue, legal[int(found["number"]) - 1].but(premises=premises))


def _spelled_out(dialogue: Dialogue, found: re.Match[str], rest: str) -> Reply:
    verb, to = found["verb"].casefold(), found["target"].upper()
    target = dialogue.by_id.get(to)
    if target is None:
        return Reply(act="why", target=to)
    named, reasons = _split(rest, target) if verb in ("argue", "rebut", "undercut") else (rest, "")
    if found["premise"]:
        if not 0 < int(found["premise"]) <= len(target.premises):
            raise IllegalMove("target", f"{to} has no premise {found['premise']}", dialogue)
        named = target.premises[int(found["premise"]) - 1]
    only_premise = verb == "why" and len(target.premises) == 1
    about = named or (target.premises[0] if only_premise else target.statement)
    premises = tuple(reasons.split(";"))
    if verb == "rebut":
        return Reply(act="argue", attack="rebut", target=to, statement=negate(about), premises=premises)
    if verb == "undercut":
        statement = does_not_follow(to)
        return Reply(act="argue", attack="undercut", target=to, statement=statement, premises=premises)
    return Reply.model_validate({"act": verb, "target": to, "statement": about, "premises": premises})


def _split(rest: str, target: DialogueMove) -> tuple[str, str]:
    """The statement named and the reasons. The target's own words may hold a "since"."""
    quoted = (each for each in (target.statement, *target.premises) if rest.startswith(f"{each} "))
    start = max(map(len, quoted), default=0)
    joint = re.compile(r"(?i)(?:^| )(?:since|because)(?: |$)").search(rest, start)
    return (rest[: joint.start()], rest[joint.end() :]) if joint else ("", rest)
