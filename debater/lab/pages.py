"""Pages of results, which load nothing and run no script."""

import math
from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from debater.core.addresses import without_addresses
from debater.lab.statistics import Estimate
from debater.render.page import asset, environment


def page(template: str, title: str, **values: object) -> str:
    """A whole page around a template."""
    body = Markup(fragment(template, **values))
    return _environment().get_template("whole.html").render(title=title, body=body)


def fragment(template: str, **values: object) -> str:
    """A template with its styles, as a notebook shows it."""
    wrapper = _environment().get_template("styled.html")
    return without_addresses(wrapper.render(template=template, style=Markup(asset("round.css")), **values))


def reach(estimates: Iterable[Estimate | None]) -> int:
    """The whole number that an axis around zero must reach to hold these intervals."""
    return max([1, *(math.ceil(max(-each.low, each.high)) for each in estimates if each)])


@cache
def _environment() -> Environment:
    made = environment(PackageLoader("debater.lab"))
    made.globals["reach"] = reach
    return made
