"""Fetches models from Hugging Face, into its cache, which no data folder holds and all of them share."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from debater.core.errors import InputError, ProviderError
from debater.models.names import Model

Notify = Callable[[str], object]

_ONE_FILE = ("model.safetensors",)
_TWO_FILES = ("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors")

# These are small enough to convert here, and the only ones whose conversion we test.
# Each has its publisher's GGUF file in NAME-GGUF, if there is one, and the files to convert otherwise.
_CONVERTIBLE = {
    "huggingfacetb/smollm2-135m-instruct": ("smollm2-135m-instruct-q8_0.gguf", _ONE_FILE),
    "huggingfacetb/smollm2-360m-instruct": ("smollm2-360m-instruct-q8_0.gguf", _ONE_FILE),
    "huggingfacetb/smollm2-1.7b-instruct": ("smollm2-1.7b-instruct-q4_k_m.gguf", _ONE_FILE),
    "huggingfacetb/smollm3-3b": ("", (*_TWO_FILES, "chat_template.jinja")),
    "ibm-granite/granite-3.3-2b-instruct": ("granite-3.3-2b-instruct-Q4_K_M.gguf", _TWO_FILES),
}
_PREFERRED = ("q4_k_m", "q4_0", "q8_0")


def cached(repository: str, file: str) -> Path | None:
    """A file that an earlier run downloaded. Nothing is contacted."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(repository, file)
    return Path(found) if isinstance(found, str) else None


def fetch(repository: str, file: str) -> Path:
    """A repository's file, downloaded with a progress bar unless it is cached."""
    from huggingface_hub import hf_hub_download

    with _hub(repository):
        return cached(repository, file) or Path(hf_hub_download(repository, file))


@contextlib.contextmanager
def _hub(repository: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub import errors

    advice: dict[type, str] = {
        errors.GatedRepoError: "Accept its terms on its page, and set HF_TOKEN.",
        errors.RepositoryNotFoundError: "Check its name. If it is private, set HF_TOKEN.",
        errors.EgressLimitError: "The account's download allowance is spent. Try later, or name a file.",
    }
    try:
        yield
    except (OSError, ValueError, RuntimeError, httpx2.HTTPError) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        fix = advice.get(type(error), "Check its name, the connection and the free disk space.")
        raise ProviderError(f"Cannot download {repository} from Hugging Face ({cause}). {fix}") from None


def downloaded(model: Model) -> Path | None:
    """The GGUF file of a local model, if it is ready on this machine."""
    if model.file:
        return model.file if model.file.is_file() else None
    kept = _kept(model)
    if kept.is_file():
        return kept
    note = kept.with_suffix(".txt")
    return cached(*_split(note.read_text(encoding="utf-8"))) if note.is_file() else None


def model_file(model: Model, notify: Notify) -> Path:
    """The GGUF file of a local model: the user's own, the publisher's, or one converted here."""
    from filelock import FileLock

    if ready := model.file or downloaded(model):
        return ready
    kept = _kept(model)
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(kept.with_suffix(".lock")):
            return downloaded(model) or _download(model, kept, notify)
    except OSError as error:
        raise InputError(
            f"Cannot write the model to {kept.parent}: {error.strerror}. "
            "Free some space, or set HF_HOME to another folder."
        ) from None


def _download(model: Model, kept: Path, notify: Notify) -> Path:
    notify(f"Downloading {model.id}. This happens once.")
    try:
        source = _published(model.id)
        path = fetch(*_split(source))
    except ProviderError:
        if model.id.lower() not in _CONVERTIBLE:
            raise
        return _converted(model.id, kept, notify)
    kept.with_suffix(".txt").write_text(source, encoding="utf-8")
    return path


def _published(name: str) -> str:
    """The best GGUF file that `name` publishes, as OWNER/REPOSITORY/FILE."""
    from huggingface_hub import list_repo_files

    if _split(name)[1]:
        return name
    if published := _CONVERTIBLE.get(name.lower(), ("",))[0]:
        return f"{name}-GGUF/{published}"
    with _hub(name):
        files = [file for file in list_repo_files(name) if file.endswith(".gguf")]
    whole = [file for file in files if "-of-" not in file and "mmproj" not in file]
    if not whole:
        raise ProviderError(f"{name} has no single GGUF file. Name a repository that has, often {name}-GGUF.")
    best = next((file for precision in _PREFERRED for file in whole if precision in file.lower()), whole[0])
    return f"{name}/{best}"


def _converted(repository: str, kept: Path, notify: Notify) -> Path:
    from debater.models.local.convert import SETTINGS, convert

    sources = {name: fetch(repository, name) for name in (*SETTINGS, *_CONVERTIBLE[repository.lower()][1])}
    notify(f"Converting {repository} for this machine. This happens once, and takes a minute or two.")
    partial = kept.with_suffix(".part")
    try:
        convert(sources, partial)
        return partial.replace(kept)
    finally:
        partial.unlink(missing_ok=True)


def _kept(model: Model) -> Path:
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "debater", "v1", model.id.replace("/", "--") + ".gguf")


def _split(name: str) -> tuple[str, str]:
    parts = name.split("/")
    return "/".join(parts[:2]), "/".join(parts[2:])
