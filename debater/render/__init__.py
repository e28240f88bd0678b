"""Views of a round: JSON, Markdown, HTML, Word, notebooks and the terminal."""

from typing import TYPE_CHECKING

from debater.core.lazy import lazy_names

if TYPE_CHECKING:
    from debater.render.json_shape import ballot_json, card_json, speech_json, to_json
    from debater.render.live import LiveView
    from debater.render.markdown import to_markdown
    from debater.render.notebook import notebook_html, register_notebook_display
    from debater.render.page import to_html
    from debater.render.terminal import (
        show_ballots,
        show_card,
        show_cross_examination,
        show_flow,
        show_round,
        show_speech,
    )
    from debater.render.word import round_document

__all__ = [
    "LiveView",
    "ballot_json",
    "card_json",
    "notebook_html",
    "register_notebook_display",
    "round_document",
    "show_ballots",
    "show_card",
    "show_cross_examination",
    "show_flow",
    "show_round",
    "show_speech",
    "speech_json",
    "to_html",
    "to_json",
    "to_markdown",
]

_NAMES_IN = {
    ".json_shape": "ballot_json card_json speech_json to_json",
    ".live": "LiveView",
    ".markdown": "to_markdown",
    ".notebook": "notebook_html register_notebook_display",
    ".page": "to_html",
    ".terminal": "show_ballots show_card show_cross_examination show_flow show_round show_speech",
    ".word": "round_document",
}

if not TYPE_CHECKING:
    __getattr__ = lazy_names(__name__, _NAMES_IN)
