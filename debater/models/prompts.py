"""Prompts, made from the playbook's role files."""

import re
from dataclasses import dataclass
from functools import lru_cache

from jinja2 import FunctionLoader, StrictUndefined, Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from debater.core.errors import InputError
from debater.journal import Playbook

_TASK = re.compile(r"<!--\s*task\s*-->", re.IGNORECASE)


@dataclass(frozen=True)
class Prompt:
    """A role's standing instructions, and the task of one call."""

    system: str
    user: str
    shared: tuple[int, ...] = ()
    """The lengths, rising, of the openings of `user` that other calls begin with too: worth caching."""


def quote(text: object) -> str:
    """Untrusted text on one line, in quotation marks that it cannot close."""
    return '"' + " ".join(str(text).replace('"', "'").split()) + '"'


def block(text: object) -> str:
    """Untrusted lines, in a fence longer than any that they hold."""
    body = str(text).strip()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", body))])
    return f"{fence}\n{body}\n{fence}"


def render_prompt(playbook: Playbook, role: str, /, **values: object) -> Prompt:
    """Fill in agents/ROLE.md. What stands above `<!-- task -->` is the system prompt."""
    name = f"agents/{role}.md"
    try:
        halves = [template.render(values) for template in _templates(playbook, name)]
    except (TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{playbook.path(name)} cannot be filled in: {error}. Correct that file.") from None
    system, user = (re.sub(r"\n{3,}", "\n\n", half).strip() for half in halves)
    if not user:
        raise InputError(f"{playbook.path(name)} gives no task. Write one below <!-- task -->.")
    return Prompt(system, user)


@lru_cache(maxsize=256)
def _templates(playbook: Playbook, name: str) -> list[Template]:
    # Split before filling in, so that a card which holds the marker cannot move the boundary.
    halves = ["", *_TASK.split(playbook.text(name), maxsplit=1)][-2:]
    return [_environment(playbook).from_string(half) for half in halves]


@lru_cache(maxsize=16)
def _environment(playbook: Playbook) -> ImmutableSandboxedEnvironment:
    environment = ImmutableSandboxedEnvironment(
        loader=FunctionLoader(lambda name: playbook.text("agents/" + name.removeprefix("agents/"))),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(quote=quote, block=block)
    return environment
