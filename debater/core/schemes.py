"""Argument schemes: common forms of argument, and the questions that test each."""

from pydantic import Field

from debater.core.frozen import Frozen


class Scheme(Frozen):
    """A form of argument that holds unless one of its critical questions has a bad answer."""

    name: str
    title: str
    form: str
    questions: tuple[str, ...] = Field(min_length=1)
    """The critical questions. Each points to a way to undercut the argument."""
