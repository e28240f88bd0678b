from hypothesis import example, given
from hypothesis import strategies as st

from debater.core.decoding import Decoded, decoded

TEXT = st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff"))


@given(TEXT, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
@example('{{ "a" | b }}{% if c %}“…”{% endif %} `d`: [[e]] ' * 80, "utf-8")
@example("<meta charset=windows-1252> Müller", "utf-8")
def test_sound_unicode_is_read_as_it_is_whatever_it_says(text, encoding):
    assert decoded(f"A{text}".encode(encoding)) == Decoded(f"A{text}")


def test_windows_1252_is_read_and_called_a_guess():
    read = decoded("Müller’s card — “the fares”".encode("cp1252"))
    assert read.text == "Müller’s card — “the fares”" and "Windows-1252" in read.guess
