import pytest

from debater import media
from tests.media.said import small_round
from tests.render.sample import saved
from tests.web.conftest import browser  # noqa: F401


@pytest.mark.slow
def test_a_notebook_lights_words_and_fills_the_flow_as_the_speech_plays(server, tmp_path, browser):  # noqa: F811
    tag = "</script><script>window.broken=1</script> Build it."
    player = media.player(saved(small_round(tag), tmp_path / "round"), "1AC", voice=server.voice)
    page = browser.new_page()
    page.set_content(player._repr_html_())
    assert page.inner_text(".player-tag").strip() == tag and not page.evaluate("window.broken")
    page.click(".player-words >> text=Ferries")
    assert page.inner_text(".lit") == "Ferries"
    assert page.get_attribute(".speaking", "data-move") == "1AC.1"
    assert page.get_attribute(".unspoken", "data-move") == "1AC.2"
    page.evaluate("document.querySelector('audio').play()")
    page.wait_for_function("document.querySelector('audio').ended && !document.querySelector('.lit')")
    assert page.locator(".unspoken, .player-words span:not(.said)").count() == 0
