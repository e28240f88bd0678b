"""The manual is true: its links lead somewhere, its commands exist and its examples run."""

import re
import shlex
from pathlib import Path

import pytest

from debater import read_round
from debater.bench.scripted import scripted_answer
from debater.render import round_document
from docs.write_reference import PAGE, commands, reference
from tests.mock_providers import MockProviders
from tests.playing import practice

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("evidence/**/README.md")])


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def test_the_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python docs/write_reference.py"


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            headings = (
                re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                if anchor and target.is_file()
                else []
            )
            anchors = {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}
            if not target.exists() or anchor not in anchors:
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_every_command_shown_exists_with_its_options():
    known = {
        name: {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)} | {"--help"}
        for name, command in commands()
    }
    shown = [
        shlex.split(line.split("|")[0], comments=True)
        for page in PAGES
        for line in re.findall(
            r"^(?:    )?(debater .*)", page.read_text("utf-8").replace("\\\n", " "), re.MULTILINE
        )
    ]
    assert len(shown) > 30
    for words in shown:
        flags = known.get(" ".join(words[:3])) or known[" ".join(words[:2])]
        assert {word for word in words if word.startswith("--")} <= flags, words


def test_the_recipes_for_a_position_and_a_format_make_a_round(tmp_path):
    names = ("positions/precedent.toml", "formats/sprint.toml")
    for name, text in zip(names, blocks(ROOT / "docs" / "architecture.md", "toml"), strict=True):
        (tmp_path / "workflows" / name).parent.mkdir(parents=True)
        (tmp_path / "workflows" / name).write_text(text)
    round = practice(playbook=tmp_path, format="sprint").run()
    assert {position.kind for position in round.speech("NC").positions} == {"precedent"}
    assert round.ballots[0].winner


def obliging(request):
    """A scripted reply that finds a card in any source."""
    reply = scripted_answer(request.user, request.schema)
    cut = {"read": ["1"], "underline": [], "tag": "A bridge saves lives", "side": "aff"}
    if "highlight" in reply:
        return reply | {"verdict": "supports", "highlight": [1]}
    if "study_sentence" in str(request.schema):
        sound = {"proves": "Its tag.", "rests_on": "", "study_sentence": 0, "weaknesses": []}
        return {"cards": [{"card": number, **sound} for number in range(1, 30)]}
    if "holds" in reply:
        return reply | {"holds": "one work", "cards": [cut]}
    if "verdicts" in reply and "retag" in str(request.schema) and "fault" in str(request.schema):
        return {"verdicts": [{"card": 1, "fault": "", "verdict": "keep", "tag": ""}]}
    return reply


EXAMPLES = [
    (page.name, code) for page in PAGES for code in blocks(page, "python") if code.startswith("from debater")
]


@pytest.mark.slow
@pytest.mark.parametrize(("page", "code"), EXAMPLES, ids=[page for page, _ in EXAMPLES])
def test_a_python_example_runs_and_shows_something(page, code, played, tmp_path, monkeypatch, capsys):
    round = read_round(played)
    if "debater.media" in code:
        pytest.importorskip("piper", reason="needs the media extra")
    monkeypatch.chdir(tmp_path)
    Path("round.txt").write_text("\n\n".join(f"{each.slot}\n{each.text}" for each in round.speeches), "utf-8")
    Path("report.txt").write_text("A bridge saves lives, because ambulances cross the river far sooner. " * 9)
    Path("their-case.docx").write_bytes(round_document(round))
    stand_ins = {
        "Resolved: ...": round.resolution,
        "NAME": "claude-sonnet-5-5",
        "local": "anthropic:claude-sonnet-5-5",
        ".pdf": ".txt",
    }
    for placeholder, value in stand_ins.items():
        code = code.replace(placeholder, value)
    names = {"display": print}
    with MockProviders(obliging) as mock:
        mock.use(monkeypatch)
        exec(code, names)
    assert capsys.readouterr().out or mock.requests
