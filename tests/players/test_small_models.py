"""What code does for a model that can only finish sentences."""

from debater.core.text import quotations, spaced
from debater.players.simple.sentences import is_grounded
from tests.playing import SMALL, Listening, practice


def test_a_reason_must_be_about_the_facts_and_not_about_the_task():
    facts = ["Hourly buses would put villagers into work."]
    assert is_grounded("buses carry villagers to jobs.", facts)
    assert not is_grounded("they are different approaches to a problem.", facts)
    assert not is_grounded("the text says that buses help villagers.", facts)


def test_a_model_that_only_describes_its_task_gives_no_reason_in_a_speech():
    def chatty(seat, schema, reply):
        if schema == "Sentence" and seat.slot == "2AR":
            reply["say"] = "It answers the user's query about these sentences."

    round = practice(Listening(chatty), model=SMALL).run()
    assert "query" not in round.speech("2AR").text
    assert "Vote affirmative" in round.speech("2AR").text
    quoted = quotations(round.speech("2AR").text)
    assert quoted
    assert all(any(spaced(each) in spaced(card.read) for card in round.cards) for each in quoted)
    assert round.flow.moves["1AC.1"].part == "inherency"
    assert all(card.origin.side is speech.side for speech in round.speeches for card in speech.cards)
