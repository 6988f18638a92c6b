"""The `Puzzle` class, and the `Level` and `Check` classes that refer back to one.

A `Puzzle` holds its settings (`_source.py`), reads boards (`_boards.py`), converts arrays
(`_arrays.py`), and caches a native solver for each set of options.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from _douse import native

from ._answer import Answer, Run, Status
from ._arrays import MAX_STEPS, ArrayConverter, Bytes, Integers, Shape
from ._batches import apply_each, solve_each
from ._boards import BoardReader
from ._keywords import Board, File, Keywords, RunKeywords, check_int
from ._result_types import Analysis, Batch, Distribution, Solutions
from ._search import SearchPlan
from ._source import Source

#: The side of a puzzle whose settings give no size, as in the command.
_DEFAULT_SIDE: int = 10


def _seed(seed: int | None) -> int:
    return random.SystemRandom().getrandbits(32) if seed is None else check_int("seed", seed, 0)


def _pars(par: int | tuple[int, int] | range) -> tuple[int, int]:
    """Returns the lowest and the highest par, both included."""
    if isinstance(par, range) and par.step == 1:
        par = (par.start, par.stop - 1)
    low, high = par if isinstance(par, tuple | list) and len(par) == 2 else (par, par)
    return check_int("par", low, 0), check_int("par", high, 0)


def _runs(moves: Any) -> list[Run]:
    """Validates the `moves` of a level."""
    try:
        pairs = [(button, amount) for button, amount in moves]
    except (TypeError, ValueError):
        raise TypeError("`moves` must be a list of (button, amount)") from None
    return [
        (check_int("button", button, 0), check_int("amount", amount, -MAX_STEPS - 1, MAX_STEPS))
        for button, amount in pairs
    ]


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
        self._init_from_source(Source.of(keywords), lambda: _DEFAULT_SIDE)

    def _init_from_source(self, source: Source, size: Callable[[], object]) -> None:
        """Initialises from settings. If they give no size, it calls `size()` for one."""
        made = source.puzzle()
        if made is None:
            source = source.sized(size())
            made = source.puzzle()
        assert made is not None
        self._init_from_native(source, made)

    def _init_from_native(self, source: Source, puzzle: native.Puzzle) -> Self:
        self._source = source
        self._puzzle = puzzle
        self._arrays = ArrayConverter(puzzle, source.nodes)
        self._boards = BoardReader(source, self._arrays)
        #: A copy that takes arrays to be in the order of its cells. Levels are given this one.
        self._ordered: Puzzle | None = None
        self._symmetries: native.Symmetries | None = None
        #: The cached result of `_prepared({})`, which keeps the common call of `solve` fast.
        self._default_solver: tuple[native.Solver, native.Runner] | None = None
        self._solvers: dict[tuple[str, str, bool], native.Solver] = {}
        return self

    def __getstate__(self) -> tuple[Source]:
        if self._source.puzzle() == self._puzzle:
            return (self._source,)
        # Its size or its holes came from a board and are not in the settings, so store it as JSON.
        return (Source({}, self._source.options, native.Entry.all_on(self._puzzle).json()),)

    def __setstate__(self, state: tuple[Source] | Source) -> None:
        # douse 0.1.1 pickled the source without a tuple, and its text may need migrating.
        source = state.upgraded() if isinstance(state, Source) else state[0]
        made = source.puzzle()
        assert made is not None
        self._init_from_native(source, made)

    def __eq__(self, other: object) -> bool:
        return self._puzzle == other._puzzle if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.shape, self.mod, self.buttons))

    def __repr__(self) -> str:
        stops = " and stops" if self.stops else ""
        return f"<Puzzle of shape {self.shape}, mod {self.mod}, with {self.buttons} buttons{stops}>"

    @property
    def shape(self) -> Shape:
        """The shape of a board: rows and columns, or flat for a ring, a hexagon or a wiring."""
        return self._arrays.shape

    @property
    def mod(self) -> int:
        """The number of states of a cell."""
        return self._arrays.modulus

    @property
    def stops(self) -> bool:
        """Whether the dials have end stops, and so do not wrap round."""
        return self._puzzle.has_stops()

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

    @property
    def nodes(self) -> list[Hashable] | None:
        """The node of each cell and button, if `graph` was an object or a list."""
        return list(self._source.nodes.names) if self._source.nodes else None

    def board(self, board: Board) -> NDArray[Any]:
        """A board in any form, as an array of states, with 0 in a hole."""
        entry, shape = self._boards.entry(board)
        return self._arrays.board(entry.board(), shape)

    def all_on(self) -> NDArray[Any]:
        """The board with every cell at 1."""
        return self._arrays.board(native.Entry.all_on(self._puzzle).board(), self.shape)

    def lit(self, cells: str | Iterable[Hashable]) -> NDArray[Any]:
        """The board with the named cells at 1, such as "r1c2,r3c3", and the others at 0."""
        return self._arrays.board(self._boards.lit(cells).board(), self.shape)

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
        entry, shape = self._boards.entry(board)
        if options or checkpoint is not None or executor is not None or shards is not None:
            return self._solve(entry, shape, options, SearchPlan(checkpoint, executor, shards))
        solver, runner = self._default_solver or self._prepared({})
        answer = solver.solve(entry, bool(self._source.options.closest), runner)
        return Answer(answer, self._arrays, shape, runner)

    def solve_batch(
        self,
        boards: ArrayLike | Iterable[Board],
        *,
        presses: bool = False,
        **options: Unpack[RunKeywords],
    ) -> Batch:
        """Solves an array of shape (N, rows, columns) or (N, cells), or a list of boards.

        An array of any type and order is read where it lies. The time limit is for each board.
        """
        array = self._boards.batch(boards)
        if array is None:
            return self._solve_each(self._boards.stack(boards), presses, options)
        # If boards are slow to solve, validate them all first, so that an error is raised at once.
        in_place = self._prepared(options)[0].is_quick()
        return self._boards.call_with_states(
            array, lambda states: self._solve_each(states, presses, options), in_place
        )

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

    def apply(self, board: Board, presses: ArrayLike | Mapping[Any, int]) -> Any:
        """The board after some presses, given as an answer gives them. A dict by node gives a dict.

        Either may be an array of many along the first axis. The result is then too, as `uint8`.
        """
        self._puzzle.refuse_stops("applying presses in no order")
        return self._apply(board, self._boards.amounts(presses, may_be_many=True))

    def _apply(self, board: Board, amounts: NDArray[np.uint8]) -> Any:
        boards = self._boards.batch(board, may_be_one=True)
        if boards is not None:
            return self._boards.call_with_states(
                boards, lambda states: self._apply_each(states, amounts)
            )
        entry, shape = self._boards.entry(board)
        if amounts.ndim == 2:
            copies = np.broadcast_to(entry.board().reshape(shape), (len(amounts), *shape))
            return self._apply_each(copies, amounts)
        return self._like(board, entry.apply(amounts), shape)

    def _like(self, board: Board, states: Bytes, shape: Shape) -> Any:
        """Converts states to a dict by node if `board` is one, and otherwise to an array."""
        nodes, after = self._source.nodes, self._arrays.board(states, shape)
        if nodes and nodes.are_keys_of(board):
            return dict(zip(nodes.names, after.tolist(), strict=True))
        return after

    def press(self, board: Board, button: int | tuple[int, int] | Hashable, times: int = 1) -> Any:
        """The board after a press. A button is a flat index, (row, column) from 0, or a name.

        If the board is a dict or a Series by node, the button is a node. A dict gives a dict.
        With `stops`, a move that would pass one raises `ValueError`.
        """
        if (
            self._boards.has_fast_path
            and (after := self._puzzle.press(board, button, times)) is not None
        ):
            return after
        if self.stops:
            return self._press_within_stops(board, button, times)
        presses = np.zeros(self._arrays.press_shape(self.shape), np.int64)
        least = 0 if self._puzzle.turns() == "up" else -sys.maxsize
        amount = check_int("times", times, least, sys.maxsize) % self.mod
        presses.flat[self._boards.slot(board, button, presses.shape)] = amount
        return self._apply(board, self._arrays.amounts(presses))

    def _press_within_stops(self, board: Board, button: Any, times: int) -> Any:
        amount = check_int("times", times, -MAX_STEPS, MAX_STEPS)
        slot = self._boards.slot(board, button, self._arrays.press_shape(self.shape))
        boards = self._boards.batch(board, may_be_one=True)
        if boards is None:
            entry, shape = self._boards.entry(board)
            return self._like(board, entry.press_by(slot, amount), shape)
        after = self._arrays.states("boards", boards).reshape(-1, self._arrays.places).copy()
        for index, states in enumerate(after):
            try:
                states[:] = native.Entry(self._puzzle, states, None).press_by(slot, amount)
            except ValueError as error:
                raise ValueError(f"boards[{index}]: {error}") from None
        return self._arrays.boards(after.reshape(boards.shape))

    def is_solved(self, board: Board) -> Any:
        """Whether a board meets the target. For an array of many, an array of `bool`."""
        entry = native.Entry.from_array(self._puzzle, board) if self._boards.has_fast_path else None
        boards = None if entry else self._boards.batch(board, may_be_one=True)
        if boards is None:
            return (entry or self._boards.entry(board)[0]).is_solved()
        solved, runner = np.zeros(len(boards), np.bool_), self._source.options.runner()
        self._boards.call_with_states(
            boards, lambda states: self._puzzle.is_solved_each(states, solved, runner)
        )
        return solved

    def canonical(self, boards: Board) -> NDArray[Any]:
        """Each board's least image in reading order, under the symmetries of the rules.

        Those are the rotations, mirrorings and shifts round a torus that keep the cells, the
        buttons, their costs and the target. Many boards come back as `uint8`, and one as `int64`.

        >>> Puzzle(size=2).canonical([[1, 0], [0, 0]])
        array([[0, 0],
               [0, 1]])
        """
        runner = self._source.options.runner()
        symmetries = self._symmetries = self._symmetries or native.Symmetries(self._puzzle, runner)
        array = self._boards.batch(boards, may_be_one=True)
        if array is None:
            entry, shape = self._boards.entry(boards)
            form = np.empty(self._arrays.places, np.uint8)
            symmetries.canonicalize(entry.board()[np.newaxis], form, runner)
            return self._arrays.board(form, shape)
        forms = np.empty(array.shape, np.uint8)
        self._boards.call_with_states(
            array, lambda states: symmetries.canonicalize(states, forms.ravel(), runner)
        )
        return self._arrays.boards(forms)

    def matrix(self) -> Integers:
        """The steps of a press: a row for each button and a column for each cell, as `matrix=`.

        Holes and cells with no button keep their places, as zeros. After some presses, a board is
        `(board.ravel() + presses.ravel() @ matrix) % mod`. With `stops`, nothing is reduced: the
        steps keep their sign and size.
        """
        shape = (self._puzzle.slots(), self._arrays.places)
        return self._puzzle.matrix().reshape(shape)

    def analyze(self) -> Analysis:
        """Counts the puzzle's solutions and solvable boards."""
        rank, nullity, basis_size, counts = self._puzzle.analyze(self._source.options.runner())
        each, solvable, one_in = (None if digits is None else int(digits) for digits in counts)
        return Analysis(rank, nullity, basis_size, each, solvable, one_in)

    def quiet_patterns(self, limit: int | None = None) -> Integers:
        """A basis of the presses that change no cell that counts, along the first axis.

        The basis is complete unless `limit` is given.
        """
        self._puzzle.refuse_stops("listing quiet patterns")
        wanted = self.analyze().basis_size
        if limit is not None:
            wanted = min(wanted, check_int("limit", limit, 0))
        solver, runner = self._prepared({})
        patterns = self._stacked_presses(solver.quiet_patterns(wanted, runner), self.shape)
        if len(patterns) < wanted:
            raise ValueError(
                f"there is room for {len(patterns)} of the {wanted} quiet patterns; give a `limit`"
            )
        return patterns

    def distribution(self, **options: Unpack[RunKeywords]) -> Distribution:
        """Counts the boards of each minimum. It takes up to 2^28 solvable boards.

        With `closest`, it counts all boards by the cells that must stay wrong.
        """
        solver, runner = self._prepared(options)
        if self._is_closest(options):
            digits, hardest = solver.distance_distribution(runner)
            if digits is None:
                raise ValueError(
                    "the counts have over 4,000 digits; the command gives a worst board"
                )
            counts = [int(count) for count in digits]
        else:
            counts, hardest = solver.distribution(runner)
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
        pars = _pars(par)
        solver, runner = self._prepared_for_minima("levels", options)
        pack = (bool(ramp), bool(unique), None if symmetry is None else str(symmetry))
        entries = solver.levels(pars, check_int("count", count, 0), _seed(seed), pack, runner)
        return [self._level(entry) for entry in entries]

    def random_boards(
        self,
        count: int,
        *,
        seed: int | None = None,
        solvable: bool = False,
        par: int | tuple[int, int] | range | None = None,
    ) -> NDArray[Any]:
        """Uniformly random boards, as `uint8` along the first axis. They may repeat.

        With `solvable`, only those that are. With `par`, their proved minima are spread evenly from
        low to high, both included, or to the hardest that is found.
        """
        if solvable not in (False, True):
            raise TypeError(f"`solvable` must be True or False, not {solvable!r}")
        boards = np.empty((check_int("count", count, 0), *self.shape), np.uint8)
        if par is None:
            runner = self._source.options.runner()
            self._puzzle.random_boards(_seed(seed), bool(solvable), boards.ravel(), runner)
        else:
            solver, runner = self._prepared({"any": False})
            solver.fill_by_par(_pars(par), _seed(seed), boards.ravel(), runner)
        return self._arrays.boards(boards)

    def _prepared(self, keywords: Mapping[str, Any]) -> tuple[native.Solver, native.Runner]:
        """Returns the solver for these run keywords, preparing it at the first use."""
        options = self._source.options.updated(keywords)
        runner = options.runner()
        key = (options.engine, options.simd, bool(options.any))
        if key not in self._solvers:
            self._solvers[key] = native.Solver(self._puzzle, *key, runner)
        if not keywords:
            self._default_solver = self._solvers[key], runner
        return self._solvers[key], runner

    def _is_closest(self, keywords: Mapping[str, Any]) -> bool:
        return bool(keywords.get("closest", self._source.options.closest))

    def _prepared_for_minima(
        self, work: str, keywords: Mapping[str, Any]
    ) -> tuple[native.Solver, native.Runner]:
        """Like `_prepared`, for work that needs true minima, so neither `any` nor `closest`."""
        if self._is_closest(keywords):
            raise ValueError(f"{work} cannot honour `closest`; give closest=False")
        return self._prepared({**keywords, "any": False})

    def _solutions(
        self, board: Board, only_least: bool, limit: int, options: Mapping[str, Any]
    ) -> Solutions:
        entry, shape = self._boards.entry(board)
        solver, runner = self._prepared_for_minima("a list of solutions", options)
        limit = check_int("limit", limit, 1, sys.maxsize)
        answer, amounts, complete = solver.all_solutions(entry, only_least, limit, runner)
        presses = self._stacked_presses(amounts, shape)
        return Solutions(Answer(answer, self._arrays, shape, runner), presses, complete)

    def _solve(
        self, entry: native.Entry, shape: Shape, options: Mapping[str, Any], search: SearchPlan
    ) -> Answer:
        solver, runner = self._prepared(options)
        answer = search.solve(solver, runner, entry, self._source.options.updated(options))
        return Answer(answer, self._arrays, shape, runner)

    def _level(self, entry: native.Entry) -> Level:
        shape = self._boards.shape_of(entry)
        board = self._arrays.board(entry.board(), shape)
        if self._boards.has_ambiguous_order and self._ordered is None:
            # A level's puzzle must take back its board, which is in the order of the cells.
            source = replace(self._source, is_ordered=True)
            self._ordered = Puzzle.__new__(Puzzle)._init_from_native(source, self._puzzle)
        level = Level(self._ordered or self, board, entry.name(), entry.par(), line=entry.line())
        if (net := entry.net_presses()) is not None:
            # A claim of the wrong length stays flat, for `check` to report.
            fits = len(net) == self._puzzle.slots()
            presses = np.array(net, np.int64).reshape(
                self._arrays.press_shape(shape) if fits else -1
            )
            level = replace(level, presses=presses)
        if self.stops:
            return replace(level, moves=entry.moves())
        amounts = entry.presses()
        if amounts is None:
            return level
        return replace(
            level, presses=self._arrays.presses(amounts, self._arrays.press_shape(shape))
        )

    def _stacked_presses(self, amounts: Bytes, board_shape: Shape) -> Integers:
        count = len(amounts) // max(self._puzzle.slots(), 1)
        return self._arrays.presses(amounts, (count, *self._arrays.press_shape(board_shape)))

    def _solve_each(self, states: NDArray[Any], presses: bool, options: Mapping[str, Any]) -> Batch:
        solver, runner = self._prepared(options)
        return solve_each(solver, runner, self._arrays, states, presses, self._is_closest(options))

    def _apply_each(self, states: NDArray[Any], amounts: NDArray[np.uint8]) -> NDArray[Any]:
        return apply_each(self._source.options.runner(), self._arrays, states, amounts)


