"""What set-up has saved: keys, in the system's keyring or a file that only the user can read, and a model."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from pydantic import Field, ValidationError

from debater.core.errors import InputError, ProviderError
from debater.core.frozen import Frozen
from debater.journal.files import home, write_whole
from debater.journal.locks import FolderLock

_SERVICE = "Debater"

_on_trial: ContextVar[Mapping[str, str] | None] = ContextVar("on_trial", default=None)


class SavedKey(Frozen):
    """One provider's key: its entry in the keyring or, where there is no keyring, the key itself."""

    entry: str = ""
    key: str = Field(default="", repr=False)
    judge: str = ""
    """The best judge that answered with this key."""

    def read(self) -> str:
        return _from_keyring(self.entry) if self.entry else self.key


class SavedSetup(Frozen):
    """The contents of the set-up file."""

    version: int = 1
    model: str = ""
    keys: dict[str, SavedKey] = Field(default_factory=dict)
    """By provider."""


def setup_file() -> Path:
    return home() / "setup.json"


def saved() -> SavedSetup:
    """What is saved now. The keyring is not opened until a key in it is read."""
    path = setup_file()
    try:
        return SavedSetup.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return SavedSetup()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    except ValidationError:
        # Pydantic's own message would quote the file, keys and all.
        raise InputError(f'{path} is damaged. Delete it, and run "debater setup" again.') from None


def save_model(name: str) -> None:
    """Keep the default model's name. An empty one leaves the choice to the keys."""
    with FolderLock(home(), "set-up").held():
        _write(saved().but(model=name))


def save_key(provider: str, key: str, judge: str) -> None:
    """Keep a key in place of any that the provider had."""
    import keyring

    # Each key has its own entry, so that two data folders never share one and a cached one is never stale.
    kept = SavedKey(entry=f"{provider}-{uuid.uuid4().hex[:8]}", judge=judge)
    try:
        keyring.set_password(_SERVICE, kept.entry, key)
        kept.read()  # A keyring that is switched off takes the key and keeps nothing.
    except Exception:  # No keyring, or a locked one. Each system's backend has errors of its own.
        kept = SavedKey(key=key, judge=judge)
    try:
        _replace(provider, kept)
    except InputError:
        _remove_from_keyring(kept)
        raise


def forget_key(provider: str) -> None:
    _replace(provider, None)


@contextmanager
def on_trial(provider: str, key: str) -> Iterator[None]:
    """Have this task's calls use a key that is not saved yet. Other tasks and threads keep their own."""
    token = _on_trial.set({provider: key})
    try:
        yield
    finally:
        _on_trial.reset(token)


def key_on_trial(provider: str) -> str:
    return (_on_trial.get() or {}).get(provider, "")


def readable_keys() -> list[str]:
    """Every key that is on trial, or is saved and can be read. It never raises."""
    found = list((_on_trial.get() or {}).values())
    with suppress(InputError):
        for kept in saved().keys.values():
            with suppress(ProviderError):
                found.append(kept.read())
    return found


def _replace(provider: str, new: SavedKey | None) -> None:
    with FolderLock(home(), "set-up").held():
        before = saved()
        others = {name: kept for name, kept in before.keys.items() if name != provider}
        _write(before.but(keys=others | ({provider: new} if new else {})))
    if old := before.keys.get(provider):
        _remove_from_keyring(old)


def _write(setup: SavedSetup) -> None:
    write_whole(setup_file(), setup.model_dump_json(indent=2), private=True)


def _from_keyring(entry: str) -> str:
    if key := _look_up(entry):
        return key
    raise ProviderError(
        "A saved key cannot be read from the system's keyring. Unlock the keyring and start Debater again, "
        'or give the key again in set-up ("debater setup").'
    )


@cache
def _look_up(entry: str) -> str:
    """A failure is remembered too, since a locked keyring asks for its password at every look."""
    import keyring

    try:
        return keyring.get_password(_SERVICE, entry) or ""
    except Exception:
        return ""


def _remove_from_keyring(kept: SavedKey) -> None:
    import keyring.errors

    if kept.entry and _look_up(kept.entry):
        with suppress(keyring.errors.KeyringError):
            keyring.delete_password(_SERVICE, kept.entry)
