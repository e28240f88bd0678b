"""A team's files are read as debaters read them."""

import pytest

from debater import InputError, Library
from debater.journal import Playbook
from debater.reading.files import read_files
from tests.team_files import AFF, NEG, filed_card, word_file


@pytest.fixture
def read(tmp_path):
    return lambda outline, side, name="team.docx", **options: read_files(
        word_file(tmp_path / name, outline), side, **options
    )


def purposes(files):
    return [(block.use, block.speech, block.position, block.argument) for block in files.blocks]


def test_a_scouted_file_is_shells_frontlines_extensions_and_answers(read):
    files = read(NEG, "neg")
    assert purposes(files) == [
        ("shell", "1NC", "Herons DA", ""),
        ("shell", "1NC", "Budget DA", ""),
        ("extension", "2NC", "Budget DA", ""),
        ("answer", "2NC", "Budget DA", "No link"),
        ("answer", "2NC", "Budget DA", "Zeppelin thumper"),
        ("shell", "1NC", "Wind CP", ""),
        ("frontline", "1NC", "Blackouts", ""),
        ("extension", "2NC", "Blackouts", ""),
        ("frontline", "1NC", "Tourism advantage", ""),
    ]
    text, card = files.blocks[5].moves
    assert (text.part, text.text) == ("text", "Counterplan text: Veldany should build offshore wind farms.")
    assert card.cards[0].read == filed_card("Wind is as firm as tides").read
    assert all(block.title in str(files) for block in files.blocks)


def test_notes_are_kept_and_never_spoken(read):
    files = read(NEG, "neg")
    assert [note.heading for note in files.notes] == ["Scouting report", "Cross-examination"]
    assert files.blocks[1].notes == "0:40. Our best position."
    assert not any("best position" in move.spoken for block in files.blocks for move in block.moves)


def test_a_case_is_a_shell_for_each_sheet(read):
    case, *advantages = read(AFF, "aff").blocks[:3]
    assert case.kind == "case" and case.moves[0].is_plan
    assert [(each.position, each.kind) for each in advantages] == [
        ("Blackouts", "advantage"),
        ("Floods", "advantage"),
    ]
    assert [move.part for move in advantages[0].moves] == ["uniqueness", "link", "impact"]


@pytest.mark.parametrize(
    ("side", "format", "headings", "purpose"),
    [
        ("aff", "hs-policy", "### A2 Budget DA", ("frontline", "", "Budget DA", "")),
        ("aff", "hs-policy", "### Budget DA---2AC", ("frontline", "2AC", "Budget DA", "")),
        ("aff", "hs-policy", "# 2AC\n## Disadvantages\n### at: Budget", ("frontline", "2AC", "Budget", "")),
        ("aff", "hs-policy", "### Budget DA Answers", ("frontline", "", "Budget DA", "")),
        (
            "aff",
            "hs-policy",
            "### 2AC — Floods — AT: Wind CP solves",
            ("answer", "2AC", "Floods", "Wind CP solves"),
        ),
        (
            "neg",
            "hs-policy",
            "## Wind DA\n### 2NC — Wind DA — AT: Wind is failing",
            ("answer", "2NC", "Wind DA", "Wind is failing"),
        ),
        ("aff", "hs-policy", "## Case\n### 2AC — Case — AT: Delay", ("answer", "2AC", "Case", "Delay")),
        ("neg", "hs-policy", "### Budget DA", ("shell", "1NC", "Budget DA", "")),
        ("neg", "hs-policy", "### Budget DA 1NC Shell", ("shell", "1NC", "Budget DA", "")),
        ("neg", "hs-policy", "### Budget DA Extensions", ("extension", "", "Budget DA", "")),
        (
            "neg",
            "hs-policy",
            "# 1NR\n## Budget DA\n### AT 2AC 3 – Bonds",
            ("answer", "1NR", "Budget DA", "Bonds"),
        ),
        ("neg", "hs-policy", "## Floods ADV\n### 1NC---Silt DA", ("frontline", "1NC", "Floods ADV", "")),
        ("neg", "hs-policy", "## Case\n### 1NC — AT: Case", ("frontline", "1NC", "Case", "")),
        ("neg", "hs-policy", "### 2NC — AT: Case — AT: Delay", ("answer", "2NC", "Case", "Delay")),
        ("neg", "lincoln-douglas", "### NC — Silt DA", ("shell", "NC", "Silt DA", "")),
        ("neg", "lincoln-douglas", "### NR — Silt DA", ("extension", "NR", "Silt DA", "")),
        ("neg", "public-forum", "### ConCase — Silt", ("shell", "ConCase", "Silt", "")),
        ("neg", "public-forum", "### ConRebuttal — AT: Floods", ("frontline", "ConRebuttal", "Floods", "")),
        ("neg", "public-forum", "### 1NC — AT: Floods", ("frontline", "ConRebuttal", "Floods", "")),
        ("aff", "public-forum", "### Pro Summary — Floods", ("extension", "ProSummary", "Floods", "")),
    ],
)
def test_headings_say_what_a_block_is_for(read, side, format, headings, purpose):
    assert purposes(read(f"{headings}\nC Silt settles", side, format=format)) == [purpose]


