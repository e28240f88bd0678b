import httpx2
import huggingface_hub.constants
import huggingface_hub.errors
import pytest

from debater.core.errors import ProviderError
from debater.models import load_encoder, load_entailment, parse_model
from debater.models.local import convert, downloads, encoders


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub that holds the files in the returned dict, and a cache that starts empty."""
    published, cache = {}, {}

    def download(repository, file):
        if file not in published.get(repository, ()):
            raise FileNotFoundError
        return cache.setdefault((repository, file), str(tmp_path / file))

    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "list_repo_files", published.__getitem__)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *place: cache.get(place))
    return published


@pytest.mark.parametrize(
    ("name", "repository", "file"),
    [
        ("local", "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "smollm2-1.7b-instruct-q4_k_m.gguf"),
        ("local:acme/talker-GGUF", "acme/talker-GGUF", "talker-Q4_K_M.gguf"),
        ("local:acme/talker-GGUF/talker-q2.gguf", "acme/talker-GGUF", "talker-q2.gguf"),
    ],
)
def test_a_publishers_file_is_downloaded_once_and_then_works_offline(hub, name, repository, file):
    hub[repository] = ["README.md", "talker-f16.gguf", file]
    notes = []
    assert downloads.model_file(parse_model(name), notes.append).name == file
    hub.clear()
    assert downloads.model_file(parse_model(name), notes.append).name == file
    assert len(notes) == 1


def test_a_model_that_cannot_be_had_is_named(hub):
    hub["acme/talker"] = ["model.safetensors"]
    with pytest.raises(ProviderError, match="acme/talker has no single GGUF"):
        downloads.model_file(parse_model("local:acme/talker"), print)
    with pytest.raises(ProviderError, match="Cannot download HuggingFaceTB"):
        downloads.model_file(parse_model("local"), print)


def test_a_gated_model_says_how_to_get_it(hub, monkeypatch):
    def refuse(*_):
        request = httpx2.Request("GET", "http://127.0.0.1/")
        raise huggingface_hub.errors.GatedRepoError("403", response=httpx2.Response(403, request=request))

    monkeypatch.setattr(huggingface_hub, "list_repo_files", refuse)
    with pytest.raises(ProviderError, match=r"Accept its terms.*HF_TOKEN"):
        downloads.model_file(parse_model("local:acme/talker"), print)


@pytest.mark.parametrize("setting", ["off", ""])
def test_encoders_that_are_off_or_cannot_be_had_are_none(hub, monkeypatch, setting):
    monkeypatch.setenv("DEBATER_ENCODERS", setting)
    monkeypatch.setattr(encoders, "_loaded", {})
    assert load_encoder() is None and load_entailment() is None


def test_a_model_that_publishes_no_gguf_file_is_converted_from_all_its_parts(hub, monkeypatch):
    name, parts = "HuggingFaceTB/SmolLM3-3B", [f"model-0000{part}-of-00002.safetensors" for part in (1, 2)]
    hub[name] = [*convert.SETTINGS, convert.TEMPLATE, *parts]
    monkeypatch.setattr(convert, "convert", lambda sources, target: target.write_text(" ".join(sources)))
    converted = downloads.model_file(parse_model(f"local:{name}"), print)
    assert set(converted.read_text().split()) == set(hub[name])
