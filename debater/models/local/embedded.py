"""The embedded model, as an AG2 model configuration."""

import atexit
import contextlib
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, Self

from ag2.config import ModelConfig
from ag2.context import ConversationContext
from ag2.events import BaseEvent, ModelMessage, ModelRequest, ModelResponse, TextInput, Usage
from ag2.response import ResponseProto

from debater.core.errors import PromptTooLong, ProviderError
from debater.models.local.dictation import dictate
from debater.models.local.downloads import model_file
from debater.models.names import Model
from debater.models.schemas import Schema
from debater.models.tasks import Slots, in_background

_ENVIRONMENT = {
    # Spinning threads starve the rest of a small machine.
    "OMP_WAIT_POLICY": "PASSIVE",
    # Large pages read the weights faster where glibc offers them.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}

_turn = Slots(1)
_workers: dict[str, "_Worker"] = {}
_introduced: set[str] = set()


class _Worker:
    def __init__(self, model: Model, path: Path) -> None:
        self._model, self._path = model, path
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the process)
        script = Path(__file__).with_name("worker.py")
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(script), str(path), str(model.profile.context_tokens)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=_ENVIRONMENT | dict(os.environ),
            start_new_session=True,
        )
        self._talking = threading.Lock()

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._process.stdin and self._process.stdout
        with self._talking:
            with contextlib.suppress(OSError):
                self._process.stdin.write(json.dumps(request).encode() + b"\n")
                self._process.stdin.flush()
            line = self._process.stdout.readline()
            if not line.endswith(b"\n"):
                self._log.seek(0)
                last = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise ProviderError(
                    f"The embedded model stopped ({last[-200:] or 'it was killed'}). "
                    f"Check that {self._path} is a whole GGUF chat model, and that there is memory for it."
                )
        reply: dict[str, Any] = json.loads(line)
        if "choices" in reply:
            return reply
        error = reply.get("error", reply)
        if error.get("type") == "exceed_context_size_error":
            raise PromptTooLong(
                f"A prompt of {error['n_prompt_tokens']:,} tokens does not fit the {error['n_ctx']:,} "
                f"that {self._model.name} can read. Use a shorter text, or a hosted model."
            )
        raise ProviderError(f"{self._model.name} failed ({error.get('message')}). Try another model.")

    def stop(self) -> None:
        self._process.kill()
        with self._talking, self._log, contextlib.suppress(OSError), self._process:
            pass


@atexit.register
def unload() -> None:
    """Free the embedded models' memory. The next call loads its model again."""
    while _workers:
        _workers.popitem()[1].stop()


class OwnConfig(ModelConfig):
    """The parts of AG2's protocol that have no answer for a configuration of ours."""

    @property
    def provider(self) -> NoReturn:
        raise NotImplementedError

    def create_files_client(self) -> NoReturn:
        raise NotImplementedError

    def copy(self) -> Self:
        return self


@dataclass(frozen=True)
class EmbeddedConfig(OwnConfig):
    """A local model for one agent. Every agent in the process takes turns on one loaded copy."""

    local: Model
    seed: int
    notify: Callable[[str], object]

    @property
    def model(self) -> str:
        return self.local.name

    def create(self) -> Self:
        return self

    async def __call__(
        self,
        messages: Sequence[BaseEvent],
        context: ConversationContext,
        *,
        response_schema: ResponseProto[Any] | None,
        **_: object,
    ) -> ModelResponse:
        parts = [part for message in messages if isinstance(message, ModelRequest) for part in message.parts]
        texts = {
            "system": "\n".join(context.prompt),
            "user": "\n".join(part.content for part in parts if isinstance(part, TextInput)),
        }
        # A card must not be able to write the markers that end a turn.
        chat = [{"role": role, "content": text.replace("<|", "< |")} for role, text in texts.items() if text]
        schema = (response_schema and response_schema.json_schema) or {}
        async with _turn:
            worker = await self._worker()
            try:
                return await in_background(lambda: _Draft(worker, chat, self.seed).finish(schema))
            except PromptTooLong:
                raise
            except BaseException:
                _workers.pop(self.model).stop()
                raise

    async def _worker(self) -> _Worker:
        if not _introduced:
            _introduced.add(self.model)
            self.notify(
                f"Using the embedded model {Path(self.local.id).name}. A hosted model debates far better: "
                'see "debater doctor".'
            )
        if self.model not in _workers:
            path = await in_background(lambda: model_file(self.local, self.notify))
            _workers[self.model] = _Worker(self.local, path)
        return _workers[self.model]


class _Draft:
    """One reply, written a value at a time."""

    def __init__(self, worker: _Worker, chat: list[dict[str, str]], seed: int) -> None:
        self._worker, self._chat, self._seed = worker, chat, seed
        self._timings: list[dict[str, int]] = []

    def write(self, page: str, grammar: str, most_tokens: int, *, likeliest: bool) -> tuple[str, bool]:
        sampling = {"temperature": 0.0} if likeliest else {"temperature": 0.5, "repeat_penalty": 1.08}
        choice = self._complete(page, grammar=grammar, max_tokens=most_tokens, **sampling)
        return str(choice["message"]["content"]).removeprefix(page), choice["finish_reason"] != "length"

    def next_words(self, page: str) -> dict[str, float]:
        choice = self._complete(page, max_tokens=1, temperature=0.0, logprobs=True, top_logprobs=100)
        chances: defaultdict[str, float] = defaultdict(float)
        for written in (choice.get("logprobs") or {}).get("content", [])[:1]:
            for token in written["top_logprobs"]:
                chances[token["token"].strip()] += math.exp(token["logprob"])
        return chances

    def _complete(self, page: str, **settings: object) -> Any:
        messages = [*self._chat, {"role": "assistant", "content": page}] if page else self._chat
        reply = self._worker.complete(
            {"messages": messages, "seed": self._seed, "chat_template_kwargs": {"enable_thinking": False}}
            | settings
        )
        self._timings.append(reply["timings"])
        return reply["choices"][0]

    def finish(self, schema: Schema) -> ModelResponse:
        text = json.dumps(dictate(schema, self), ensure_ascii=False)
        cached = self._timings[0]["cache_n"] if self._timings else 0
        return ModelResponse(
            message=ModelMessage(text),
            usage=Usage(
                prompt_tokens=cached + sum(each["prompt_n"] for each in self._timings),
                completion_tokens=sum(each["predicted_n"] for each in self._timings),
                cache_read_input_tokens=cached,
            ),
            provider="local",
            finish_reason="stop",
        )