def test_a_file_with_no_headings_goes_by_its_name(read):
    assert purposes(read("C One\nC Two", "neg", "Budget DA.docx")) == [("shell", "1NC", "Budget DA", "")]
    assert purposes(read("C One", "aff", "AT Budget DA.docx")) == [("frontline", "", "Budget DA", "")]
    assert len(read("C One\nC Two", "neg", "cards.docx").loose) == 2


def test_the_other_sides_blocks_are_skipped_and_counted(read):
    files = read("### 1NC — Budget DA\nC Ours\n### 2AC — AT: Budget DA\nC Theirs", "neg")
    assert [card.tag for card in files.cards] == ["Ours"]
    assert "1 block" in files.remarks[0]
    with pytest.raises(InputError, match="written for the aff"):
        read("### 2AC — AT: Budget DA\nC Theirs", "neg")


def test_a_folder_skips_what_it_cannot_read_and_reads_a_copy_once(tmp_path):
    for name in ("neg/a.docx", "neg/old/copy.docx"):
        word_file(tmp_path / name, "### 1NC — Budget DA\nC One")
    for name in ("~$a.docx", "empty.docx", "README.md"):
        (tmp_path / "neg" / name).write_bytes(b"")
    files = read_files(tmp_path / "neg", "neg")
    assert len(files.blocks) == 1
    assert [remark.split(":")[0] for remark in files.remarks] == ["Skipped empty.docx"]


def test_a_name_that_is_no_file_or_source_is_refused():
    with pytest.raises(InputError, match=r"no file or folder called \"nowhere.docx\""):
        read_files("nowhere.docx", "aff")


def test_a_library_source_is_read_by_its_headings():
    library = Library.practice()
    source = next(each.name for each in library.sources() if each.name.endswith("aff-budget-da"))
    files = read_files(source, "aff", library=library)
    assert {(block.use, block.position) for block in files.blocks} == {("frontline", "Budget DA")}
    assert [card.id for card in files.cards] == [card.id for card in library.filed(source)]


@pytest.mark.slow
def test_real_files_hold_a_first_speech(shared):
    book = Playbook()
    paths = [
        *sorted((shared / "word/policy").glob("1*.docx")),
        *sorted((shared / "word/nuclear").glob("*.docx"))[::12],
    ]
    for path in paths:
        side = "aff" if path.name.startswith(("pro", "1ac")) else "neg"
        format = "hs-policy" if path.parent.name == "policy" else "public-forum"
        assert any(
            block.use == "shell" for block in read_files(path, side, format=format, playbook=book).blocks
        ), path


def test_a_folder_from_a_mac_is_read_without_its_litter(tmp_path):
    (tmp_path / "__MACOSX").mkdir()
    word_file(tmp_path / "neg.docx", NEG)
    (tmp_path / "__MACOSX" / "neg.docx").write_bytes(b"\0\5\26\7")
    files = read_files(tmp_path, "neg")
    assert files.sources == ("neg.docx",) and not any("MACOSX" in remark for remark in files.remarks)


def test_a_blank_heading_above_a_librarys_card_is_no_heading(tmp_path):
    library, cards = Library(tmp_path / "cards.duckdb"), []
    for tag, headings in (("Tides fail", ("AT: Tides",)), ("Tides cost", ("", "AT: Tides"))):
        card = filed_card(tag)
        cards.append(card.but(origin=card.origin.but(headings=headings)))
    library.add_cards(cards, "squad")
    assert [len(block.cards) for block in read_files("squad", "neg", library=library).blocks] == [2]
