import json

import pytest

from debater.api.drill import Drill
from debater.bench.scripted import ScriptedDebater
from debater.core.errors import InputError
from tests.squad import TRANSCRIPT


def test_a_transcript_is_flowed_once_and_drilled(tmp_path):
    path, flowed, others = tmp_path / "round.txt", [], ScriptedDebater()
    path.write_text(TRANSCRIPT, encoding="utf-8")

    async def answerer(model, prompt, schema, seat):
        if seat.role != "flower":
            return await others(model, prompt, schema, seat)
        flowed.append(seat.slot)
        move = {"start": 1, "sheet": "Case", "act": "argue", "label": "", "ours": []}
        return json.dumps({"new_sheets": [], "moves": [move | {"theirs": ["1AC.1", "1NC.1"]}]})

    def drill():
        return Drill(path, "2ac", judge="openai:any", answerer=answerer)

    attempt = drill().attempt("Fog grounds them for a third of the year.")
    assert attempt.speech.moves[0].target == "1NC.1"
    assert (drill().attempts, drill().round.flow.moves["1NC.1"].target) == ([attempt], "1AC.1")
    assert flowed == ["1AC", "1NC", "2AC"]
    with pytest.raises(InputError, match="has no 2NC"):
        Drill(path, "1NR", judge="openai:any", answerer=answerer)
