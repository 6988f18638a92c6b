"""Solves or presses many boards: allocates the output arrays, and has the library fill them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from _douse import native

from ._arrays import ArrayConverter
from ._result_types import Batch


def solve_each(
    solver: native.Solver,
    runner: native.Runner,
    arrays: ArrayConverter,
    states: NDArray[Any],
    with_presses: bool,
    is_closest: bool,
) -> Batch:
    """The answers for an array of boards."""
    puzzle, boards = arrays.puzzle, len(states)
    if with_presses:
        puzzle.refuse_stops("a batch with presses")
    if is_closest:
        puzzle.refuse_stops("the closest board")
    if puzzle.has_stops() and puzzle.has_costs():
        return _solve_singly(solver, runner, puzzle, states)
    left = np.empty(boards if is_closest else 0, np.int64)
    least = np.empty(boards, np.int64)
    proved = np.zeros(boards, np.bool_)
    # With costs, the library returns each cost, so the moves must be counted from the presses.
    pressed = boards if with_presses or puzzle.has_costs() else 0
    presses = np.empty((pressed, *arrays.press_shape(states.shape[1:])), np.uint8)
    solver.solve_batch(states, (left, least), proved, presses.ravel(), runner)

    batch = Batch(least, proved, None, left=left if is_closest else None)
    if puzzle.has_costs():
        moves = np.abs(arrays.signed).clip(max=1 if puzzle.turns() == "any" else 255)
        each = moves.astype(np.uint8)[presses.reshape(boards, puzzle.slots())]
        counts = np.where(least < 0, -1, each.sum(axis=1, dtype=np.int64))
        batch = replace(batch, counts=counts, costs=least)
    if not with_presses:
        return batch
    if puzzle.turns() == "both":
        return replace(batch, presses=arrays.signed.astype(np.int8)[presses])
    return replace(batch, presses=presses)


def _solve_singly(
    solver: native.Solver, runner: native.Runner, puzzle: native.Puzzle, states: NDArray[np.uint8]
) -> Batch:
    """With stops and costs, the library's batch has only the costs, so each board is solved alone."""
    counts, costs = np.full((2, len(states)), -1, np.int64)
    proved = np.empty(len(states), np.bool_)
    for index, board in enumerate(states):
        answer = solver.solve(native.Entry(puzzle, board.ravel(), None), False, runner)
        proved[index] = answer.status() != "bound"
        if (count := answer.count()) is not None and (cost := answer.cost()) is not None:
            counts[index], costs[index] = count, cost
    return Batch(counts, proved, None, costs)


def apply_each(
    runner: native.Runner, arrays: ArrayConverter, states: NDArray[Any], amounts: NDArray[np.uint8]
) -> NDArray[Any]:
    """Presses every board. `amounts` has a row for each board, or is one row for all of them."""
    if amounts.ndim == 2 and len(amounts) != len(states):
        raise ValueError(f"there are {len(states)} boards, but presses for {len(amounts)}")
    amounts = np.broadcast_to(amounts, (len(states), arrays.puzzle.slots()))
    after = np.empty(states.shape, np.uint8)
    arrays.puzzle.apply_each(states, amounts, after.ravel(), runner)
    return arrays.boards(after)
