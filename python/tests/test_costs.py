"""Costs, the closest board, stamps, lit cells and lists of every solution."""

import itertools
import json
import pickle

import numpy as np
import pytest

import douse


def every_way(puzzle, board, costs, turns):
    """Each way of pressing as (cells left, cost, presses), least first."""
    ways = np.array(list(itertools.product(range(puzzle.mod), repeat=costs.size)))
    moves = {"up": ways, "both": np.minimum(ways, puzzle.mod - ways), "any": ways > 0}[turns]
    left = ((board.ravel() + ways @ puzzle.matrix()) % puzzle.mod > 0).sum(axis=1)
    return sorted(zip(left.tolist(), (moves @ costs.ravel()).tolist(), ways.tolist(), strict=True))


@pytest.mark.parametrize("turns", ["up", "both", "any"])
@pytest.mark.parametrize("dearest", [9, 10**9])
def test_answers_match_every_way_of_pressing(turns, dearest):
    costs = np.random.default_rng(1).integers(0, dearest, (2, 3), endpoint=True)
    puzzle = douse.Puzzle(size=(2, 3), mod=4, turns=turns, costs=costs)
    boards = puzzle.random_boards(40, seed=2)
    exact, closest = puzzle.solve_batch(boards), puzzle.solve_batch(boards, closest=True)
    assert exact.left is None and exact.presses is None and set(closest.left) >= {0, 1}
    for index, board in enumerate(boards):
        ways = every_way(puzzle, board, costs, turns)
        left, cost, _ = ways[0]
        answer = puzzle.solve(board, closest=True)
        assert (answer.status, answer.left, answer.cost) == ("minimum", left, cost)
        assert np.count_nonzero(puzzle.apply(board, answer.presses)) == left
        found = (closest.left[index], closest.costs[index], closest.counts[index])
        assert found == (left, cost, answer.count)
        assert (exact.costs[index], exact.counts[index]) == ((-1, -1) if left else found[1:])
        listed = puzzle.every_solution(board).presses.reshape(-1, 6) % 4
        assert listed.tolist() == [presses for left, _, presses in ways if left == 0]


def test_an_answer_keeps_its_cost_and_its_cells_left():
    answer = douse.solve("1100/1001/1000/1010", closest=True, costs=np.full((4, 4), 3))
    copy = pickle.loads(pickle.dumps(answer))
    assert repr(copy) == "Answer(status='minimum', count=4, cost=12, left=1)"
    assert json.loads(copy.to_json()).items() >= {"left": 1, "count": 4, "cost": 12}.items()
    assert "`closest`" in str(douse.solve("1100/1001/1000/1010"))


def test_stamps_and_lit_cells():
    puzzle = douse.Puzzle(size=(2, 3), stamp=[[1, 1], [1, 1]])
    assert puzzle.buttons == 2
    assert puzzle.solve(puzzle.lit("r1c1 r2c1 r1c3 r2c3")).count == 2
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle
    with pytest.raises(ValueError, match="r3c1"):
        douse.solve(lit=["r3c1"], size=2)


def test_a_par_is_a_cost():
    [found] = douse.check('{"size": "1x2", "board": "11", "costs": [9, 5], "par": 5}')
    assert (found.verdict, found.count, found.cost) == ("ok", 1, 5)


def test_boards_are_counted_by_their_cells_left():
    puzzle = douse.Puzzle(size=9, closest=True)
    found = puzzle.distribution()
    assert (found.counts[0], sum(found.counts)) == (2**73, 2**81)
    assert puzzle.solve(found.hardest).left == len(found.counts) - 1


def test_what_cannot_honour_a_keyword_names_it():
    priced = douse.Puzzle(size=2, costs=[[1, 2], [3, 4]])
    for call in [priced.distribution, lambda: priced.levels(1), lambda: douse.Puzzle(costs=[1])]:
        with pytest.raises(ValueError, match="`costs`"):
            call()
    with pytest.raises(ValueError, match="`closest`"):
        priced.all_solutions("11/11", closest=True)
