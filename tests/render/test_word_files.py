import io

import docx

from debater.api.example import EXAMPLE
from debater.core.rounds import Round
from debater.journal import Playbook, read_round
from debater.reading.speeches import flow_by_signposts
from debater.render.word import round_document


def test_a_plan_has_a_tag_of_its_own_and_reads_back_as_the_plan(tmp_path):
    round = read_round(EXAMPLE)
    (plan,) = (move for move in round.speeches[0].moves if move.is_plan)
    (tmp_path / "1AC.docx").write_bytes(document := round_document(round, "1AC"))
    (written,) = (each for each in docx.Document(io.BytesIO(document)).paragraphs if plan.text in each.text)
    assert written.style.style_id == "Heading4"
    back = flow_by_signposts(Round(settings=round.settings), tmp_path / "1AC.docx", Playbook())
    assert [plan.text in move.text for move in back.moves if move.is_plan] == [True]
    assert [card.id for card in back.cards] == [card.id for card in round.speeches[0].cards]