@dataclass(frozen=True, eq=False)
class Level:
    """A board with its puzzle, and what is claimed of it.

    Attributes:
        par: The minimum that is claimed: with `costs`, a cost.
        presses: The solution that is claimed: with `stops`, each button's net amount.
        line: The line on which it was read, from 1; otherwise 0.
        moves: With `stops`, the solution that is claimed, in order, as for an `Answer`.
    """

    puzzle: Puzzle
    board: NDArray[Any]
    name: str | None = None
    par: int | None = None
    presses: Integers | None = None
    line: int = 0
    moves: list[Run] | None = None

    def solve(self, **options: Unpack[RunKeywords]) -> Answer:
        """Solves the board."""
        return self.puzzle._solve(self._entry(), np.shape(self.board), options, SearchPlan())

    def check(self, **options: Unpack[RunKeywords]) -> Check:
        """Solves the board, and compares what is claimed."""
        solver, runner = self.puzzle._prepared_for_minima("check", options)
        verdict, status, least = solver.check(self._entry(), runner)
        if not self.puzzle._puzzle.has_costs():
            return Check(self, verdict, status, least)
        moves = solver.solve(self._entry(), False, runner).count()
        return Check(self, verdict, status, moves, least)

    def to_json(self) -> str:
        """A line that `douse.read` and the command take back with no settings."""
        return self._entry().json()

    def _entry(self) -> native.Entry:
        boards = self.puzzle._boards
        entry, _ = boards.entry(self.board)
        par = None if self.par is None else check_int("par", self.par, 0)
        if self.moves is not None:
            if not self.puzzle.stops:
                raise ValueError("`moves` is for a puzzle with `stops`")
            net = None if self.presses is None else boards.net_amounts(self.presses).tolist()
            return entry.with_claims(self.name, par, None).with_moves(_runs(self.moves), net)
        if self.puzzle.stops and self.presses is not None:
            raise ValueError("with `stops` the order matters, so `presses` needs `moves` beside it")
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
