"""The dataclasses that the methods of `Puzzle` return."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._answer import Answer
from ._arrays import Integers


@dataclass(frozen=True, eq=False)
class Batch:
    """The answers for N boards.

    Attributes:
        counts: The moves of each solution, or -1 where there is none.
        proved: False where a count is only a bound.
        presses: If they were asked for, a byte for each button of each board: `int8` under
            turns="both", and otherwise `uint8`. They are 0 for an unsolvable board.
        costs: With `costs`, what each solution costs, or -1; otherwise None.
        left: With `closest`, the cells that each leaves off their target; otherwise None.
    """

    counts: Integers
    proved: NDArray[np.bool_]
    presses: NDArray[np.uint8] | NDArray[np.int8] | None
    costs: Integers | None = None
    left: Integers | None = None

    def __len__(self) -> int:
        return len(self.counts)


@dataclass(frozen=True, eq=False)
class Solutions:
    """The least solutions of a board, or all of them.

    Attributes:
        answer: The answer for the board.
        presses: The solutions along the first axis, cheapest first and then in reading order; none
            unless it is a minimum.
        complete: Whether those are all of them.
    """

    answer: Answer
    presses: Integers
    complete: bool


@dataclass(frozen=True)
class Analysis:
    """The linear algebra of a puzzle. A count of over 4,000 digits is None.

    Attributes:
        rank: The independent buttons; None for a composite modulus.
        nullity: The independent quiet patterns; None for a composite modulus.
        basis_size: How many patterns `Puzzle.quiet_patterns` gives, for any modulus.
        solutions_per_board: The ways to solve each solvable board.
        solvable_boards: How many boards are solvable.
        solvable_one_in: One board in this many is solvable.
    """

    rank: int | None
    nullity: int | None
    basis_size: int
    solutions_per_board: int | None
    solvable_boards: int | None
    solvable_one_in: int | None


@dataclass(frozen=True, eq=False)
class Distribution:
    """How hard a puzzle's boards are.

    Attributes:
        counts: Entry i counts the boards whose minimum is i; with `closest`, those that leave i
            cells wrong.
        hardest: A board of the last entry.
    """

    counts: list[int]
    hardest: NDArray[Any]
