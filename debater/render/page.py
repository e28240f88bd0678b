"""A round as one HTML page, and the pieces that notebooks and the web pages share with it."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from debater.core.addresses import without_addresses
from debater.core.ballots import majority
from debater.core.marks import Mark
from debater.core.rounds import Round
from debater.core.text import count_words, counted, printable
from debater.render import labels
from debater.render.references import around_ids, known_ids
from debater.render.sheets import sheets


def to_html(round: Round, marks: Sequence[Mark] = ()) -> str:
    """A page with the speeches, cards, flow and ballots. It loads nothing, and runs only its own script."""
    script = asset("round.js")
    return without_addresses(
        _environment()
        .get_template("page.html")
        .render(
            round=round,
            marks=marks,
            style=Markup(asset("round.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def part(name: str, *arguments: object, **options: object) -> Markup:
    """The HTML from one macro of templates/parts.html, such as "speech" or "flow"."""
    macro = getattr(_environment().get_template("parts.html").module, name)
    return Markup(without_addresses(str(macro(*arguments, **options))))


@cache
def asset(name: str) -> str:
    """The style sheet or the script that the parts need."""
    return (files("debater.render") / "templates" / name).read_text(encoding="utf-8")


def environment(*loaders: BaseLoader) -> Environment:
    """Jinja with our parts, and with every value escaped."""
    made = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("debater.render")]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    made.globals |= {"labels": labels, "sheets": sheets, "majority": majority, "known_ids": known_ids}
    made.globals["counted"] = counted
    made.filters |= {"anchor": _anchor, "words": count_words, "around_ids": around_ids}
    return made


_environment = cache(environment)


def _printable(value: Any) -> Any:
    return printable(value) if type(value) is str else value


def _anchor(id: str) -> str:
    return "at-" + quote(printable(id), safe="").replace("%", "_")
