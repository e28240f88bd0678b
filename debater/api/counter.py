"""Answers to an argument, or to each argument in a case."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from debater.arguments.counter import Brief, build_counter
from debater.arguments.counter.cases import arguments_in
from debater.arguments.counter.simple import steps_for
from debater.core.cards import Card
from debater.core.counters import PARTS, Counter, Parts
from debater.core.defaults import DEFAULT_CAP
from debater.core.errors import CapReached, InputError, ProviderError, ReplyError
from debater.core.events import Usage
from debater.core.text import count_words, plain_words, printable
from debater.journal import Playbook
from debater.journal.files import read_text, validated, write_whole
from debater.journal.paths import user_path
from debater.models import (
    Answerer,
    Calls,
    Gate,
    check_ready,
    default_debater,
    parse_model,
    run_sync,
    together,
)
from debater.models.tasks import Slots

if TYPE_CHECKING:
    from debater.library import Library

__all__ = ["BlockWriter", "CaseAnswers", "Counter", "Parts", "read_counter", "save_block"]


class CaseAnswers(NamedTuple):
    """The answers to a case, in its order, and why any of its arguments has none."""

    answers: list[Counter]
    unanswered: dict[str, str]
    usage: Usage


class BlockWriter:
    """Writes answers to arguments. With a `library`, their reasoning rests on its cards.

    With `until_satisfied` or a `judge`, a judge sends each answer back until it is content, at most `limit`
    times. `stance` is a position of yours that the answers must not cut against. `cap` covers them all.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        library: "Library | None" = None,
        words: int = 150,
        stance: str = "",
        until_satisfied: bool = False,
        judge: str | None = None,
        limit: int = 3,
        cap: float | None = DEFAULT_CAP,
        seed: int | None = None,
        playbook: str | Path | None = None,
        notify: Callable[[str], object] = lambda _: None,
        answerer: Answerer | None = None,
    ) -> None:
        if not 20 <= words <= 1000:
            raise InputError(f"An answer cannot have {words} words. Ask for 20 to 1,000.")
        if not 0 <= limit <= 20:
            raise InputError(f"A judge cannot send an answer back {limit} times. Give a limit of 0 to 20.")
        if library is not None and not len(library):
            raise InputError(f'{library.path} has no cards. Add some ("debater evidence add").')
        self._model = parse_model(model or default_debater())
        self._steps = steps_for(self._model)
        self._judge = parse_model(judge) if judge else self._model if until_satisfied else None
        for each in (self._model, self._judge or self._model):
            check_ready(each)
        self._search = None if library is None else library.search
        self._words, self._stance, self._limit, self._notify = words, stance, limit, notify
        self._playbook, self._gate = Playbook(playbook), Gate(cap)
        self._calls = partial(Calls, seed=seed, notify=notify, answerer=answerer, gate=self._gate)

    def counter(self, text: str, parts: Parts | None = None, *, context: str = "") -> Counter:
        """The best answer to `text`, from any `parts` that you supply. `context` is the card read with it."""
        return run_sync(self.acounter(text, parts, context=context))

    async def acounter(self, text: str, parts: Parts | None = None, *, context: str = "") -> Counter:
        """The async twin of `counter`."""
        supplied = {part: printable(getattr(parts, part, "")).strip() for part in PARTS}
        text, most = printable(text).strip(), self._steps.longest
        for name, each in {"text to answer": text, "stance": self._stance, **supplied}.items():
            if count_words(each) > most or len(each) > 20 * most:
                raise InputError(
                    f"The {name} is over the limit of {most:,} words for {self._model.name}. "
                    "Shorten it, or give a case file to have each of its arguments answered."
                )
        if not plain_words(text):
            raise InputError("There is nothing to answer. Give the argument as a sentence or more.")
        async with self._calls() as calls:
            brief = Brief(
                text,
                calls,
                self._model,
                self._playbook,
                words=self._words,
                context=context,
                stance=self._stance,
                search=self._search,
                notify=self._notify,
            )
            given = (parts or Parts()).but(**supplied)
            return (await build_counter(brief, given, self._judge, self._limit)).but(usage=calls.usage)

    def again(self, earlier: Counter, **edits: str) -> Counter:
        """The answer with some parts edited, as in `claim="..."`, and the parts after them written anew."""
        if unknown := edits.keys() - set(PARTS):
            raise InputError(f"An answer has no {min(unknown)}. Edit its {', '.join(PARTS)}.")
        return self.counter(earlier.proposition, earlier.kept(**edits), context=earlier.context)

    def counter_case(self, path: str | Path) -> CaseAnswers:
        """An answer to each tag of a Word file, or each paragraph of a text. One failure loses no others."""
        arguments, before = arguments_in(user_path(path)), self._gate.usage
        failures: dict[str, Exception] = {}
        # A few at a time, so that reaching the cap leaves finished answers and not many half-written ones.
        slots = Slots(self._steps.at_once)

        async def answer(text: str, context: str) -> Counter | None:
            async with slots:
                stopped = [each for each in failures.values() if isinstance(each, ProviderError | CapReached)]
                try:
                    if stopped:
                        raise stopped[0]
                    self._notify(f"Answering: {text}")
                    return await self.acounter(text, context=context)
                except (InputError, ReplyError, ProviderError, CapReached) as error:
                    failures[text] = error
                    return None

        answers = list(filter(None, run_sync(together(*(answer(*each) for each in arguments.items())))))
        if not answers:
            raise next(iter(failures.values()))
        spent = {name: total - getattr(before, name) for name, total in self._gate.usage}
        return CaseAnswers(answers, {text: str(error) for text, error in failures.items()}, Usage(**spent))


def read_counter(path: str | Path) -> Counter:
    """An answer that was saved as JSON, and perhaps edited since."""
    try:
        fields = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}. Correct it and try again.") from None
    if isinstance(fields, dict) and "answers" in fields:
        raise InputError(f"{path} answers a whole case. Copy one of its answers to a file of its own.")
    if isinstance(fields, dict) and isinstance(fields.get("cards"), list):
        fields["cards"] = [
            {name: card[name] for name in Card.model_fields if name in card}
            if isinstance(card, dict)
            else card
            for card in fields["cards"]
        ]
    return validated(Counter, fields, str(path))


def save_block(answers: Counter | Sequence[Counter], path: str | Path) -> Path:
    """Write a Word file with a block for each answer: its analytic, then its cards."""
    from debater.render.counter import block_document

    return write_whole(path, block_document([answers] if isinstance(answers, Counter) else answers))
