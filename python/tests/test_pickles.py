"""A puzzle that douse 0.1.1 pickled keeps the meaning that it had there."""

import base64
import json
import pickle
from pathlib import Path

import pytest

import douse

#: What 0.1.1 made of texts with two meanings: the rules, the names of the cells, and the pickle.
CASES = list(
    map(json.loads, Path(__file__).with_name("pickles-0.1.jsonl").read_text().splitlines())
)


@pytest.mark.parametrize("case", CASES, ids=[case["of"] for case in CASES])
def test_it_opens_with_the_same_meaning(case):
    old = pickle.loads(base64.b64decode(case["pickle"]))
    [expected] = douse.read(json.dumps(case["rules"]))
    board = expected.puzzle.random_boards(1, seed=1, solvable=True)[0]
    for puzzle in [old, pickle.loads(pickle.dumps(old))]:
        assert puzzle.cell_names == case["cells"]
        assert puzzle.matrix().tolist() == expected.puzzle.matrix().tolist()
        assert repr(puzzle.solve(board)) == repr(expected.puzzle.solve(board))


@pytest.mark.parametrize(
    "name", ["Analysis", "Batch", "Check", "Distribution", "Level", "Solutions"]
)
def test_a_result_is_found_under_its_old_module(name):
    assert pickle.loads(f"cdouse._results\n{name}\n.".encode()) is getattr(douse, name)
