"""Dials with end stops: every public name honours them, or refuses them by name."""

import dataclasses
import itertools
import json
import pickle
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import douse

RULES: dict[str, Any] = {"preset": "plates", "matrix": [[1, 1], [0, 1]]}
LOCK: douse.Puzzle = douse.Puzzle(**RULES)
#: If its dials wrapped round, this board would take 4 moves and not 9.
BOARD: list[int] = [1, 7]
MOVES: list[tuple[int, int]] = [(1, -6), (0, 3)]
LEVEL: douse.Level = douse.Level(LOCK, np.array(BOARD), "a", 9, np.array([3, -6]), moves=MOVES)
GRID: douse.Puzzle = douse.Puzzle(size=2, mod=3, stops=True, turns="both")


def answer() -> douse.Answer:
    return LOCK.solve(BOARD)


def copied(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


#: A use of each name that honours stops, and what it gives.
HONOURED: dict[str, tuple[Callable[[], Any], Any]] = {
    "solve": (lambda: douse.solve("17", **RULES).moves, MOVES),
    "solve_batch": (lambda: douse.solve_batch([BOARD, [4, 4]], **RULES).counts, [9, 0]),
    "read": (lambda: douse.read(LEVEL.to_json())[0].moves, MOVES),
    "check": (lambda: douse.check(LEVEL.to_json())[0].verdict, "ok"),
    "Puzzle.shape": (lambda: LOCK.shape, (2,)),
    "Puzzle.mod": (lambda: LOCK.mod, 7),
    "Puzzle.stops": (lambda: (LOCK.stops, douse.Puzzle(stops=False).stops), (True, False)),
    "Puzzle.cells": (lambda: LOCK.cells, 2),
    "Puzzle.buttons": (lambda: LOCK.buttons, 2),
    "Puzzle.cell_names": (lambda: LOCK.cell_names, ["#0", "#1"]),
    "Puzzle.button_names": (lambda: LOCK.button_names, ["#0", "#1"]),
    "Puzzle.nodes": (lambda: LOCK.nodes, None),
    "Puzzle.board": (lambda: LOCK.board("17"), BOARD),
    "Puzzle.all_on": (GRID.all_on, [[1, 1], [1, 1]]),
    "Puzzle.lit": (lambda: GRID.lit("r1c2"), [[0, 1], [0, 0]]),
    "Puzzle.solve": (lambda: LOCK.solve(BOARD, engine="naive").moves, MOVES),
    "Puzzle.solve_batch": (lambda: LOCK.solve_batch(["17"]).counts, [9]),
    "Puzzle.press": (lambda: LOCK.press([BOARD, [2, 7]], 1, -6), [[1, 1], [2, 1]]),
    "Puzzle.is_solved": (lambda: LOCK.is_solved([BOARD, [4, 4]]), [False, True]),
    "Puzzle.matrix": (LOCK.matrix, RULES["matrix"]),
    "Puzzle.levels": (lambda: [level.solve().count for level in LOCK.levels(9, 2)], [9, 9]),
    "Puzzle.random_boards": (lambda: set(LOCK.random_boards(99, seed=1).flat), {*range(1, 8)}),
    "Answer.status": (lambda: answer().status, "minimum"),
    "Answer.count": (lambda: answer().count, 9),
    "Answer.cost": (lambda: douse.solve(BOARD, costs=[2, 5], **RULES).cost, 36),
    "Answer.lower_bound": (lambda: answer().lower_bound, None),
    "Answer.left": (lambda: answer().left, None),
    "Answer.left_lower_bound": (lambda: answer().left_lower_bound, None),
    "Answer.target": (lambda: douse.solve(BOARD, target="uniform", **RULES).target, 0),
    "Answer.presses": (lambda: GRID.solve("22/20").presses, [[-2, 0], [0, 0]]),
    "Answer.presses_by_node": (lambda: answer().presses_by_node, None),
    "Answer.moves": (lambda: answer().moves, MOVES),
    "Answer.fewest_runs": (lambda: answer().fewest_runs, True),
    "Answer.reason": (lambda: douse.solve(BOARD, turns="up", **RULES).reason is None, False),
    "Answer.witness": (lambda: douse.solve(BOARD, turns="up", **RULES).witness, None),
    "Answer.to_json": (lambda: json.loads(answer().to_json())["moves"], [[1, -6], [0, 3]]),
    "Level.solve": (lambda: LEVEL.solve().moves, MOVES),
    "Level.check": (lambda: LEVEL.check().count, 9),
    "Level.to_json": (lambda: json.loads(LEVEL.to_json())["presses"], [3, -6]),
}

#: The uses that must be refused. A keyword or a variant follows the name.
REFUSED: dict[str, Callable[[], Any]] = {
    "solve closest": lambda: douse.solve(BOARD, closest=True, **RULES),
    "solve_batch presses": lambda: douse.solve_batch([BOARD], presses=True, **RULES),
    "Puzzle.solve closest": lambda: LOCK.solve(BOARD, closest=True),
    "Puzzle.solve checkpoint": lambda: LOCK.solve(BOARD, checkpoint="saved"),
    "Puzzle.solve executor": lambda: LOCK.solve(BOARD, checkpoint="saved", executor=Executor()),
    "Puzzle.solve sweep": lambda: GRID.solve("22/20", engine="sweep"),
    "Puzzle.solve_batch closest": lambda: LOCK.solve_batch([BOARD], closest=True),
    "Puzzle.all_solutions": lambda: LOCK.all_solutions(BOARD),
    "Puzzle.every_solution": lambda: LOCK.every_solution(BOARD),
    "Puzzle.apply": lambda: LOCK.apply(BOARD, [3, -60]),
    "Puzzle.press backwards": lambda: douse.Puzzle(turns="up", **RULES).press(BOARD, 1, -1),
    "Puzzle.canonical": lambda: GRID.canonical("22/20"),
    "Puzzle.canonical wiring": lambda: LOCK.canonical(BOARD),
    "Puzzle.analyze": LOCK.analyze,
    "Puzzle.quiet_patterns": LOCK.quiet_patterns,
    "Puzzle.distribution": LOCK.distribution,
    "Puzzle.distribution closest": lambda: LOCK.distribution(closest=True),
    "Puzzle.levels symmetry": lambda: GRID.levels(1, symmetry="mirror"),
    "Puzzle.random_boards solvable": lambda: LOCK.random_boards(1, solvable=True),
    "Puzzle.random_boards par": lambda: LOCK.random_boards(1, par=2),
    "Level.check presses alone": dataclasses.replace(LEVEL, moves=None).check,
    "Level.check wrapping": douse.Level(douse.Puzzle(size=1), np.ones((1, 1)), moves=[]).check,
}


def test_every_public_name_is_walked() -> None:
    names = set()
    for name in douse.__all__:
        value = getattr(douse, name)
        if isinstance(value, type):
            members = vars(value).keys() - getattr(value, "__dataclass_fields__", {}).keys()
            names |= {f"{name}.{member}" for member in members if not member.startswith("_")}
        elif callable(value):
            names.add(name)
    assert names == {use.split()[0] for use in [*HONOURED, *REFUSED]}


@pytest.mark.parametrize("name", HONOURED)
def test_it_honours_stops(name: str) -> None:
    use, expected = HONOURED[name]
    found = use()
    assert (found.tolist() if isinstance(found, np.ndarray) else found) == expected


@pytest.mark.parametrize("name", REFUSED)
def test_it_refuses_stops(name: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="`stops`"):
        REFUSED[name]()
    assert not list(tmp_path.iterdir())


def distances(matrix: Any, mod: int, turns: str) -> dict[tuple[int, ...], int]:
    """The fewest moves from each solvable board to all ones, by a search backwards from there."""
    amounts = {"up": [1], "both": [1, -1], "any": range(-mod, mod)}[turns]
    queue = [(1,) * matrix.shape[1]]
    found = {queue[0]: 0}
    for board in queue:
        for steps, amount in itertools.product(matrix, amounts):
            before = tuple((board - amount * steps).tolist())
            if before not in found and all(0 <= state < mod for state in before):
                found[before] = found[board] + 1
                queue.append(before)
    return found


@pytest.mark.parametrize("turns", ["up", "both", "any"])
@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_a_plain_search(seed: int, turns: Any) -> None:
    matrix = np.random.default_rng(seed).choice([-2, -1, -1, 0, 0, 1, 1, 1, 5], (4, 3))
    rules: dict[str, Any] = {"matrix": matrix, "mod": 4, "turns": turns, "target": 1, "stops": True}
    puzzle, least = douse.Puzzle(**rules), distances(matrix, 4, turns)
    boards = list(itertools.product(range(4), repeat=3))
    counts = [least.get(board, -1) for board in boards]
    assert puzzle.solve_batch(boards).counts.tolist() == counts
    priced = douse.solve_batch(boards, costs=[3] * 4, **rules)
    assert priced.counts.tolist() == counts and priced.proved.all()
    assert priced.costs.tolist() == [max(3 * count, -1) for count in counts]
    for start in boards:
        found, board = puzzle.solve(start), np.array(start)
        assert found.count == least.get(start)
        assert (found.moves is None) == (found.reason is not None) == (start not in least)
        if found.moves is not None:
            for button, amount in found.moves:
                after = puzzle.press(board, button, amount)
                assert (after == board + amount * matrix[button]).all()
                board = after
            assert (board == 1).all() and (start + found.presses @ matrix == 1).all()


@pytest.mark.parametrize("kind", [list, str, "i1", "u1", ">i2", "i8", "u8", "f2", "f4", object])
@pytest.mark.parametrize("keyword", ["matrix", "equations"])
def test_steps_keep_their_sign_and_size(keyword: str, kind: Any) -> None:
    steps = {"i1": [8, -128], "u1": [8, 255], "u8": [7, 70_000]}.get(kind, [-8, 257])
    given: Any = [steps, [0, 1]]
    expected = given if keyword == "matrix" else np.transpose(given).tolist()
    given = kind(given) if kind in (list, str) else np.array(given, kind)
    puzzle = douse.Puzzle(preset="plates", **{keyword: given})
    [level] = douse.read(douse.Level(puzzle, np.array(BOARD)).to_json())
    for each in [puzzle, copied(puzzle), level.puzzle, copied(level.puzzle)]:
        assert each == puzzle and each.matrix().tolist() == expected and "stops" in repr(each)
        assert each.solve([3, 4]).reason is not None


def test_a_step_that_does_not_fit_is_not_narrowed() -> None:
    with pytest.raises(ValueError, match="a step is within"):
        douse.Puzzle(matrix=np.array([[2**31]], np.float32), stops=True)


def test_net_presses_pass_a_byte() -> None:
    puzzle = douse.Puzzle(matrix=[[1, 0], [-1, 1]], mod=200, turns="both", stops=True)
    found = puzzle.solve([199, 199])
    assert found.presses.tolist() == [-398, -199]
    level = douse.Level(puzzle, np.array([199, 199]), None, 597, found.presses, moves=found.moves)
    [checked] = douse.check(level.to_json())
    assert checked and checked.level.presses.tolist() == [-398, -199]


@pytest.mark.parametrize("times", [1, -2, 3, -3, 256, -(2**31) + 1])
@pytest.mark.parametrize("form", [list, np.array, lambda board: np.array([board] * 3, "u1")])
def test_a_press_past_a_stop_is_refused(form: Callable[[Any], Any], times: int) -> None:
    board = form([[2, 1], [1, 0]])
    with pytest.raises(ValueError, match="past its stop"):
        GRID.press(board, (0, 0), times)
    assert np.array_equal(board, form([[2, 1], [1, 0]]))


def test_plates_ask_for_their_links() -> None:
    with pytest.raises(ValueError, match="needs the links"):
        douse.solve(BOARD, preset="plates")


def test_a_graph_goes_by_node() -> None:
    puzzle = douse.Puzzle(graph=[("left", "hub"), ("hub", "right")], preset="plates")
    board = {"left": 7, "hub": 7, "right": 4}
    found = puzzle.solve(board)
    assert found.moves == [(puzzle.nodes.index("left"), -3)]
    assert puzzle.is_solved(puzzle.press(board, "left", -3))
    level = douse.Level(puzzle, board, presses=found.presses_by_node, moves=found.moves)
    assert level.check()
    with pytest.raises(ValueError, match="graph's order"):
        dataclasses.replace(level, presses=found.presses).check()


@pytest.mark.parametrize(
    "claim",
    [{"moves": MOVES[::-1]}, {"moves": [(9, 1)]}, {"presses": [3, 1]}, {"presses": [3, -6, 0]}],
)
def test_a_wrong_claim_is_found(claim: dict[str, Any]) -> None:
    level = dataclasses.replace(LEVEL, **claim)
    assert level.check().verdict == "wrong_presses"
    assert (
        douse.check(json.dumps(json.loads(LEVEL.to_json()) | claim))[0].verdict == "wrong_presses"
    )


def test_it_matches_the_command(command: Callable[..., str]) -> None:
    flags = ["--preset", "plates", "--matrix", "1 1; 0 1"]
    assert str(copied(answer())) == command("solve", *flags, "--board", "17", "--show").rstrip()
    pack = command("generate", *flags, "--par", "5", "--seed", "1", "--json")
    [level] = LOCK.levels(5, seed=1)
    assert copied(level).to_json() == pack.rstrip() and level.moves and level.check()


def test_answers_pickle() -> None:
    new = copied(answer())
    assert (new.moves, new.fewest_runs, new.reason, new._repr_svg_()) == (MOVES, True, None, None)
    # An earlier release stored none of the three.
    wrapping = douse.solve("11/10")
    old, state = douse.Answer.__new__(douse.Answer), wrapping.__getstate__()
    assert [state.pop(name) for name in ("moves", "fewest_runs", "reason")] == [None] * 3
    old.__setstate__(state)
    assert (copied(old).count, old.moves, old.fewest_runs, old.reason) == (1, None, None, None)
