"""Times `solve_batch` beside NumPy, on one thread, from an array of bytes to counts."""

import os

# BLAS reads these when NumPy is imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import douse

Array: TypeAlias = NDArray[Any]
BOARDS: int = 1 << 20
#: NumPy is fastest on pieces that stay in the cache, so it is given the best of these.
PIECES: list[int] = [1 << 10, 1 << 12, 1 << 14, BOARDS]


def nanoseconds(work: Callable[[], object], boards: int = BOARDS) -> float:
    """The best time for one board."""
    return min(timeit.repeat(work, number=1, repeat=7)) * 1e9 / boards


def by_matmul(inverse: Array) -> Callable[[Array], Array]:
    """Multiplies by the inverse, in float32."""
    floats = inverse.astype(np.float32)

    def counts(boards: Array) -> Array:
        presses = (boards.reshape(-1, 100).astype(np.float32) @ floats).astype(np.uint8) & 1
        return np.asarray(presses.sum(axis=1, dtype=np.uint8))

    return counts


def by_tables(inverse: Array) -> Callable[[Array], Array]:
    """Packs the cells into bits, and adds up the presses of each 16 from a table."""
    bits = np.unpackbits(np.arange(1 << 16, dtype=">u2").view(np.uint8)).reshape(-1, 16)
    padded = np.pad(inverse, ((0, 12), (0, 28)))
    tables = [np.packbits(bits @ rows & 1, axis=1).view(np.uint64) for rows in np.split(padded, 7)]

    def counts(boards: Array) -> Array:
        packed = np.zeros((len(boards), 14), np.uint8)
        packed[:, :13] = np.packbits(boards.reshape(-1, 100), axis=1)
        words = packed.view(">u2")
        presses = tables[0].take(words[:, 0], axis=0)
        for index in range(1, 7):
            presses ^= tables[index].take(words[:, index], axis=0)
        ones = np.bitwise_count(presses)
        return np.asarray(ones[:, 0] + ones[:, 1])

    return counts


def in_pieces(counts: Callable[[Array], Array], boards: Array, size: int) -> Array:
    """Counts some boards at a time."""
    return np.concatenate([counts(boards[at : at + size]) for at in range(0, len(boards), size)])


def main() -> None:
    """Prints a table, having checked every count."""
    puzzle = douse.Puzzle(threads=1)
    boards = puzzle.random_boards(BOARDS, seed=1)
    inverse = puzzle.solve_batch(np.eye(100), presses=True).presses
    assert inverse is not None
    expected = puzzle.solve_batch(boards).counts
    own = nanoseconds(partial(puzzle.solve_batch, boards))
    print("| work | time for one board | against douse |\n|---|---|---|")
    print(f"| 10×10, `solve_batch` | {own:.1f} ns | |")
    for name, method in [("float32 matmul", by_matmul), ("`packbits` and xor tables", by_tables)]:
        runs = [partial(in_pieces, method(inverse), boards, size) for size in PIECES]
        assert np.array_equal(runs[0](), expected)
        best = min(nanoseconds(run) for run in runs)
        print(f"| 10×10, NumPy's {name} | {best:.0f} ns | {best / own:.1f}× |")
    with_presses = nanoseconds(partial(puzzle.solve_batch, boards, presses=True))
    print(f"| 10×10, with `presses=True` | {with_presses:.0f} ns | |")

    for preset in ["safe", "lights-out-2000"]:
        other = douse.Puzzle(preset=preset, threads=1)
        presses = other.random_boards(BOARDS, seed=1).reshape(BOARDS, -1)
        solvable = (presses @ other.matrix().astype(np.float32) % other.mod).astype(np.uint8)
        assert other.solve_batch(solvable).counts.min() >= 0
        print(f"| `{preset}` | {nanoseconds(partial(other.solve_batch, solvable)):.1f} ns | |")
    single = nanoseconds(lambda: [puzzle.solve(board) for board in boards[:1000]], 1000)
    print(f"| 10×10, one call of `solve` | {single / 1000:.0f} µs | |")


if __name__ == "__main__":
    main()
