"""Following a folder, and telling files of one name apart."""

import random
import shutil
import zipfile
from functools import cache

import pytest

from debater.core.errors import InputError
from debater.library import Library, intake
from debater.library.naming import source_named
from debater.library.word import read_cards
from debater.render.word import cards_document
from tests.library.shelf import filler, texts, write_jsonl

A, B, C, D, E, F = (each.but(tag=f"Claim {at}") for at, each in enumerate(filler(6)))
_document = cache(cards_document)


@pytest.fixture
def squad(tmp_path):
    (folder := tmp_path / "squad").mkdir()
    return folder


def save(path, *cards):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".jsonl":
        return write_jsonl(path, [{"tag": c.tag, "cite": c.cite, "text": c.text} for c in cards])
    path.write_bytes(_document("", cards))
    return path


def held(library):
    return {source.name: [cut.tag for cut in library.filed(source.name)] for source in library.sources()}


def changes(report):
    return sorted((each.change, each.file, each.new, each.recut, each.removed) for each in report.changes)


def test_a_sync_follows_edits_renames_and_deletions_and_keeps_corrections(library, squad, monkeypatch):
    for name, cards in (("Aff.docx", (A, B, C)), ("Old.docx", (D,)), ("Gone.docx", (E,))):
        save(squad / name, *cards)
    library.sync(squad)
    library.edit(D.id, tag="Mine", headings="Moved here")
    save(squad / "Aff.docx", F, B.but(tag="Retagged"), A)
    (squad / "neg").mkdir()
    (squad / "Old.docx").rename(squad / "neg" / "New.docx")
    (squad / "Gone.docx").unlink()
    before = library.path.read_bytes()
    planned = library.sync(squad, dry_run=True)
    assert library.path.read_bytes() == before
    assert changes(planned) == changes(library.sync(squad))
    assert changes(planned) == [
        ("deleted", "Gone.docx", 0, 0, 1),
        ("edited", "Aff.docx", 1, 1, 1),
        ("moved", "neg/New.docx", 0, 0, 0),
    ]
    assert held(library) == {"Aff.docx": ["Claim 5", "Retagged", "Claim 0"], "New.docx": ["Mine"]}
    assert library.show(D.id).card.origin.headings == ("Moved here",)
    monkeypatch.setattr(intake.Intake, "read", None)
    (squad / "Aff.docx").touch()
    again = library.sync(squad)
    assert (again.changes, again.unchanged) == ([], 2)


def test_a_file_or_folder_that_cannot_be_read_keeps_its_cards(library, squad, monkeypatch):
    files = [save(squad / name, cut) for name, cut in (("a.docx", A), ("b.docx", B), ("c/c.docx", C))]
    rows = save(squad / "rows.jsonl", D, E)
    library.sync(squad)
    before = held(library)
    files[0].write_bytes(files[0].read_bytes()[:500])
    files[1].rename(squad / ".b.docx.icloud")
    (squad / "c").rename(squad.parent / "unplugged")
    (squad / "c").symlink_to(squad.parent / "nowhere")
    rows.write_text(rows.read_text()[:-30])
    assert len(library.sync(squad).skipped) == 4 and held(library) == before

    def fails_midway(file, size):
        yield {"tag": "Half", "text": F.text}
        raise OSError

    monkeypatch.setitem(intake.READERS, ".jsonl", fails_midway)
    assert "rows.jsonl" in dict(library.sync(squad).skipped)
    with pytest.raises(InputError, match="drive is connected"):
        library.sync(shutil.move(squad, squad.parent / "elsewhere") and squad)
    assert held(library) == before


@pytest.mark.slow
def test_files_of_one_name_are_separate_sources_in_folders_zips_and_uploads(library, squad, tmp_path):
    save(squad / "Lee" / "1AC.docx", A, B)
    park = save(squad / "Park" / "1AC.docx", A, C)
    with zipfile.ZipFile(squad / "camp.zip", "w") as archive:
        archive.writestr("x/2AC.docx", _document("", (D,)))
        archive.writestr("y\\2AC.docx", _document("", (E,)))
    library.add(squad)
    long_name = f"{'Long: ' * 15}[v2] #1.docx"
    for name, cards in ((long_name, (E,)), (long_name, (F,)), (long_name, (F,))):
        library.add_upload(save(tmp_path / "upload.docx", *cards), name)
    assert library.add(squad).new_cuts == 0
    names = ["Lee/1AC.docx", long_name.replace(".docx", " (2).docx"), long_name, "Park/1AC.docx"]
    assert list(held(library)) == [*names, "x/2AC.docx", "y/2AC.docx"]
    with pytest.raises(InputError, match=r'could be "Lee/1AC.docx", "Park/1AC.docx"'):
        library.remove("1AC.docx")
    assert library.remove(str(park)) == 2 and texts(library.filed("1ac.docx")) == [A.text, B.text]


