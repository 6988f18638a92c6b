"""Boards in bulk: making, pressing and judging them, and arrays of every kind."""

import zlib

import numpy as np
import pytest

import douse

PUZZLES = [
    {},
    {"size": (3, 5), "mod": 3, "turns": "both"},
    {"preset": "safe", "target": "uniform"},
    {"shape": "110/111/011", "mod": 5, "target": "1?_/000/_2?"},
    {"size": 2, "rule": "hex", "mod": 200},
    {"wiring": "a: A -B; b: B 2*C; c: C D", "mod": 4},
    {"size": 3, "states": [12, 3, 6, 9]},
]
DTYPES = ["?", "u1", "i1", "i2", "u4", "i8", ">i4", "f2", "f4", "f8"]


def layouts(array):
    """The same values, laid out in other ways."""
    yield array
    yield np.asfortranarray(array)
    yield np.flip(np.flip(array).copy())
    yield np.repeat(array, 2, axis=-1)[..., ::2]
    yield np.swapaxes(np.swapaxes(array, -1, -2).copy(), -1, -2)
    unaligned = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    unaligned[...] = array
    yield unaligned


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("size", [(10, 10), (1, 7), (7, 1), (18, 3)])
def test_every_type_and_layout_is_read_alike(dtype, size):
    puzzle = douse.Puzzle(size=size)
    boards = puzzle.random_boards(3000, seed=1, solvable=True)
    expected = puzzle.solve_batch(boards, presses=True)
    pressed = puzzle.apply(boards[5].tolist(), np.eye(1, boards[0].size, 3, int)[0])
    for array in layouts(boards.astype(dtype)):
        assert np.array_equal(puzzle.solve_batch(array).counts, expected.counts)
        assert puzzle.is_solved(puzzle.apply(array, expected.presses)).all()
        assert np.array_equal(puzzle.solve(array[5]).presses, expected.presses[5])
        assert np.array_equal(puzzle.press(array[5], 3), pressed)


@pytest.mark.parametrize(
    "dtype, value",
    [("i1", -2), ("i2", 256), ("i8", 1 << 40), ("i8", -256), ("u1", 255), ("f4", -1)]
    + [(dtype, value) for dtype in ["f4", "f8"] for value in [0.5, 1e-9, 256, np.nan, np.inf]],
)
def test_a_value_that_is_no_state_is_named_in_any_layout(dtype, value):
    puzzle = douse.Puzzle(size=(3, 5), mod=255)
    boards = np.zeros((300, 3, 5), dtype)
    boards[200, 1, 2] = value
    for array in layouts(boards):
        for call in [puzzle.solve_batch, puzzle.is_solved, puzzle.canonical]:
            with pytest.raises(ValueError, match=r"boards\[200, 1, 2\] is"):
                call(array)
        for call in [puzzle.solve, lambda board: puzzle.press(board, 0)]:
            with pytest.raises(ValueError, match=r"board\[1, 2\] is"):
                call(array[200])


@pytest.mark.parametrize("rules", PUZZLES)
def test_many_boards_are_pressed_and_judged_as_each_is(rules):
    puzzle = douse.Puzzle(**rules)
    boards = puzzle.random_boards(200, seed=1, solvable=True)
    presses = puzzle.solve_batch(boards, presses=True).presses
    assert puzzle.is_solved(puzzle.apply(boards, presses)).all()
    assert puzzle.is_solved(boards).tolist() == [puzzle.is_solved(board) for board in boards]
    cases = [
        (boards, presses[::-1], zip(boards, presses[::-1], strict=True)),
        (boards, presses[0], ((board, presses[0]) for board in boards)),
        (boards[0], presses, ((boards[0], own) for own in presses)),
    ]
    for many, pressed, pairs in cases:
        assert np.array_equal(puzzle.apply(many, pressed), [puzzle.apply(*pair) for pair in pairs])
    assert puzzle.apply(boards[:0], presses[:0]).shape == (0, *puzzle.shape)
    with pytest.raises(ValueError, match="200 boards, but presses for 3"):
        puzzle.apply(boards, presses[:3])


def test_what_could_be_one_board_is_one():
    wired = douse.Puzzle(wiring="a: A B; b: C D")
    assert wired.is_solved(np.zeros((1, 4))) is wired.is_solved(np.zeros((2, 2))) is True
    assert wired.is_solved(np.zeros((2, 4))).shape == (2,)
    assert douse.Puzzle(size=(1, 4)).is_solved(np.zeros((1, 4))) is True


@pytest.mark.parametrize("rules", PUZZLES)
def test_pars_are_spread_evenly_and_a_seed_repeats_on_any_threads(rules):
    puzzle = douse.Puzzle(**rules)
    boards = puzzle.random_boards(9001, seed=1, par=(2, 4))
    tally = np.bincount(puzzle.solve_batch(boards).counts).tolist()
    assert tally[:2] == [0, 0] and sorted(tally[2:]) == [3000, 3000, 3001]
    alone = douse.Puzzle(**rules, threads=1)
    assert np.array_equal(boards, alone.random_boards(9001, seed=1, par=range(2, 5)))
    assert not np.array_equal(boards, alone.random_boards(9001, seed=2, par=(2, 4)))


def test_pars_stop_at_the_hardest():
    five = douse.Puzzle(size=5)
    counts = five.solve_batch(five.random_boards(150, seed=1, par=(1, 100))).counts
    assert np.bincount(counts).tolist() == [0] + [10] * 15
    with pytest.raises(ValueError, match="none needs more than 15"):
        five.random_boards(1, par=16)


def test_a_canonical_board_is_the_least_of_its_images():
    puzzle = douse.Puzzle(size=4, mod=3)
    boards = puzzle.random_boards(300, seed=1)
    for board, first in zip(boards, puzzle.canonical(boards), strict=True):
        images = [np.rot90(side, turns).tolist() for side in [board, board.T] for turns in range(4)]
        assert first.tolist() == puzzle.canonical(board).tolist() == min(images)
    with pytest.raises(ValueError, match="a wiring has no rotations"):
        douse.Puzzle(wiring="a: A B").canonical([0, 1])


@pytest.mark.parametrize(
    "size, asked, checksum",
    [
        (10, {"solvable": True}, 2420771099),
        (10, {"par": (1, 100)}, 2576538859),
        (5, {"par": (1, 100)}, 2820112934),
        (9, {"par": (1, 100)}, 305100719),
    ],
)
def test_a_seed_gives_the_same_boards_in_every_release(size, asked, checksum):
    boards = douse.Puzzle(size=size).random_boards(2000, seed=1, **asked)
    assert zlib.crc32(boards.tobytes()) == checksum
