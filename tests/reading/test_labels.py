import pytest

from debater.journal import Playbook
from debater.reading.labels import read_label, slot_for

POLICY = Playbook().format("hs-policy")


@pytest.mark.parametrize(
    "line",
    [
        "2AC",
        "2ac:",
        "**2AC**",
        "**2AC:**",
        "=== 2AC ===",
        "[2AC]",
        "2 AC",
        "2-AC",
        "2A.C.",
        "２ＡＣ",
        "THE 2AC",
        "3. 2AC",
        "Speech 3: 2AC",
        "2AC speech",
        "2AC (8:00)",
        "2AC - 8 minutes",
        "00:31:10 2AC",
        "2AC — Jane Doe, Northside",
        "2AC: Jane Doe",
        "2AC Jane Doe",
        "Jane Doe (2AC):",
        "Jane Doe - 2AC",
        "2AC (affirmative)",
        "Second Affirmative Constructive",
        "second affirmative constructive (2AC)",
        "2nd Aff Constructive",
        "Affirmative Constructive 2",
        "Second Affirmative Constructive Speech – Jane Doe [7:58]",
    ],
)
def test_a_speech_is_found_however_it_is_labelled(line):
    label = read_label(line)
    assert (slot_for(label, POLICY).name, label.speech) == ("2AC", "")


@pytest.mark.parametrize(
    "line",
    [
        "2AC: We meet.",
        "**2AC:** We meet.",
        "**2AC** We meet.",
        "2AC (Jane, 31:10): We meet.",
        "2AC - We meet.",
    ],
)
def test_a_speech_may_begin_on_its_labels_line(line):
    label = read_label(line)
    assert (slot_for(label, POLICY).name, label.speech) == ("2AC", "We meet.")


@pytest.mark.parametrize(
    "line",
    [
        "The 1AC said the bridge is cheap.",
        "The 1AC said: the bridge is cheap.",
        "1AC evidence is outdated",
        "1AC Okafor 24",
        "2AC 3: they say no link",
        "AT: 2AC",
        "On the 1NC: they are wrong",
        "Extend the 1AC",
        "Negative effects follow",
        "Cross apply the link turn",
        "Government spending is up: it doubled.",
        "In the 2AC, they dropped it.",
    ],
)
def test_a_mention_of_a_speech_is_not_a_label(line):
    assert read_label(line) is None


@pytest.mark.parametrize(
    "line",
    ["CX", "Cross-Ex", "1AC CX", "Cross-examination of the 1AC", "CX of 1NC by 1A (3:00)", "Grand Crossfire"],
)
def test_a_cross_examination_is_not_the_speech_that_it_names(line):
    assert read_label(line).kind == "cx"
