"""A puzzle's boards and buttons, from any of the forms that they may be given in."""

import contextlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from _douse import native

from ._arrays import Arrays, Flat, Shape, as_numbers
from ._keywords import Board, whole
from ._source import Source, as_text

_Result = TypeVar("_Result")


class Boards:
    """Reads the boards of one puzzle."""

    def __init__(self, source: Source, arrays: Arrays) -> None:
        self._source = source
        self._arrays = arrays
        self._puzzle = arrays.puzzle
        #: Whether the library may read an array with no word from here.
        self.is_plain = not arrays.numerals and not (source.nodes and source.nodes.notes)

    def entry(self, board: Any) -> tuple[native.Entry, Shape]:
        """A board in any form, and the shape of the arrays that go with it."""
        if self.is_plain and (entry := self._puzzle.entry(board)) is not None:
            return entry, board.shape
        if self._source.nodes and self._source.nodes.are_keys_of(board):
            board = self._source.nodes.listed("board", board)
        else:
            self._source.remark_on_order()
        array = as_numbers("board", board)
        if array is not None:
            self._arrays.check_shape("board", array.shape)
            columns = array.shape[1] if array.ndim == 2 and self._puzzle.is_wiring() else None
            states = self._arrays.states("board", array)
            return native.Entry(self._puzzle, states, columns), array.shape
        if self._source.record is not None:
            entry = self._puzzle.parse(as_text(board))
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
            return self._puzzle.lit(cells)
        given, nodes = list(cells), self._source.nodes
        if nodes and len(nodes.places.keys() & given) == len(given):
            states = np.zeros(self._arrays.places, np.uint8)
            states[[nodes.places[node] for node in given]] = 1
            return native.Entry(self._puzzle, states, None)
        return self._puzzle.lit(",".join(map(str, given)))

    def slot(self, board: Board, button: Any, shape: Shape) -> int:
        """The flat index of a button, among presses of a shape."""
        nodes = self._source.nodes
        if nodes and nodes.are_keys_of(board):
            if button not in nodes.places:
                raise ValueError(f"{button!r} is no node of the graph")
            return nodes.places[button]
        if isinstance(button, str):
            names = [self._puzzle.button_name(slot) for slot in range(self._puzzle.slots())]
            if button not in names:
                raise ValueError(f"no button is named {button!r}; see `button_names`")
            return names.index(button)
        if isinstance(button, tuple | list) and len(button) == len(shape) == 2:
            row = whole("row", button[0], 0, shape[0] - 1)
            return row * shape[1] + whole("column", button[1], 0, shape[1] - 1)
        return whole("button", button, 0, self._puzzle.slots() - 1)

    def stack(self, boards: Any) -> Flat:
        """The states of a list of boards, each in any form."""
        if isinstance(boards, str | bytes | Mapping) or not isinstance(boards, Iterable):
            raise TypeError(
                "`boards` must be an array or a list of boards; `douse.read` takes text"
            )
        states = [np.empty(0, np.uint8)]
        for index, board in enumerate(boards):
            try:
                states.append(self.entry(board)[0].board())
            except ValueError as error:
                raise ValueError(f"boards[{index}]: {error}") from None
        return np.concatenate(states).reshape(-1, *self._arrays.shape)

    def on_states(
        self, boards: NDArray[Any], work: Callable[[NDArray[Any]], _Result], in_place: bool = True
    ) -> _Result:
        """Has the library work on an array of boards, `in_place` if it can, or else on a copy."""
        self._source.remark_on_order()
        if in_place and not self._arrays.numerals:
            # It checks the values as it reads them. After a fault, `states` says where that is.
            with contextlib.suppress(ValueError):
                return work(boards)
        return work(self._arrays.states("boards", boards).reshape(boards.shape))
