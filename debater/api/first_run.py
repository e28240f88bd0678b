"""Set-up: taking a key, checking it and keeping it, and choosing the default model."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from debater.core.errors import InputError, ProviderError, ReplyError
from debater.core.frozen import Frozen
from debater.models import (
    Calls,
    Gate,
    check_ready,
    default_debater,
    default_judge,
    keys,
    parse_model,
    run_sync,
)
from debater.models.names import catalogue, key_variable, offered, redact
from debater.models.readiness import try_model
from debater.models.servers import FoundServer, find_servers

MAX_KEY_CHARACTERS = 1000


class Account(Frozen):
    """A provider, where its keys are issued, and whether there is one. It never holds the key."""

    provider: str
    title: str
    get_key: str
    advice: str
    variable: str | None
    """The environment variable that holds its key, if one does."""
    saved_in: str | None
    """Where set-up has saved its key, if it has."""

    @property
    def status(self) -> str:
        if self.variable:
            unused = ", and wins over the saved one" if self.saved_in else ""
            return f"The key is in {self.variable}{unused}."
        return f"The key is saved in {self.saved_in}." if self.saved_in else "No key."


class Setup:
    """This user's keys and default model, as `debater setup` shows and changes them.

    Each method that changes something returns a message that says what was done.
    """

    def __init__(self, notify: Callable[[str], object] | None = None, gate: Gate | None = None) -> None:
        self._notify, self._gate = notify, gate

    @property
    def accounts(self) -> list[Account]:
        """Each provider, and whether it has a key."""
        places = {
            provider: "the system's keyring"
            if kept.entry
            else f"{keys.setup_file()}, which only you can read"
            for provider, kept in keys.saved().keys.items()
        }
        return [
            Account(
                provider=provider,
                variable=key_variable(provider),
                saved_in=places.get(provider),
                **{field: entry[field] for field in ("title", "get_key", "advice")},
            )
            for provider, entry in catalogue()["providers"].items()
        ]

    @property
    def debater(self) -> str:
        """The model that debates when none is named."""
        return default_debater()

    @property
    def judge(self) -> str:
        """The model that judges it."""
        return default_judge([self.debater])

    @property
    def defaults(self) -> str:
        """Which model debates and which judges, as a sentence."""
        debater, judge = ("the embedded model" if it == "local" else it for it in (self.debater, self.judge))
        return f"By default, {debater} debates and {f'{judge} ' * (judge != debater)}judges."

    @property
    def is_new(self) -> bool:
        """Whether nothing has been chosen yet, here or in the environment."""
        return not (keys.setup_file().exists() or os.environ.get("DEBATER_MODEL") or offered("debater"))

    @property
    def is_pinned(self) -> bool:
        """Whether a default model has been chosen here, so that the keys do not choose it."""
        return bool(keys.saved().model)

    def account(self, provider: str) -> Account:
        """One provider, by name."""
        accounts = {each.provider: each for each in self.accounts}
        if (name := provider.strip().lower()) not in accounts:
            # It is not repeated, since it may be a key that was typed in the wrong place.
            raise InputError(f"That is not a provider's name. Choose one of {', '.join(accounts)}.")
        return accounts[name]

    def servers(self, addresses: Sequence[str] | None = None) -> list[FoundServer]:
        """Any Ollama or LM Studio that is running on this machine, or at `addresses`, with its models."""
        return find_servers(addresses)

    def add_key(self, provider: str, key: str) -> str:
        """Try a key on the provider's default models, with one tiny call each, and keep it if it works."""
        account = self.account(provider)
        key = _cleaned(key, account)
        with keys.on_trial(account.provider, key):
            try:
                judge = run_sync(self._best_judge(account.provider))
            except (ProviderError, ReplyError) as error:
                raise ProviderError(f"{redact(str(error))} The key was not saved.") from None
        keys.save_key(account.provider, key, judge)
        saved = f"The key works, and is saved in {self.account(provider).saved_in}."
        wins = f" {account.variable} is set, and is used in its place." if account.variable else ""
        pinned = ' To debate with this key, choose the model "auto".' if self.is_pinned else ""
        return f"{saved}{wins} {self.defaults}{pinned}"

    def forget_key(self, provider: str) -> str:
        """Remove a saved key. If the default model needed it, the other keys choose the model again."""
        account = self.account(provider)
        if not account.saved_in:
            unset = f" To stop using the one in {account.variable}, unset that." if account.variable else ""
            raise InputError(f"No key is saved for {account.provider}.{unset}")
        keys.forget_key(account.provider)
        if not account.variable and keys.saved().model.startswith(f"{account.provider}:"):
            keys.save_model("")
        return f"The key is forgotten here. {self.defaults} To revoke it, go to {account.get_key}"

    def use(self, model: str | None) -> str:
        """Make a model the default, after one tiny call to it. With None or "auto", the keys choose."""
        name = ""
        if model is not None and model.strip().lower() != "auto":
            chosen = parse_model(model)
            check_ready(chosen)
            if chosen.provider != "local":
                run_sync(try_model(chosen, self._calls()))
            name = f"local:{chosen.file.resolve()}" if chosen.file else chosen.name
        keys.save_model(name)
        wins = "DEBATER_MODEL is set, and wins over this choice. " if os.environ.get("DEBATER_MODEL") else ""
        return wins + self.defaults

    def to_json(self) -> dict[str, Any]:
        """The defaults and the accounts, with no key."""
        accounts = [each.model_dump() for each in self.accounts]
        return {"debater": self.debater, "judge": self.judge, "accounts": accounts}

    def __repr__(self) -> str:
        return f"Setup(debater={self.debater!r}, judge={self.judge!r})"

    def _calls(self) -> Calls:
        return Calls(notify=self._notify, gate=self._gate)

    async def _best_judge(self, provider: str) -> str:
        """Raises unless the provider's debater answers, which also judges if no better model does."""
        entry = catalogue()["providers"][provider]
        debater = f"{provider}:{entry['debater']}"
        async with self._calls() as calls:
            await try_model(debater, calls)
            for judge in (f"{provider}:{entry[role]}" for role in ("paid_judge", "judge") if role in entry):
                with suppress(ProviderError, ReplyError):
                    if judge != debater:
                        await try_model(judge, calls)
                    return judge
        return debater


def _cleaned(pasted: str, account: Account) -> str:
    """The key alone, from what may be a whole line of a shell script."""
    key = re.sub(r"^(?:export +|set +)?[A-Z_]+_KEY *= *", "", pasted.strip()).strip("\"'")
    if not key:
        raise InputError(f"No key was given. Get one at {account.get_key} and paste it.")
    if len(key) > MAX_KEY_CHARACTERS or not re.fullmatch(r"[!-~]+", key):
        raise InputError(
            "That is not a key: it has a space or an odd character, or is too long. Copy it again."
        )
    for provider, entry in catalogue()["providers"].items():
        if provider != account.provider and key.startswith(entry["begins"]):
            raise InputError(
                f"That looks like a key for {provider}, so it was not sent to {account.provider}. "
                f"Choose {provider}, and paste it again."
            )
    return key
