"""What a model's name means, which keys it needs, and which models are the defaults."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from debater.core.errors import InputError, ProviderError
from debater.journal import Playbook
from debater.journal.paths import is_file, user_path
from debater.models import keys

COMPAT_KEY = "DEBATER_COMPAT_API_KEY"

_FORMS = (
    "openai:NAME, anthropic:NAME, google:NAME, openrouter:NAME, local, local:REPO_OR_FILE or compat:NAME@URL"
)
_COMPAT = re.compile(r"(.+?)@(https?://.+)", re.IGNORECASE)
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*(/[\w./-]+\.gguf)?")


@dataclass(frozen=True)
class Profile:
    """How much a model is asked to do in one call."""

    context_tokens: int
    candidates: int
    small: bool


@dataclass(frozen=True)
class Model:
    """A model, under the name that users give it. Make one with `parse_model`."""

    name: str
    family: str
    profile: Profile

    @property
    def provider(self) -> str:
        """One of openai, anthropic, google, openrouter, compat and local."""
        return self.name.partition(":")[0]

    @property
    def id(self) -> str:
        """What its provider calls it; for a local model, its repository or file."""
        rest = self.name.partition(":")[2]
        if self.provider == "local":
            return rest or str(catalogue()["local"]["default"])
        return rest.removesuffix(f"@{self.url}")

    @property
    def url(self) -> str:
        """The address of a chat-completions server: a compat model's, or OpenRouter. Empty for any other."""
        if self.provider == "openrouter":
            moved = os.environ.get("OPENROUTER_BASE_URL", "").strip()
            return moved or str(catalogue()["providers"]["openrouter"]["url"])
        found = _COMPAT.fullmatch(self.name) if self.provider == "compat" else None
        return found[2] if found else ""

    @property
    def service(self) -> str:
        """Its provider, or openrouter for a compat model that is served there."""
        return "openrouter" if urlsplit(self.url).hostname == "openrouter.ai" else self.provider

    @property
    def file(self) -> Path | None:
        """The file of a local model that is named by a path."""
        if self.provider != "local":
            return None
        in_a_folder = self.id.count("/") == 1 and self.id.lower().endswith(".gguf")
        if in_a_folder or not _REPOSITORY.fullmatch(self.id) or is_file(self.id):
            return user_path(self.id)
        return None


@cache
def catalogue() -> dict[str, Any]:
    """The contents of workflows/models.toml."""
    return Playbook().toml("workflows/models.toml")


def parse_model(name: str) -> Model:
    """The model that `name` stands for. Nothing is contacted or downloaded."""
    provider, _, rest = (part.strip() for part in name.partition(":"))
    provider = provider.lower()
    profiles = {kind: Profile(**fields) for kind, fields in catalogue()["profiles"].items()}
    name = f"{provider}:{rest}" if rest else provider
    if provider == "local":
        return Model(name, _family(Path(rest or catalogue()["local"]["default"]).name), profiles["small"])
    if provider == "compat":
        served = _served_name(rest).lower()
        small = re.search(catalogue()["compat"]["small"], served)
        return Model(name, _family(served), profiles["small"] if small else _served(profiles["compat"]))
    if provider in catalogue()["providers"] and re.fullmatch(r"[\w./:@-]+", rest):
        if provider == "openrouter":
            small = re.search(catalogue()["compat"]["small"], rest.lower())
            return Model(name, _family(rest), profiles["small" if small else "hosted"])
        return Model(name, provider, profiles["hosted"])
    raise InputError(f'"{redact(name)}" is not a model\'s name. Use {_FORMS}.')


def _served(profile: Profile) -> Profile:
    given = os.environ.get("DEBATER_COMPAT_CONTEXT", "").strip()
    if given and not re.fullmatch(r"[1-9][0-9]{3,7}", given):
        raise InputError(
            f'DEBATER_COMPAT_CONTEXT is "{given}". Set it to a number of tokens, such as 128000.'
        )
    return replace(profile, context_tokens=int(given)) if given else profile


def _served_name(rest: str) -> str:
    example = "compat:NAME@URL, as in compat:qwen3@http://localhost:11434/v1"
    found = _COMPAT.fullmatch(rest)
    if not found:
        raise InputError(f"A compat model needs its name and its server's address. Write {example}.")
    try:
        address = urlsplit(found[2])
        usable = bool(address.hostname) and address.port != 0 and not re.search(r"\s", found[2])
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"The address of compat:{found[1]} is not a URL. Write {example}.")
    if "@" in address.netloc or address.query:
        raise InputError(
            f"The address of compat:{found[1]} holds a password or a query, which would be saved with "
            f"the round. Remove it, and put the server's key in {COMPAT_KEY}."
        )
    return found[1]


