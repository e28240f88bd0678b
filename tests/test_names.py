"""What names in the source may mean."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

import debater
from debater.journal import Playbook

SOURCE = Path(debater.__file__).parent
BY_TRAITS = ("api", "checks", "core", "desk", "judging", "lab", "players", "reading", "render", "web")
KINDS = Playbook().position_kinds()
POSITION_WORDS = {
    *KINDS,
    *(step.name for kind in KINDS.values() for step in (*kind.parts, *kind.answers)),
}


def lines_that_test_a_name(source):
    """Where the name of a kind, part or answer is compared, or several are listed or are a table's keys."""

    def names(nodes):
        return sum(isinstance(node, ast.Constant) and node.value in POSITION_WORDS for node in nodes)

    nodes = list(ast.walk(ast.parse(source)))
    # A Literal may list a paradigm's settings, some of which share a name with a kind.
    types = {node.slice for node in nodes if isinstance(node, ast.Subscript)}
    for node in nodes:
        match node:
            case ast.Compare(left=left, comparators=others):
                found = names(each for side in (left, *others) for each in getattr(side, "elts", [side])) > 0
            case ast.MatchValue(value=value):
                found = names([value]) > 0
            case ast.Dict(keys=items) | ast.Set(elts=items) | ast.Tuple(elts=items) | ast.List(elts=items):
                found = names(items) > 1 and node not in types
            case _:
                found = False
        if found:
            yield node.lineno


@pytest.mark.parametrize(
    "source", ['a == "kritik"', 'a not in {"link", ""}', 'b = {"theory": 1, "case": 2}', '"case" in a']
)
def test_a_compared_name_is_found(source):
    assert list(lines_that_test_a_name(source)) == [1]


def test_code_goes_by_a_positions_traits_and_never_its_name():
    found = [
        f"{path.relative_to(SOURCE)}:{line}"
        for package in BY_TRAITS
        for path in (SOURCE / package).rglob("*.py")
        for line in lines_that_test_a_name(path.read_text("utf-8"))
    ]
    assert found == []


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(SOURCE).as_posix())
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
