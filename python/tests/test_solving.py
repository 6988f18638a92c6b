"""The package gives the command's answers, and they hold when NumPy replays them."""

import itertools
import json
import pickle
import shlex
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import douse
from douse._keywords import _OPTION_KEYS, _SETTING_KEYS, Keywords

PUZZLES = [
    {},
    {"preset": "safe"},
    {"preset": "lights-out-2000"},
    {"size": (4, 6), "mod": 3, "wrap": True},
    {"size": 17},
    {"size": 3, "rule": "hex"},
    {"size": 9, "rule": "ring", "reach": 2, "mod": 6},
    {"size": 4, "mod": 5, "turns": "both"},
    {"size": 3, "mod": 200, "turns": "any", "stencil": [[0, 1, 0], [1, 2, 1], [0, 1, 0]]},
    {"size": 3, "rule": "block", "states": "NESW", "target": "uniform"},
    {"size": 3, "states": [12, 3, 6, 9], "target": 6, "shape": "011/111/110"},
    {"size": 2, "states": ["off", 3, 4]},
    {"shape": [[1, 1, 0], [1, 1, 1]], "pressable": np.array([[1, 0, 0], [1, 1, 1]], bool)},
    {"target": [[0, "?", 1], [1, 1, "?"]]},
    {"wiring": "a: A -B; b: 2*B C", "mod": 4},
    {"buttons": [[0, 1], [1, 2], [3]]},
    {"matrix": np.array([[1, -1, 0], [0, 2, 1]]), "mod": 7, "turns": "both"},
    {"graph": nx.petersen_graph()},
]


@pytest.fixture(params=PUZZLES, ids=lambda keywords: "-".join(keywords))
def puzzle(request):
    return douse.Puzzle(**request.param)


def sample(puzzle):
    """Boards of which half at least are solvable."""
    levels = puzzle.levels((1, 3), 3, seed=1)
    return np.stack([*puzzle.random_boards(3, seed=2), *(level.board for level in levels)])


def test_answers_are_the_commands(puzzle, command):
    boards = sample(puzzle)
    text = "\n".join(douse.Level(puzzle, board).to_json() for board in boards)
    batch = puzzle.solve_batch(boards, presses=True)
    lines = command("solve", "--json", text=text).splitlines()
    assert len(lines) == len(batch) == 6
    assert batch.proved.all()
    assert batch.counts.dtype == np.int64
    for board, line, count, presses in zip(boards, lines, batch.counts, batch.presses, strict=True):
        answer = puzzle.solve(board)
        printed = json.loads(line)
        assert answer.to_json() == line
        assert (answer.status, answer.count) == (printed["status"], printed["count"])
        assert count == (-1 if answer.count is None else answer.count)
        if answer.presses is None:
            assert not presses.any()
            continue
        assert np.array_equal(presses, answer.presses)
        assert np.array_equal(answer.presses.ravel(), np.hstack(printed["presses"]))
        assert puzzle.is_solved(puzzle.apply(board, answer.presses))


def test_a_puzzle_and_its_answers_survive_pickling(puzzle):
    copy = pickle.loads(pickle.dumps(puzzle))
    assert copy == puzzle
    assert hash(copy) == hash(puzzle)
    for board in sample(puzzle):
        answer = puzzle.solve(board)
        again = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(copy.solve(board)))))
        assert (str(again), again.to_json()) == (str(answer), answer.to_json())
        assert np.array_equal(again.presses, answer.presses)


@pytest.mark.parametrize(
    "text",
    ["11_/111", '{"wiring": "go: L R; stop: R", "board": "11"}', "2x1:f,c", "101/010/111"],
)
def test_a_puzzle_that_was_read_survives_pickling(text):
    [level] = douse.read(text)
    copy = pickle.loads(pickle.dumps(level))
    assert copy.puzzle == level.puzzle
    assert str(copy.solve()) == str(level.solve()) == str(douse.solve(text))