@pytest.mark.slow
def test_adding_an_edited_file_takes_its_new_cuts_and_loses_no_card(library, squad):
    library.add(save(squad / "Aff.docx", A, B, C))
    report = library.add(save(squad / "Aff.docx", B.but(tag="Retagged"), A))
    assert held(library) == {"Aff.docx": ["Retagged", "Claim 0", "Claim 2"]}
    assert "new cut of 1 card" in str(report) and "kept 1 card" in str(report)
    assert changes(library.sync(squad)) == [("edited", "Aff.docx", 0, 0, 1)]


@pytest.mark.slow
def test_a_folder_that_a_release_added_is_matched_and_files_from_elsewhere_stay(library, squad):
    for name, cards in (("1AC.docx", (A, B)), ("1AC.docx", (C,)), ("1AC.docx", (D,)), ("Old.docx", (E,))):
        library.add_cards(read_cards(_document("", cards), name), name)
    save(squad / "Lee" / "1AC.docx", A, F)
    save(squad / "Park" / "1AC.docx", C)
    save(squad / "Renamed.docx", E)
    report = library.sync(squad)
    assert {each.change for each in report.changes} == {"matched"} and report.unmatched == ["1AC.docx"]
    assert held(library) == {
        "1AC.docx": ["Claim 3"],
        "Lee/1AC.docx": ["Claim 0", "Claim 5"],
        "Park/1AC.docx": ["Claim 2"],
        "Renamed.docx": ["Claim 4"],
    }


@pytest.mark.slow
def test_a_moved_folder_is_recognised_but_another_teams_missing_file_is_left_alone(library, squad, tmp_path):
    save(squad / "1AC.jsonl", A, B, C)
    library.sync(squad)
    moved = squad.rename(tmp_path / "moved")
    assert [each.change for each in library.sync(moved).changes] == ["moved"]
    shutil.rmtree(moved)
    library.sync(save(tmp_path / "rival" / "1AC.jsonl", A, B).parent)
    assert [tuple(each) for each in library.sources()] == [("1AC.jsonl", 3), ("rival/1AC.jsonl", 2)]


@pytest.mark.slow
def test_another_librarys_file_of_the_same_name_is_not_lost_to_a_sync(library, squad, tmp_path):
    (theirs := Library(tmp_path / "theirs.duckdb")).add_cards([B], "1AC.jsonl")
    library.sync(save(squad / "1AC.jsonl", A).parent)
    library.add(theirs.path)
    library.sync(save(squad / "1AC.jsonl", C).parent)
    assert held(library) == {"1AC.jsonl": ["Claim 2"], "theirs.duckdb/1AC.jsonl": ["Claim 1"]}


def test_a_name_with_slashes_is_never_taken_for_its_last_part():
    names = ["report", "https://example.org/a/report", "Aff/Neg 50/50", "1AC.docx"]
    assert [source_named(name, names, {}) for name in names] == names
    assert source_named("https://example.org/b/report", names, {}) is None
    assert source_named("downloads/1ac.docx", names, {}) == "1AC.docx"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_after_any_changes_a_sync_leaves_just_what_the_folder_holds(library, squad, seed):
    draw, files = random.Random(seed), {}
    places = [squad / folder / name for folder in ("", "a", "b") for name in ("1AC.jsonl", "2AC.jsonl")]
    for _ in range(10):
        for _ in range(3):
            path, other = draw.sample(places, 2)
            if path in files and draw.random() < 0.6:
                cards = files.pop(path)
                path.unlink()
                if draw.random() < 0.6:
                    files[other] = cards
                    save(other, *cards)
            else:
                files[path] = [
                    c.but(tag=f"{c.tag} {draw.choice([7, 8])}") for c in draw.sample([A, B, C, D, E], 3)
                ]
                save(path, *files[path])
        if files and draw.random() < 0.4:
            library.add(squad)
        library.sync(squad)
        assert sorted(held(library).values()) == sorted([c.tag for c in cards] for cards in files.values())
        bodies = {c.text for cards in files.values() for c in cards}
        assert set(texts(library.search("claim", 20, embeddings=False))) == bodies
