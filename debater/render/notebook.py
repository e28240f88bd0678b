"""Rich display in Jupyter."""

import re
import sys
import uuid
from collections.abc import Sequence

from debater.core.ballots import Ballot
from debater.core.cards import Card
from debater.core.marks import Mark
from debater.core.rounds import Round
from debater.core.speeches import CrossExamination, Speech
from debater.core.text import counted, one_line
from debater.render import labels

Shown = Round | Speech | CrossExamination | Card | Ballot

_PARTS: dict[type, str] = {
    Round: "whole_round",
    Speech: "speech",
    CrossExamination: "cross_examination",
    Card: "tagged_card",
    Ballot: "ballot",
}


def notebook_html(shown: Shown, marks: Sequence[Mark] = ()) -> str:
    """HTML for `_repr_html_`. It has no script, and its styles and ids touch no other cell."""
    from debater.render.page import asset, part

    arguments = (shown, marks) if isinstance(shown, Round) else (shown,)
    body = str(part(next(name for kind, name in _PARTS.items() if isinstance(shown, kind)), *arguments))
    if isinstance(shown, Speech) and any(card.origin.fiction for card in shown.cards):
        body = str(part("fiction")) + body
    body = re.sub(r'( id="| href="#)', rf"\g<1>d{uuid.uuid4().hex[:6]}-", body)
    return f'<style>{asset("round.css")}</style><div class="debater in-notebook">{body}</div>'


def register_notebook_display() -> None:
    """Make IPython show rounds, speeches, cross-examinations, cards and ballots. Elsewhere, do nothing."""
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        formatters = shell.display_formatter.formatters
        for kind in _PARTS:
            formatters["text/html"].for_type(kind, notebook_html)
            formatters["text/plain"].for_type(kind, lambda shown, out, _: out.text(_summary(shown)))


def _summary(shown: Shown) -> str:
    """One line, which is what a list of these shows."""
    match shown:
        case Round():
            words = f"{shown.resolution} ({len(shown.speeches)} speeches) {labels.decision(shown.ballots)}"
        case Speech():
            words = f"{shown.slot}: {counted(len(shown.moves), 'move')}, {labels.time_used(shown)}"
        case CrossExamination():
            words = f"of the {shown.of}: {counted(len(shown.exchanges), 'question')}"
        case Card():
            words = f"{shown.spoken_cite}{' (fiction)' if shown.origin.fiction else ''}: {shown.tag}"
        case Ballot():
            words = f"{labels.model_name(shown.judge)}: {labels.vote(shown)}"
    return f"<{type(shown).__name__} {one_line(words)}>"
