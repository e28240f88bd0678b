"""What a rating study's file asks for, and the key that says whose each advantage is."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from debater.core.defaults import DEFAULT_CAP
from debater.core.frozen import Frozen
from debater.journal.files import validated
from debater.lab.experiment_files import Source, Texts, files_matching, located, read_settings
from debater.lab.saved import VERSION

KEY_FILE = "key.json"
MEASURES = ("quality", "factuality", "faithfulness")
LOWEST, HIGHEST = 1, 5

Author = Literal["ours", "human"]


class Study(Frozen):
    """A study's file, with its paths absolute."""

    resolution: str = ""
    library: str = ""
    model: str = ""
    format: str = "hs-policy"
    playbook: str = ""
    human: Texts = Field(min_length=1)
    """Speech documents that people wrote."""
    ours: Texts = ()
    """Saved rounds whose first speeches are used before any new one is written."""
    advantages: int = Field(default=3, ge=1, le=20)
    """From each source, in each packet."""
    packets: int = Field(default=1, ge=1, le=20)
    raters: int = Field(default=5, ge=1, le=100)
    seed: int = 0
    cap: float = Field(default=DEFAULT_CAP, ge=0, allow_inf_nan=False)


class Item(Frozen):
    """One advantage, under the code that raters see."""

    code: str
    author: Author
    packet: int
    origin: str
    words: int
    cards: int


class Key(Frozen):
    """What raters must not see."""

    version: int = VERSION
    resolution: str
    models: tuple[str, ...]
    fiction: bool
    items: tuple[Item, ...]


def read_study(source: Source, **overrides: Any) -> Study:
    """The study in a file. An override that is not None takes the place of the file's setting."""
    fields, name, base = read_settings(source)
    fields |= {key: value for key, value in overrides.items() if value is not None}
    study = validated(Study, {k: str(v) if isinstance(v, Path) else v for k, v in fields.items()}, name)
    return study.but(
        library=located(study.library, Path.cwd() if overrides.get("library") else base),
        playbook=located(study.playbook, base),
        human=files_matching(study.human, base),
        ours=files_matching(study.ours, base),
    )
