"""Reads a puzzle's boards, presses and buttons from any form that the user may give.

A graph, or a wiring with named cells, can have two plausible orders of its cells: as they were
given, and sorted. Values that come without names are refused if the two orders would differ.
"""

import contextlib
import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from _douse import native

from ._arrays import ArrayConverter, Bytes, Integers, Shape, as_numbers
from ._keywords import Board, check_int
from ._labels import is_labelled
from ._source import Source, as_text

_Result = TypeVar("_Result")


def _has_ambiguous_order(source: Source, puzzle: native.Puzzle) -> bool:
    try:
        puzzle.check_cell_order(None)
    except ValueError:
        return True
    return source.nodes is not None and source.nodes.has_ambiguous_order


class BoardReader:
    """Reads the boards of one puzzle."""

    def __init__(self, source: Source, arrays: ArrayConverter) -> None:
        self._source = source
        self._arrays = arrays
        self._puzzle = arrays.puzzle
        #: Whether values with no names could be meant in another order than that of the cells.
        self.has_ambiguous_order = not source.is_ordered and _has_ambiguous_order(
            source, self._puzzle
        )
        #: Whether arrays need no conversion or order check, so the native fast path can read them.
        self.has_fast_path = not arrays.numerals and not self.has_ambiguous_order

    def _check_order(self, name: str, states: NDArray[np.uint8]) -> None:
        """Raises unless every board means the same in both orders of the cells."""
        rows = states.reshape(-1, self._arrays.places)
        if self._source.nodes:
            return self._source.nodes.check_order(name, rows)
        for row in rows:
            self._puzzle.check_cell_order(row)

    def _check_shape(self, name: str, shape: Shape, leading: int = 0) -> None:
        if not self._arrays.fits(shape[leading:]) and self._puzzle.is_wiring():
            # If the transposed matrix would fit the board, this raises a more helpful error.
            replace(self._source, cells=math.prod(shape[leading:])).puzzle()
        self._arrays.check_shape(name, shape, leading)

    def entry(self, board: Any) -> tuple[native.Entry, Shape]:
        """A board in any form, and the shape of the arrays that go with it."""
        if (
            self.has_fast_path
            and (entry := native.Entry.from_array(self._puzzle, board)) is not None
        ):
            return entry, board.shape
        board, is_by_name = self._source.without_labels("board", board, self._puzzle)
        entry, shape = self._read(board)
        return (entry if is_by_name else self.checked(entry)), shape

    def checked(self, entry: native.Entry) -> native.Entry:
        """Returns a board that came without names, or raises if its order is ambiguous."""
        if self.has_ambiguous_order:
            self._check_order("board", entry.board())
        return entry

    def batch(self, boards: Any, may_be_one: bool = False) -> NDArray[Any] | None:
        """Many boards as numbers, in the order of the cells. None for anything else."""
        name = "board" if may_be_one else "boards"
        boards, is_by_name = self._source.without_labels(name, boards, self._puzzle)
        array = self._arrays.as_batch(boards) if may_be_one else as_numbers(name, boards)
        if array is None or array.shape == (0,):
            return None
        self._check_shape(name, array.shape, leading=1)
        if self.has_ambiguous_order and not is_by_name:
            self._check_order(name, self._arrays.states("boards", array))
        return array

    def amounts(self, presses: Any, **kind: bool) -> NDArray[np.uint8]:
        """Presses in any form, as `ArrayConverter.amounts` gives them."""
        presses, is_by_name = self._source.without_labels("presses", presses, self._puzzle)
        amounts = self._arrays.amounts(presses, **kind)
        # Only a graph's buttons are in the order of its cells.
        if self.has_ambiguous_order and not is_by_name and "graph" in self._source.settings:
            self._check_order("presses", amounts)
        return amounts

    def net_amounts(self, presses: Any) -> Integers:
        """Presses in any form, as `ArrayConverter.net_amounts` gives them."""
        presses, is_by_name = self._source.without_labels("presses", presses, self._puzzle)
        amounts = self._arrays.net_amounts(presses)
        is_in_doubt = self.has_ambiguous_order and not is_by_name
        if is_in_doubt and "graph" in self._source.settings and len(amounts) == self._arrays.places:
            # Only which amounts are equal matters, and their ranks fit in bytes.
            self._check_order("presses", np.unique(amounts, return_inverse=True)[1].astype("u1"))
        return amounts

    def _read(self, board: Any) -> tuple[native.Entry, Shape]:
        array = as_numbers("board", board)
        if array is not None:
            self._check_shape("board", array.shape)
            columns = array.shape[1] if array.ndim == 2 and self._puzzle.is_wiring() else None
            states = self._arrays.states("board", array)
            return native.Entry(self._puzzle, states, columns), array.shape
        if self._source.record is not None:
            entry = native.Entry.parse(self._puzzle, as_text(board))
        else:
            entry, _ = self._source.read_one(board)
        if entry.puzzle() != self._puzzle:
            raise ValueError(
                "the board has holes, a size or rules that are not this puzzle's; "
                "`douse.solve` takes those from the board"
            )
        return entry, self.shape_of(entry)

    def shape_of(self, entry: native.Entry) -> Shape:
        """The shape of the arrays that go with a board that was read."""
        columns = entry.columns()
        return self._arrays.shape if columns is None else (self._arrays.places // columns, columns)

    def lit(self, cells: str | Iterable[Hashable]) -> native.Entry:
        """The board with some cells or nodes at 1."""
        if isinstance(cells, str):
            return native.Entry.lit(self._puzzle, cells)
        given, nodes = list(cells), self._source.nodes
        if nodes and len(nodes.places.keys() & given) == len(given):
            states = np.zeros(self._arrays.places, np.uint8)
            states[[nodes.places[node] for node in given]] = 1
            return native.Entry(self._puzzle, states, None)
        return native.Entry.lit(self._puzzle, ",".join(map(str, given)))

    def slot(self, board: Board, button: Any, shape: Shape) -> int:
        """The flat index of a button, among presses of a shape."""
        nodes = self._source.nodes
        if nodes and (nodes.are_keys_of(board) or is_labelled(board)):
            if button not in nodes.places:
                raise ValueError(f"{button!r} is no node of the graph")
            return nodes.places[button]
        if isinstance(button, str):
            names = [self._puzzle.button_name(slot) for slot in range(self._puzzle.slots())]
            if button not in names:
                raise ValueError(f"no button is named {button!r}; see `button_names`")
            return names.index(button)
        if isinstance(button, tuple | list) and len(button) == len(shape) == 2:
            row = check_int("row", button[0], 0, shape[0] - 1)
            return row * shape[1] + check_int("column", button[1], 0, shape[1] - 1)
        return check_int("button", button, 0, self._puzzle.slots() - 1)

    def stack(self, boards: Any) -> Bytes:
        """The states of a list of boards, each in any form."""
        if isinstance(boards, str | bytes | Mapping) or not hasattr(boards, "__iter__"):
            raise TypeError(
                "`boards` must be an array or a list of boards; `douse.read` takes text"
            )
        if is_labelled(boards) and boards.ndim == 2:
            boards = [row for _, row in boards.iterrows()]
        states = [np.empty(0, np.uint8)]
        for index, board in enumerate(boards):
            try:
                states.append(self.entry(board)[0].board())
            except ValueError as error:
                raise ValueError(f"boards[{index}]: {error}") from None
        return np.concatenate(states).reshape(-1, *self._arrays.shape)

    def call_with_states(
        self, boards: NDArray[Any], work: Callable[[NDArray[Any]], _Result], in_place: bool = True
    ) -> _Result:
        """Calls `work` on the array itself if `in_place` allows, and else on a validated copy."""
        if in_place and not self._arrays.numerals:
            # The library validates as it reads. If it fails, `states` below finds the wrong index.
            with contextlib.suppress(ValueError):
                return work(boards)
        return work(self._arrays.states("boards", boards).reshape(boards.shape))
