"""Plain records: what is read, and what is found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from _douse import native

from ._answer import Answer, Status
from ._arrays import Integers
from ._keywords import RunKeywords, whole
from ._search import Search

if TYPE_CHECKING:
    from ._puzzle import Puzzle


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


@dataclass(frozen=True, eq=False)
class Level:
    """A board with its puzzle, and what is claimed of it.

    Attributes:
        par: The minimum that is claimed: with `costs`, a cost.
        presses: The solution that is claimed.
        line: The line on which it was read, from 1; otherwise 0.
    """

    puzzle: Puzzle
    board: NDArray[Any]
    name: str | None = None
    par: int | None = None
    presses: Integers | None = None
    line: int = 0

    def solve(self, **options: Unpack[RunKeywords]) -> Answer:
        """Solves the board."""
        return self.puzzle._solve(self._entry(), np.shape(self.board), options, Search())

    def check(self, **options: Unpack[RunKeywords]) -> Check:
        """Solves the board, and compares what is claimed."""
        solver, running = self.puzzle._prepared_for_minima("check", options)
        verdict, status, least = solver.check(self._entry(), running)
        if not self.puzzle._puzzle.has_costs():
            return Check(self, verdict, status, least)
        moves = solver.solve(self._entry(), False, running).count()
        return Check(self, verdict, status, moves, least)

    def to_json(self) -> str:
        """A line that `douse.read` and the command take back with no settings."""
        return self._entry().json()

    def _entry(self) -> native.Entry:
        boards = self.puzzle._boards
        entry, _ = boards.entry(self.board)
        par = None if self.par is None else whole("par", self.par, 0)
        presses = None if self.presses is None else boards.amounts(self.presses, is_claim=True)
        return entry.with_claims(self.name, par, presses)


@dataclass(frozen=True, eq=False)
class Check:
    """What a check found of one level. It is true only if the level is sound.

    Attributes:
        verdict: "ok", or what is wrong.
        status: As for an `Answer`.
        count: As for an `Answer`.
        cost: As for an `Answer`.
    """

    level: Level
    verdict: Literal["ok", "unsolvable", "wrong_par", "wrong_presses", "unproved"]
    status: Status
    count: int | None
    cost: int | None = None

    def __bool__(self) -> bool:
        return self.verdict == "ok"
