"""A puzzle, prepared once for any number of boards."""

from __future__ import annotations

import contextlib
import random
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from _douse import native

from ._answer import Answer
from ._arrays import Arrays, Flat, Integers, Shape, as_numbers
from ._keywords import Board, File, Keywords, RunKeywords, split, warn, whole
from ._results import Analysis, Batch, Distribution, Level, Solutions
from ._search import Search
from ._source import Source, as_text

#: The side of a puzzle whose settings give no size, as in the command.
_HOME_SIDE: int = 10


def _seed(seed: int | None) -> int:
    return random.SystemRandom().getrandbits(32) if seed is None else whole("seed", seed, 0)


class Puzzle:
    """The rules of a puzzle. It is prepared at its first use, and can be pickled.

    The keywords are the command's flags, with `_` for `-`; a `Path` stands for `@FILE`. With none,
    it is 10×10 Lights Out. Those that say how to run (`engine`, `simd`, `threads`, `any`,
    `closest` and `time_limit`) are its defaults, which each call may replace.

    >>> Puzzle(size=(2, 3), mod=3).solve([[2, 2, 0], [2, 0, 0]]).presses
    array([[1, 0, 0],
           [0, 0, 0]])
    """

    def __init__(self, **keywords: Unpack[Keywords]) -> None:
        self._settle(Source(*split(keywords)), lambda: _HOME_SIDE)

    def _settle(self, source: Source, size: Callable[[], object]) -> None:
        """Makes the puzzle of some settings. If they have no size, `size()` gives one."""
        made = source.puzzle()
        if made is None:
            source = source.sized(size())
            made = source.puzzle()
        assert made is not None
        warn(made[1])
        self._adopt(source, made[0])

    def _adopt(self, source: Source, puzzle: native.Puzzle) -> Self:
        self._source = source
        self._puzzle = puzzle
        self._arrays = Arrays(puzzle)
        self._solvers: dict[tuple[str, str, bool], native.Solver] = {}
        return self

    def __getstate__(self) -> Source:
        made = self._source.puzzle()
        if made is not None and made[0] == self._puzzle:
            return self._source
        # A typed board gave it its size or its holes.
        return Source({}, self._source.options, self._puzzle.all_on().json())

    def __setstate__(self, source: Source) -> None:
        made = source.puzzle()
        assert made is not None
        self._adopt(source, made[0])

    def __eq__(self, other: object) -> bool:
        return self._puzzle == other._puzzle if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.shape, self.mod, self.buttons))

    def __repr__(self) -> str:
        return f"<Puzzle of shape {self.shape}, mod {self.mod}, with {self.buttons} buttons>"

    @property
    def shape(self) -> Shape:
        """The shape of a board: rows and columns, or flat for a ring, a hexagon or a wiring."""
        return self._arrays.shape

    @property
    def mod(self) -> int:
        """The number of states of a cell."""
        return self._arrays.modulus

    @property
    def cells(self) -> int:
        """The number of cells, without the holes."""
        return self._puzzle.cells()

    @property
    def buttons(self) -> int:
        """The number of buttons."""
        return self._puzzle.buttons()

    @property
    def cell_names(self) -> list[str]:
        """What each entry of a flat board is called, such as "r2c3" or a vertex."""
        return [self._puzzle.cell_name(place) for place in range(self._arrays.places)]

    @property
    def button_names(self) -> list[str]:
        """What each entry of flat presses is called."""
        return [self._puzzle.button_name(slot) for slot in range(self._puzzle.slots())]

    def board(self, board: Board) -> NDArray[Any]:
        """A board in any form, as an array of states, with 0 in a hole."""
        entry, shape = self._entry(board)
        return self._arrays.board(entry.board(), shape)

    def all_on(self) -> NDArray[Any]:
        """The board with every cell at 1."""
        return self._arrays.board(self._puzzle.all_on().board(), self.shape)

    def lit(self, cells: str | Iterable[str]) -> NDArray[Any]:
        """The board with the named cells at 1, such as "r1c2,r3c3", and the others at 0."""
        return self._arrays.board(self._lit(cells).board(), self.shape)

    def solve(
        self,
        board: Board,
        *,
        checkpoint: str | File | None = None,
        executor: Executor | None = None,
        shards: int | None = None,
        **options: Unpack[RunKeywords],
    ) -> Answer:
        """Finds the fewest presses for a board, or the best within `time_limit` seconds.

        With a `checkpoint`, the search is saved in that file as it goes, and goes on from there.
        With an `executor`, it is cut into `shards` parts, 16 by default, each with the time limit.
        `checkpoint` is then a folder, which keeps each part as it comes back.
        """
        return self._solve(*self._entry(board), options, Search(checkpoint, executor, shards))

    def solve_batch(
        self,
        boards: ArrayLike | Iterable[Board],
        *,
        presses: bool = False,
        **options: Unpack[RunKeywords],
    ) -> Batch:
        """Solves an array of shape (N, rows, columns) or (N, cells), or a list of boards.

        A C-ordered `uint8` or `bool` array is the fastest. The time limit is for each board.
        """
        array = as_numbers("boards", boards)
        if array is None or array.shape == (0,):
            return self._solve_states(self._stack(boards), self.shape, presses, options)
        self._arrays.check_shape("boards", array.shape, leading=1)
        if array.dtype in (np.uint8, np.bool_) and not self._arrays.numerals:
            # The library checks bytes as it packs them. After a fault, `states` says where it is.
            with contextlib.suppress(ValueError):
                states = array.ravel().view(np.uint8)
                return self._solve_states(states, array.shape[1:], presses, options)
        states = self._arrays.states("boards", array)
        return self._solve_states(states, array.shape[1:], presses, options)

    def all_solutions(
        self, board: Board, *, limit: int = 100, **options: Unpack[RunKeywords]
    ) -> Solutions:
        """Lists up to `limit` of a board's least solutions."""
        return self._solutions(board, True, limit, options)

    def every_solution(
        self, board: Board, *, limit: int = 100, **options: Unpack[RunKeywords]
    ) -> Solutions:
        """Lists up to `limit` solutions, cheapest first, as `--all-solutions --any` does."""
        return self._solutions(board, False, limit, options)

    def apply(self, board: Board, presses: ArrayLike) -> NDArray[Any]:
        """The board after some presses, given as an answer gives them."""
        entry, shape = self._entry(board)
        return self._arrays.board(entry.apply(self._arrays.amounts(presses)), shape)

    def press(
        self, board: Board, button: int | tuple[int, int] | str, times: int = 1
    ) -> NDArray[Any]:
        """The board after a press. A button is a flat index, (row, column) from 0, or a name."""
        presses = np.zeros(self._arrays.press_shape(self.shape), np.int64)
        least = 0 if self._puzzle.turns() == "up" else -sys.maxsize
        amount = whole("times", times, least, sys.maxsize) % self.mod
        if isinstance(button, str):
            names = self.button_names
            if button not in names:
                raise ValueError(f"no button is named {button!r}; see `button_names`")
            presses.flat[names.index(button)] = amount
        elif isinstance(button, tuple | list) and len(button) == presses.ndim == 2:
            row = whole("row", button[0], 0, presses.shape[0] - 1)
            column = whole("column", button[1], 0, presses.shape[1] - 1)
            presses[row, column] = amount
        else:
            presses.flat[whole("button", button, 0, presses.size - 1)] = amount
        return self.apply(board, presses)

    def is_solved(self, board: Board) -> bool:
        """Whether a board meets the target."""
        return self._entry(board)[0].is_solved()

    def matrix(self) -> Integers:
        """The steps of a press: a row for each button and a column for each cell, as `matrix=`.

        Holes and cells with no button keep their places, as zeros. After some presses, a board is
        `(board.ravel() + presses.ravel() @ matrix) % mod`.
        """
        shape = (self._puzzle.slots(), self._arrays.places)
        return self._puzzle.matrix().astype(np.int64).reshape(shape)

    def analyze(self) -> Analysis:
        """Counts the puzzle's solutions and solvable boards."""
        rank, nullity, basis_size, counts = self._puzzle.analyze(self._source.options.running())
        each, solvable, one_in = (None if digits is None else int(digits) for digits in counts)
        return Analysis(rank, nullity, basis_size, each, solvable, one_in)

    def quiet_patterns(self, limit: int | None = None) -> Integers:
        """A basis of the presses that change no cell that counts, along the first axis.

        It is whole unless `limit` cuts it.
        """
        wanted = self.analyze().basis_size
        if limit is not None:
            wanted = min(wanted, whole("limit", limit, 0))
        solver, running = self._prepared({})
        patterns = self._stacked_presses(solver.quiet_patterns(wanted, running), self.shape)
        if len(patterns) < wanted:
            raise ValueError(
                f"there is room for {len(patterns)} of the {wanted} quiet patterns; give a `limit`"
            )
        return patterns

    def distribution(self, **options: Unpack[RunKeywords]) -> Distribution:
        """Counts the boards of each minimum. It takes up to 2^28 solvable boards.

        With `closest`, it counts all boards by the cells that must stay wrong.
        """
        solver, running = self._prepared(options)
        if self._is_closest(options):
            digits, hardest = solver.remoteness(running)
            if digits is None:
                raise ValueError(
                    "the counts have over 4,000 digits; the command gives a worst board"
                )
            counts = [int(count) for count in digits]
        else:
            counts, hardest = solver.distribution(running)
        return Distribution(counts, self._arrays.board(hardest, self.shape))

    def levels(
        self,
        par: int | tuple[int, int] | range,
        count: int = 1,
        *,
        seed: int | None = None,
        ramp: bool = False,
        unique: bool = False,
        symmetry: str | None = None,
        **options: Unpack[RunKeywords],
    ) -> list[Level]:
        """Distinct boards whose proved minimum is `par`, or from low to high with both included.

        A seed gives the boards that `douse generate` makes from it. `ramp`, `unique` and
        `symmetry` are its flags too.
        """
        if isinstance(par, range) and par.step == 1:
            par = (par.start, par.stop - 1)
        low, high = par if isinstance(par, tuple | list) and len(par) == 2 else (par, par)
        pars = (whole("par", low, 0), whole("par", high, 0))
        solver, running = self._prepared_for_minima("levels", options)
        pack = (bool(ramp), bool(unique), None if symmetry is None else str(symmetry))
        entries = solver.levels(pars, whole("count", count, 0), _seed(seed), pack, running)
        return [self._level(entry) for entry in entries]

    def random_boards(self, count: int, *, seed: int | None = None) -> NDArray[Any]:
        """Uniformly random boards, unsolvable ones too, as `uint8` along the first axis."""
        boards = np.empty((whole("count", count, 0), *self.shape), np.uint8)
        self._puzzle.random_boards(_seed(seed), boards.ravel(), self._source.options.running())
        return self._arrays.board(boards.ravel(), boards.shape) if self._arrays.numerals else boards

    def _prepared(self, keywords: Mapping[str, Any]) -> tuple[native.Solver, native.Running]:
        options = self._source.options.updated(keywords)
        running = options.running()
        key = (options.engine, options.simd, bool(options.any))
        if key not in self._solvers:
            self._solvers[key] = native.Solver(self._puzzle, *key, running)
        return self._solvers[key], running

    def _is_closest(self, keywords: Mapping[str, Any]) -> bool:
        return bool(keywords.get("closest", self._source.options.closest))

    def _prepared_for_minima(
        self, work: str, keywords: Mapping[str, Any]
    ) -> tuple[native.Solver, native.Running]:
        if self._is_closest(keywords):
            raise ValueError(f"{work} cannot honour `closest`; give closest=False")
        return self._prepared({**keywords, "any": False})

    def _solutions(
        self, board: Board, only_least: bool, limit: int, options: Mapping[str, Any]
    ) -> Solutions:
        entry, shape = self._entry(board)
        solver, running = self._prepared_for_minima("a list of solutions", options)
        limit = whole("limit", limit, 1, sys.maxsize)
        answer, amounts, complete = solver.all_solutions(entry, only_least, limit, running)
        presses = self._stacked_presses(amounts, shape)
        return Solutions(Answer(answer, self._arrays, shape, running), presses, complete)

    def _lit(self, cells: str | Iterable[str]) -> native.Entry:
        return self._puzzle.lit(cells if isinstance(cells, str) else ",".join(map(str, cells)))

    def _entry(self, board: Any) -> tuple[native.Entry, Shape]:
        """A board in any form, and the shape of the arrays that go with it."""
        array = as_numbers("board", board)
        if array is not None:
            self._arrays.check_shape("board", array.shape)
            columns = array.shape[1] if array.ndim == 2 and self._puzzle.is_wiring() else None
            states = self._arrays.states("board", array)
            return native.Entry(self._puzzle, states, columns), array.shape
        if self._source.record is not None:
            entry = self._puzzle.parse(as_text(board).decode())
        else:
            entry, _ = self._source.read_one(board)
        if entry.puzzle() != self._puzzle:
            raise ValueError(
                "the board has holes, a size or rules that are not this puzzle's; "
                "`douse.solve` takes those from the board"
            )
        return entry, self._shape_of(entry)

    def _shape_of(self, entry: native.Entry) -> Shape:
        columns = entry.columns()
        return self.shape if columns is None else (self._arrays.places // columns, columns)

    def _solve(
        self, entry: native.Entry, shape: Shape, options: Mapping[str, Any], search: Search
    ) -> Answer:
        solver, running = self._prepared(options)
        answer = search.solve(solver, entry, self._source.options.updated(options))
        return Answer(answer, self._arrays, shape, running)

    def _level(self, entry: native.Entry) -> Level:
        shape = self._shape_of(entry)
        board = self._arrays.board(entry.board(), shape)
        level = Level(self, board, entry.name(), entry.par(), line=entry.line())
        amounts = entry.presses()
        if amounts is None:
            return level
        return replace(
            level, presses=self._arrays.presses(amounts, self._arrays.press_shape(shape))
        )

    def _stacked_presses(self, amounts: Flat, board_shape: Shape) -> Integers:
        count = len(amounts) // max(self._puzzle.slots(), 1)
        return self._arrays.presses(amounts, (count, *self._arrays.press_shape(board_shape)))

    def _stack(self, boards: Any) -> Flat:
        """The states of a list of boards, each in any form."""
        if isinstance(boards, str | bytes | Mapping) or not isinstance(boards, Iterable):
            raise TypeError(
                "`boards` must be an array or a list of boards; `douse.read` takes text"
            )
        states = [np.empty(0, np.uint8)]
        for index, board in enumerate(boards):
            try:
                states.append(self._entry(board)[0].board())
            except ValueError as error:
                raise ValueError(f"boards[{index}]: {error}") from None
        return np.concatenate(states)

    def _solve_states(
        self, states: Flat, shape: Shape, with_presses: bool, options: Mapping[str, Any]
    ) -> Batch:
        solver, running = self._prepared(options)
        boards = len(states) // self._arrays.places
        is_closest, has_costs = self._is_closest(options), self._puzzle.has_costs()
        left = np.empty(boards if is_closest else 0, np.int64)
        least = np.empty(boards, np.int64)
        proved = np.zeros(boards, np.bool_)
        # With costs, only the presses tell the moves.
        pressed = boards if with_presses or has_costs else 0
        presses = np.empty((pressed, *self._arrays.press_shape(shape)), np.uint8)
        solver.solve_batch(states, (left, least), proved, presses.ravel(), running)

        batch = Batch(least, proved, None, left=left if is_closest else None)
        if has_costs:
            moves = np.abs(self._arrays.signed).clip(
                max=1 if self._puzzle.turns() == "any" else 255
            )
            each = moves.astype(np.uint8)[presses.reshape(boards, self._puzzle.slots())]
            counts = np.where(least < 0, -1, each.sum(axis=1, dtype=np.int64))
            batch = replace(batch, counts=counts, costs=least)
        if not with_presses:
            return batch
        if self._puzzle.turns() == "both":
            return replace(batch, presses=self._arrays.signed.astype(np.int8)[presses])
        return replace(batch, presses=presses)
