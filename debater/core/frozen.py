"""The base of every record."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """An immutable, validated record."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)


class Totals(Frozen):
    """A record of numbers. Two add up field by field."""

    def __add__(self, other: Self) -> Self:
        return self.but(**{name: value + getattr(other, name) for name, value in self})