def _family(name: str) -> str:
    name = name.lower()
    for family, pattern in catalogue()["families"].items():
        if re.search(pattern, name):
            return str(family)
    first_word = re.search(r"[a-z]+", name.rpartition("/")[2])
    return first_word[0] if first_word else name


def key_names(provider: str) -> list[str]:
    """The environment variables that may hold a provider's key."""
    if provider == "compat":
        return [COMPAT_KEY]
    return list(catalogue()["providers"].get(provider, {}).get("keys", []))


def key_variable(provider: str) -> str | None:
    """The environment variable that holds the provider's key now, if one does."""
    return next((name for name in key_names(provider) if os.environ.get(name, "").strip()), None)


def key_name(provider: str) -> str | None:
    """Where the provider's key comes from, in words for a message; None if it has no key."""
    if keys.key_on_trial(provider):
        return "what you pasted"
    if variable := key_variable(provider):
        return variable
    return 'your set-up ("debater setup")' if provider in keys.saved().keys else None


def key_of(provider: str) -> str:
    """The provider's key, or "". One in the environment wins over one that is saved."""
    if trial := keys.key_on_trial(provider):
        return trial
    if variable := key_variable(provider):
        return os.environ[variable].strip()
    kept = keys.saved().keys.get(provider)
    return kept.read() if kept else ""


def redact(text: str) -> str:
    """`text` without any key that is set or saved, or anything shaped like one."""
    variables = [name for provider in (*catalogue()["providers"], "compat") for name in key_names(provider)]
    for key in (*(os.environ.get(name, "").strip() for name in variables), *keys.readable_keys()):
        # A placeholder such as "x" is no secret, and hiding it would garble the message.
        if len(key) >= 8:
            text = text.replace(key, "[key]")
    return re.sub(r"\b(?:sk-|AIza)[\w*-]{8,}", "[key]", text)


def check_ready(model: Model | str) -> None:
    """Raise, naming the fix, if `model` plainly cannot be called. Nothing is contacted."""
    model = parse_model(model) if isinstance(model, str) else model
    if model.file and not is_file(model.file):
        raise InputError(
            f"There is no model file at {model.file}. Name a .gguf file, or a repository as local:OWNER/NAME."
        )
    key = key_of(model.provider)
    if model.provider in catalogue()["providers"] and not key:
        raise ProviderError(
            f'{model.name} needs a key. Set {key_names(model.provider)[0]}, or use set-up ("debater setup"), '
            'which says where to get one and keeps it. The model "local" needs none.'
        )
    if not re.fullmatch(r"[!-~]*", key):
        raise ProviderError(
            f"The key in {key_name(model.provider)} has a space or an odd character. Copy the key again."
        )


def offered(role: str) -> list[str]:
    """The default "debater" or "judge" of each provider that has a key."""
    found = []
    for provider, entry in catalogue()["providers"].items():
        kept = None if key_variable(provider) else keys.saved().keys.get(provider)
        if kept and kept.judge and role == "judge":
            found.append(kept.judge)
        elif key_name(provider):
            found.append(f"{provider}:{entry[role]}")
    return found


def _preferred() -> str:
    name = os.environ.get("DEBATER_MODEL", "").strip()
    if not name:
        return keys.saved().model
    try:
        return parse_model(name).name
    except InputError as error:
        raise InputError(f"Check DEBATER_MODEL. {error}") from None


def default_debater() -> str:
    """The model in DEBATER_MODEL or chosen in set-up, or the first with a key, or else the embedded one."""
    return _preferred() or next(iter(offered("debater")), "local")


def default_judge(debaters: Sequence[str]) -> str:
    """A judge of another family than the debaters, where the keys that are set allow it.

    Debaters who all run on the user's own machine or server are judged there too, so that a key
    which happens to be set neither spends money nor sends their round anywhere. With no debaters,
    it is the model in DEBATER_MODEL or chosen in set-up, if there is one.
    """
    if not debaters and (preferred := _preferred()):
        return preferred
    models = [parse_model(name) for name in debaters]
    if models and all(model.provider in ("local", "compat") for model in models):
        return min(models, key=lambda model: model.profile.small).name
    families = {model.family for model in models}
    judges = sorted(offered("judge"), key=lambda name: parse_model(name).family in families)
    return next(iter([*judges, *debaters]), "local")
