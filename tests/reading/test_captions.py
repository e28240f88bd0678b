import textwrap

from debater.reading.transcripts import read_transcript

AFF = "we affirm the resolution because the ferry is very very slow and patients wait an hour to cross"
NEG = "my opponent is wrong because the plan costs ten million and that money comes from the schools"


def clock(seconds, mark="."):
    return f"00:{seconds // 60:02d}:{seconds % 60:02d}{mark}000"


def srt(*speeches):
    cues, at = [], 0
    for speech in speeches:
        for row in textwrap.wrap(speech, 40):
            cues.append(f"{len(cues) + 1}\n{clock(at, ',')} --> {clock(at + 2, ',')}\n{row}\n")
            at += 2
        at += 40
    return "\n".join(cues)


def texts(transcript):
    return [" ".join(speech.text.split()) for speech in transcript.round.speeches]


def test_labels_inside_captions_are_found():
    assert texts(read_transcript(srt(f"1AC: {AFF}", f"1NC: {NEG}"))) == [AFF, NEG]


def test_long_pauses_split_captions_with_no_labels():
    read = read_transcript(srt(f"{AFF} {AFF}", f"{NEG} {NEG}"))
    assert texts(read) == [f"{AFF} {AFF}", f"{NEG} {NEG}"]
    assert "guess" in read.notes[0]


def test_rolling_captions_are_said_once():
    cues, above = ["WEBVTT\nKind: captions\nLanguage: en\n"], " "
    for at, row in enumerate([*textwrap.wrap(f"PRO: {AFF}", 30), *textwrap.wrap(f"CON: {NEG}", 30)]):
        first, *rest = row.split()
        timed = first + "".join(f"<{clock(2 * at)}><c> {word}</c>" for word in rest)
        cues.append(f"{clock(2 * at)} --> {clock(2 * at + 1)} align:start position:0%\n{above}\n{timed}\n")
        cues.append(f"{clock(2 * at + 1)} --> {clock(2 * at + 2)} align:start position:0%\n{row}\n \n")
        above = row
    assert texts(read_transcript("\n".join(cues))) == [AFF, NEG]


WAITS = (
    "Patients in Mill Ford wait forty minutes for the ferry and some of them die before they reach the ward"
)
COSTS = (
    "Every bridge built in the county has run over its budget by half and each time the council closed "
    "a school to pay for it while teachers left for other towns and class sizes doubled within three years"
)
SKIPPED = "Otters nest under the eastern bank and any piling there would drive them from the valley for good"


def test_captions_are_matched_to_the_documents_and_only_what_was_read_counts(tmp_path):
    (tmp_path / "1AC.txt").write_text(
        f"The ferry kills.\n\nOkafor 24 (Town Journal)\n\n{WAITS}.", encoding="utf-8"
    )
    (tmp_path / "1NC.txt").write_text(
        f"# Budget DA\nSchools close.\n\nBrandt 23 (County Review)\n\n{COSTS}.\n\n"
        f"Otters die.\n\nLiu 22 (Field Notes)\n\n{SKIPPED}.",
        encoding="utf-8",
    )
    misheard = WAITS.lower().replace("ward", "word").replace("mill", "mil")
    aff = f"hello all the ferry kills oak a four 24 {misheard}"
    neg = f"schools close brant 23 {COSTS.lower().partition(' while')[0]} and also helicopters exist"
    (tmp_path / "round.srt").write_text(srt(aff, neg), encoding="utf-8")
    read = read_transcript(tmp_path)
    assert [speech.slot for speech in read.round.speeches] == ["1AC", "1NC"]
    assert texts(read) == [aff, neg]
    whole, marked = read.round.cards
    assert (whole.tag, whole.cite, whole.read) == (
        "The ferry kills.",
        "Okafor 24 (Town Journal)",
        f"{WAITS}.",
    )
    assert (marked.text, marked.read) == (f"{COSTS}.", COSTS.partition(" while")[0])
    assert "Budget DA" in read.round.flow.positions
    assert any("Liu 22" in note and "not read" in note for note in read.notes)
    assert any("Brandt 23" in note and "to pay for it" in note for note in read.notes)
