"""Fields whose shape guides the embedded model. To every other model they are plain values."""

from typing import Annotated, Any

from pydantic import Field, GetJsonSchemaHandler
from pydantic_core import CoreSchema

SHAPE = "x-shape"
OPENING = "x-opening"


class _Shaped:
    def __init__(self, shape: str, opening: str = "") -> None:
        self._marks = {SHAPE: shape, OPENING: opening}

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return handler(schema) | self._marks


Sentence = Annotated[str, _Shaped("sentence")]
"""One whole sentence."""

Phrase = Annotated[str, _Shaped("phrase")]
"""Up to eight words, such as a name or a search query."""

Odds = Annotated[float, Field(ge=0, le=1), _Shaped("odds")]
"""How likely A is, in a question that ends "A or B?". For the embedded model, its odds of writing A."""


def sentence_starting(prefix: str) -> Any:
    """The type of one sentence that opens with `prefix`, which is part of the value."""
    return Annotated[str, _Shaped("sentence", " ".join(prefix.split()))]
