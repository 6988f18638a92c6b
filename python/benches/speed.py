"""Times the package beside NumPy, on one thread, having checked its answers."""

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


def shown(time: float) -> str:
    """Nanoseconds, in a handy unit."""
    unit, size = ("ms", 1e6) if time >= 1e6 else ("µs", 1e3) if time >= 1e3 else ("ns", 1)
    return f"{time / size:.3g} {unit}"


def row(work: str, own: float, rival: str = "", its: float = 0) -> None:
    """Prints a line of the table."""
    against = f"{rival} | {shown(its)} | {own / its:.2f}" if rival else " | | "
    print(f"| {work} | {shown(own)} | {against} |", flush=True)


def batches(puzzle: douse.Puzzle, boards: Array, inverse: Array) -> None:
    """From an array to counts."""
    expected = puzzle.solve_batch(boards).counts
    own = nanoseconds(partial(puzzle.solve_batch, boards))
    for name, method in [("float32 matmul", by_matmul), ("`packbits` and xor tables", by_tables)]:
        runs = [partial(in_pieces, method(inverse), boards, size) for size in PIECES]
        assert np.array_equal(runs[0](), expected)
        row("`solve_batch` of `uint8`", own, name, min(nanoseconds(run) for run in runs))
    row("with `presses=True`", nanoseconds(partial(puzzle.solve_batch, boards, presses=True)))

    for dtype in ["int64", "float32", "uint8"]:
        for name, arrange in [("C", np.ascontiguousarray), ("Fortran", np.asfortranarray)]:
            array = arrange(boards.astype(dtype))
            assert np.array_equal(puzzle.solve_batch(array).counts, expected)
            own = nanoseconds(partial(puzzle.solve_batch, array))
            row(f"`{dtype}` in {name} order", own, "`boards.max()`", nanoseconds(array.max))

    for preset in ["safe", "lights-out-2000"]:
        other = douse.Puzzle(preset=preset, threads=1)
        solvable = other.random_boards(BOARDS, seed=1, solvable=True)
        assert other.solve_batch(solvable).counts.min() >= 0
        row(f"`solve_batch` of `{preset}`", nanoseconds(partial(other.solve_batch, solvable)))


def single_boards(puzzle: douse.Puzzle, boards: list[Array], inverse: Array) -> None:
    """One call for each board, as at each step of training."""

    def by_douse() -> list[Array | None]:
        return [puzzle.solve(board).presses for board in boards]

    def by_numpy() -> list[Array]:
        return [board.ravel() @ inverse & 1 for board in boards]

    assert np.array_equal(np.array(by_douse()).ravel(), np.ravel(by_numpy()))
    own, its = (nanoseconds(work, len(boards)) for work in [by_douse, by_numpy])
    row(f"`solve(board).presses`, `{inverse.dtype}`", own, "`board.ravel() @ inverse & 1`", its)
    pressing = nanoseconds(lambda: [puzzle.press(board, (4, 5)) for board in boards], len(boards))
    row(f"`press`, `{inverse.dtype}`", pressing)


def data_sets(puzzle: douse.Puzzle, boards: Array) -> None:
    """Making boards, and working on many."""
    presses = puzzle.solve_batch(boards, presses=True).presses
    assert presses is not None and puzzle.is_solved(puzzle.apply(boards, presses)).all()
    make = partial(puzzle.random_boards, BOARDS, seed=1)
    row("`random_boards`", nanoseconds(make))
    row("with `solvable=True`", nanoseconds(partial(make, solvable=True)))
    row("with `par=(1, 100)`", nanoseconds(partial(make, par=(1, 100))))
    row("`canonical`", nanoseconds(partial(puzzle.canonical, boards)))
    row("`apply`", nanoseconds(partial(puzzle.apply, boards, presses)))
    row("`is_solved`", nanoseconds(partial(puzzle.is_solved, boards)))
    for side in [5, 9]:
        other = partial(douse.Puzzle(size=side, threads=1).random_boards, BOARDS // 4, seed=1)
        row(
            f"`par=(1, 100)` at {side}×{side}",
            nanoseconds(partial(other, par=(1, 100)), BOARDS // 4),
        )


def main() -> None:
    """Prints a table. Each time is for one 10×10 board, but for the matrix's."""
    puzzle = douse.Puzzle(threads=1)
    boards = puzzle.random_boards(BOARDS, seed=1)
    inverse = puzzle.solve_batch(np.eye(100), presses=True).presses
    assert inverse is not None
    print("| work | douse | against | its time | ratio |\n|---|---|---|---|---|")
    batches(puzzle, boards, inverse)
    for dtype in ["uint8", "int64"]:
        single_boards(puzzle, list(boards[:10_000].astype(dtype)), inverse.astype(dtype))
    data_sets(puzzle, boards)
    for dtype in ["uint8", "int64"]:
        matrix = np.random.default_rng(1).integers(0, 2, (4096, 4096)).astype(dtype)
        own, its = (
            nanoseconds(partial(douse.Puzzle, matrix=matrix), 1),
            nanoseconds(matrix.tolist, 1),
        )
        row(f"`Puzzle(matrix=array)`, 4,096 square, `{dtype}`", own, "`array.tolist()`", its)


if __name__ == "__main__":
    main()
