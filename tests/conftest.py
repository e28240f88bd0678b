import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def fresh_home(tmp_path_factory, monkeypatch):
    """Each test has its own data folder, no keys, no provider addresses and no encoders."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "DEBATER_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEBATER_HOME", str(home))
    monkeypatch.setenv("DEBATER_ENCODERS", "off")
    return home


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real debate data in ../shared/data, which is not part of the project")
    return SHARED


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