@pytest.mark.parametrize("mod", [2, 3, 4, 6])
def test_the_matrix_gives_minima_witnesses_and_quiet_patterns(mod):
    puzzle = douse.Puzzle(size=(2, 3), mod=mod)
    matrix = puzzle.matrix()
    every = np.array(list(itertools.product(range(mod), repeat=6)))
    solved = -every @ matrix % mod
    for board in puzzle.random_boards(20, seed=mod):
        solutions = every[(solved == board.ravel()).all(axis=1)]
        found = puzzle.all_solutions(board, limit=1000)
        if len(solutions) == 0:
            weights = found.answer.witness.ravel()
            assert not (matrix @ weights % mod).any()
            assert board.ravel() @ weights % mod
            assert found.presses.shape == (0, 2, 3)
            continue
        least = solutions[solutions.sum(axis=1) == solutions.sum(axis=1).min()]
        assert found.complete
        assert sorted(found.presses.reshape(-1, 6).tolist()) == least.tolist()
    patterns = puzzle.quiet_patterns().reshape(-1, 6)
    mixes = np.array(list(itertools.product(range(mod), repeat=len(patterns))), int)
    quiet = every[~solved.any(axis=1)]
    assert np.array_equal(np.unique(mixes @ patterns % mod, axis=0), quiet)
    assert puzzle.analyze().solutions_per_board == len(quiet)
    assert np.array_equal(douse.Puzzle(matrix=matrix, mod=mod).matrix(), matrix)


def test_the_whole_basis_is_given():
    assert douse.Puzzle(size=39).quiet_patterns().shape == (32, 39, 39)
    assert douse.Puzzle(size=39).quiet_patterns(5).shape == (5, 39, 39)
    assert douse.Puzzle().quiet_patterns().shape == (0, 10, 10)


def test_an_answer_prints_and_draws_itself(command):
    wiring = "<b>: A B; go: B"
    answer = douse.solve("11", wiring=wiring)
    assert f"{answer}\n" == command("solve", "--show", "--board", "11", "--wiring", wiring)
    assert "<b>" in "".join(ElementTree.fromstring(answer._repr_svg_()).itertext())
    assert douse.solve(all_on=300)._repr_svg_() is None


def test_a_stopped_search_gives_bounds():
    puzzle = douse.Puzzle(size=159, time_limit=0.05)
    answer = puzzle.solve(puzzle.all_on())
    assert answer.status == "bound"
    assert 0 < answer.lower_bound < answer.count == answer.presses.sum()
    assert puzzle.solve_batch([puzzle.all_on()]).proved.tolist() == [False]
    assert douse.solve(all_on=5).lower_bound is None


def test_a_ramp_is_the_commands(command):
    puzzle = douse.Puzzle(size=4)
    levels = puzzle.levels((1, 7), 5, seed=2, ramp=True, unique=True, symmetry="mirror")
    flags = "--size 4 --par 1..7 --count 5 --seed 2 --ramp --unique --symmetry mirror --json"
    printed = command("generate", *flags.split())
    assert [level.to_json() for level in levels] == printed.splitlines()
    assert all((level.board == level.board[:, ::-1]).all() for level in levels)
    with pytest.raises(ValueError, match="quarter-turn"):
        puzzle.levels(3, symmetry="spiral")


def test_levels_are_the_commands_and_are_checked(command, tmp_path):
    levels = douse.Puzzle(size=4).levels(range(5, 8), 4, seed=9)
    printed = command(*shlex.split("generate --size 4 --par 5..7 --count 4 --seed 9 --json"))
    assert [level.to_json() for level in levels] == printed.splitlines()
    pack = tmp_path / "pack.txt"
    pack.write_text(f"{printed}\nthe boss 9 1000/0000/0000/0000\nliar 2 11/10\n", "utf-16")
    checks = douse.check(pack)
    assert [check.verdict for check in checks] == ["ok"] * 4 + ["unsolvable", "wrong_par"]
    assert [(check.level.name, check.level.line) for check in checks if not check] == [
        ("the boss", 6),
        ("liar", 7),
    ]
    assert douse.Puzzle(size=4).distribution().counts == [1, 16, 120, 560, 1387, 1440, 540, 32]


def test_a_button_is_an_index_a_place_or_a_name():
    puzzle = douse.Puzzle(size=(2, 3), mod=4, turns="both")
    for button in [4, (1, 1), "r2c2"]:
        assert puzzle.press("000/000", button, -1).tolist() == [[0, 3, 0], [3, 3, 3]]


def test_graphs_in_every_form():
    grid = nx.grid_2d_graph(3, 11)
    expected = douse.Puzzle(size=(3, 11)).matrix()
    numbered = nx.convert_node_labels_to_integers(grid)
    for graph in [grid, grid.edges, list(grid.edges), np.array(numbered.edges), iter(grid.edges)]:
        assert np.array_equal(douse.Puzzle(graph=graph).matrix(), expected)
    assert douse.Puzzle(graph=nx.empty_graph(3)).matrix().tolist() == np.eye(3).tolist()
    assert douse.Puzzle(graph=[("New York", "Boston")]).cell_names == ["Boston", "New_York"]


def test_every_setting_has_a_type():
    assert set(Keywords.__annotations__) == {*_SETTING_KEYS, *_OPTION_KEYS}
