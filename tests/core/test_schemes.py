import pytest

from debater.core.errors import InputError
from debater.journal import Playbook


def own_scheme(folder, text):
    (folder / "workflows" / "schemes").mkdir(parents=True)
    (folder / "workflows" / "schemes" / "analogy.toml").write_text(text, encoding="utf-8")
    return Playbook(folder)


def test_each_shipped_scheme_asks_questions():
    schemes = Playbook().schemes()
    assert set(schemes) >= {
        "statistical-syllogism",
        "normative-syllogism",
        "witness-testimony",
        "expert-testimony",
        "temporal-persistence",
        "consequences",
    }
    assert all(question.endswith("?") for scheme in schemes.values() for question in scheme.questions)


def test_a_new_scheme_is_one_file(tmp_path):
    playbook = own_scheme(tmp_path, 'title = "Analogy"\nform = "Alike."\nquestions = ["Are they alike?"]')
    assert playbook.schemes()["analogy"].questions == ("Are they alike?",)


def test_a_scheme_without_questions_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"analogy\.toml: questions"):
        own_scheme(tmp_path, 'title = "Analogy"\nform = "Alike."\nquestions = []').schemes()
