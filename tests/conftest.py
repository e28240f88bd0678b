import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"

# For the whole run and its subprocesses: no test opens the system's keyring, or looks for a real server.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["DEBATER_SERVERS"] = "off"


@pytest.fixture(autouse=True)
def fresh_home(tmp_path_factory, monkeypatch):
    """Each test has its own data folder, no keys, no provider addresses and no encoders."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OPENROUTER_", "DEBATER_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEBATER_HOME", str(home))
    monkeypatch.setenv("DEBATER_ENCODERS", "off")
    monkeypatch.setenv("DEBATER_SERVERS", "off")
    return home


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real debate data in ../shared/data, which is not part of the project")
    return SHARED


@pytest.fixture(scope="session")
def _played_once(tmp_path_factory):
    from tests.playing import practice

    folder = tmp_path_factory.mktemp("played")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DEBATER_COMPAT_CONTEXT", raising=False)
        patch.setenv("DEBATER_HOME", str(folder / "home"))
        patch.setenv("DEBATER_ENCODERS", "off")
        practice(out=folder / "round").run()
    return folder / "round"


@pytest.fixture
def played(_played_once, tmp_path):
    """The folder of a finished, scripted practice round, which the test may change."""
    return shutil.copytree(_played_once, tmp_path / "played")


@pytest.fixture
def cli(capsys):
    """Run `debater ARGUMENTS` in this process, and return its `code`, `out` and `err`."""
    from debater.cli.app import main

    def run(*arguments):
        capsys.readouterr()
        code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
