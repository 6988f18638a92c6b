"""The files of `douse export`, against HiGHS and RC2."""

import itertools
import json
import random
import subprocess
import sys

import highspy
import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import douse

NAMES = ["End", "\\x1", "h", "Bounds", "é+3x2", "x" * 300]


def draws(modulus, turns):
    """Levels as JSON: each kind of puzzle, with and without costs, on some random boards."""
    rng = random.Random(f"{modulus} {turns}")

    def grid(values):
        return [[rng.choice(values) for _ in range(4)] for _ in range(3)]

    states = range(modulus)
    matrix = [[rng.choice(states) for _ in range(3)] + [0] for _ in range(6)]
    edges = [[a, b] for a, b in itertools.combinations(NAMES, 2) if rng.random() < 0.5]
    kinds = [
        {},
        {"rule": "rowcol", "target": "uniform"},
        {"wrap": True, "target": grid([*states, "?"]), "costs": grid([0, 1, 5, 900])},
        {"pressable": grid([0, 1, 1]), "stencil": "010/101/010", "costs": grid([1, 2, 3])},
        {"target": grid(["?"])},
        {"matrix": matrix, "costs": [1, 2, 3, 4, 5, 6]},
        {"graph": "\n".join([f"cells: {' '.join(NAMES)}", *map(" -- ".join, edges)])},
    ]
    for kind in kinds:
        size = {} if {"matrix", "graph"} & kind.keys() else {"size": [3, 4]}
        keys = {"mod": modulus, "turns": turns, **size, **kind}
        puzzle = douse.Puzzle(**keys)
        presses = [rng.choice(states) * bool(row.any()) for row in puzzle.matrix()]
        solvable = (presses @ puzzle.matrix() % modulus).reshape(puzzle.shape)
        for board in (solvable, puzzle.random_boards(1, seed=rng.randrange(1000))[0]):
            level = json.dumps({**keys, "board": board.tolist()})
            answer = douse.solve(level)
            yield level, answer.cost if "costs" in keys else answer.count


def exported(kind, level, path):
    command = [sys.executable, "-c", "import _douse; exit(_douse.main())", "export", kind]
    path.write_bytes(subprocess.check_output(command, input=level.encode()))
    assert all(len(line) < 256 for line in path.read_text("ascii").splitlines())
    return str(path)


@pytest.mark.parametrize("turns", ["up", "both", "any"])
@pytest.mark.parametrize("modulus", [2, 3, 4])
def test_highs_agrees(modulus, turns, tmp_path):
    for level, cost in draws(modulus, turns):
        highs = highspy.Highs()
        highs.silent()
        highs.setOptionValue("mip_rel_gap", 0.0)
        assert highs.readModel(exported("lp", level, tmp_path / "a.lp")) == highspy.HighsStatus.kOk
        highs.run()
        status = highs.modelStatusToString(highs.getModelStatus())
        assert status == ("Infeasible" if cost is None else "Optimal"), level
        assert cost is None or round(highs.getObjectiveValue()) == cost, level


@pytest.mark.parametrize("turns", ["up", "both", "any"])
def test_rc2_agrees(turns, tmp_path):
    for level, cost in draws(2, turns):
        with RC2(WCNF(from_file=exported("wcnf", level, tmp_path / "a.wcnf"))) as solver:
            assert (None if solver.compute() is None else solver.cost) == cost, level
