"""Validates NumPy arrays, and converts them to and from the library's flat bytes.

Numbers never pass through text. An error names the index of the first wrong value.
"""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from _douse import native

from ._graphs import Nodes
from ._labels import refuse_labels

Bytes: TypeAlias = NDArray[np.uint8]
Integers: TypeAlias = NDArray[np.int64]
Shape: TypeAlias = tuple[int, ...]

_NUMERAL: re.Pattern[str] = re.compile(r"[-+]?[0-9]{1,18}")
#: A matrix is converted this many entries at a time, so that no full-size copy is made.
_BLOCK: int = 1 << 16
#: The largest magnitude of a matrix entry, or of a run's amount.
MAX_STEPS: int = 2**31 - 1


def _refuse_masks_and_labels(name: str, value: Any, depth: int = 3) -> None:
    """Raises for masked values or pandas labels, even inside lists, since `asarray` drops them."""
    if isinstance(value, np.ndarray):
        if type(value) is not np.ndarray and np.ma.is_masked(value):
            raise ValueError(f"`{name}` has masked values; fill them, and give holes as `shape`")
        if value.dtype != object:
            return
        value = value.ravel()
    elif isinstance(value, str | bytes) or not isinstance(value, Sequence):
        return refuse_labels(name, value)
    if depth > 0 and not set(map(type, value)) <= {int, bool, float, str}:
        for item in value:
            _refuse_masks_and_labels(name, item, depth - 1)


def as_numbers(name: str, value: Any) -> NDArray[Any] | None:
    """The value as an array of numbers, or None if it is text, is ragged, or has words or holes."""
    if isinstance(value, str | bytes | os.PathLike):
        return None
    _refuse_masks_and_labels(name, value)
    try:
        array = np.asarray(value)
        if array.dtype == object and array.ndim > 0:
            array = np.array(array.tolist())
    except ValueError:
        return None
    if array.dtype.kind in "OU":
        return None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` must hold whole numbers, not {array.dtype}")
    return array


def _raise_at_first(
    name: str, array: NDArray[Any], is_wrong: NDArray[np.bool_], cause: str, first: int = 0
) -> None:
    """Raises for the first value that `is_wrong`. `first` is added to the row in the message."""
    if is_wrong.any():
        place = np.unravel_index(is_wrong.argmax(), array.shape)
        index = ", ".join(map(str, [first + place[0], *place[1:]]))
        raise ValueError(f"{name}[{index}] is {array[place]}, {cause}")


def _check_range(
    name: str, array: NDArray[Any], least: int, most: int, cause: str, first: int = 0
) -> None:
    if array.dtype.kind == "f":
        _raise_at_first(name, array, array != np.floor(array), "which is not a whole number", first)
    if array.size and not (least <= array.min().item() and array.max().item() <= most):
        # A narrow float would round the limits themselves.
        wide = array.astype(np.float64) if array.dtype.kind == "f" else array
        _raise_at_first(name, array, (wide < least) | (wide > most), cause, first)


class Matrix:
    """The setting `matrix` or `equations`, which the library holds in a byte a step if it can."""

    def __init__(self, array: NDArray[Any], keyword: str = "matrix") -> None:
        self.keyword = keyword
        self.shape = height, width = array.shape
        rows = max(1, _BLOCK // width)
        cause = f"but a step is within ±{MAX_STEPS}"

        def blocks() -> Iterator[NDArray[np.int32]]:
            for first in range(0, height, rows):
                block = array[first : first + rows]
                if block.dtype.kind == "f" or block.itemsize > 2:
                    _check_range(keyword, block, -MAX_STEPS, MAX_STEPS, cause, first)
                yield block.astype(np.int32, order="C").ravel()

        self.native = native.Matrix(height, width, blocks(), keyword == "equations")

    def __reduce__(self) -> tuple[type[Self], tuple[NDArray[Any], str]]:
        # The library has a row for each button.
        steps = self.native.steps().reshape(
            self.shape, order="C" if self.keyword == "matrix" else "F"
        )
        narrowest = np.result_type(*map(np.min_scalar_type, [steps.min(), steps.max()]))
        return type(self), (steps.astype(narrowest), self.keyword)


class ArrayConverter:
    """Converts the boards and presses of one puzzle between NumPy arrays and flat bytes."""

    def __init__(self, puzzle: native.Puzzle, nodes: Nodes | None) -> None:
        self.puzzle = puzzle
        self.nodes = nodes
        self.modulus = puzzle.modulus()
        self.places = puzzle.places()
        self.shape: Shape = tuple(puzzle.shape())
        self.signed: Integers = np.array(puzzle.signed_amounts(), np.int64)
        symbols = puzzle.symbols()
        #: If `states` are numbers such as [12, 3, 6, 9], the state of each. Otherwise empty.
        self.numerals = {
            int(text): state for state, text in enumerate(symbols) if _NUMERAL.fullmatch(text)
        }
        if all(number == state for number, state in self.numerals.items()):
            self.numerals = {}
        self.symbols: NDArray[Any] = np.array(symbols)
        if len(self.numerals) == self.modulus:
            self.symbols = np.array(list(self.numerals))

    def press_shape(self, board_shape: Shape) -> Shape:
        """The shape of the presses that go with a board."""
        return (self.puzzle.slots(),) if self.puzzle.is_wiring() else board_shape

    def fits(self, shape: Shape) -> bool:
        """Whether a board can have this shape: its own, flat, or for a wiring any rectangle."""
        is_folded = (
            self.puzzle.is_wiring() and len(shape) == 2 and shape[0] * shape[1] == self.places
        )
        return shape in (self.shape, (self.places,)) or is_folded

    def as_batch(self, boards: Any) -> NDArray[Any] | None:
        """Returns an array of many boards, or None if the value is not one or is a single board."""
        array = as_numbers("board", boards)
        if array is None or self.fits(array.shape) or not self.fits(array.shape[1:]):
            return None
        return array

    def check_shape(self, name: str, shape: Shape, leading: int = 0) -> None:
        """Raises unless the axes after the `leading` ones are those of a board."""
        if self.fits(shape[leading:]):
            return
        shapes = dict.fromkeys([self.shape, (self.places,)])
        wanted = " or ".join(str(("N",) * leading + each).replace("'", "") for each in shapes)
        raise ValueError(f"`{name}` has the shape {shape}, but the puzzle takes {wanted}")

    def holes(self) -> NDArray[np.bool_]:
        """Which places have no cell."""
        return np.logical_not(native.Entry.all_on(self.puzzle).board())

    def states(self, name: str, array: NDArray[Any]) -> Bytes:
        """Validates the values of one board or many, and returns them as flat states."""
        holes: NDArray[np.bool_] = np.zeros((), np.bool_)
        if self.puzzle.cells() < self.places:
            holes = np.resize(self.holes(), array.shape)
            _raise_at_first(name, array, holes & (array != 0), "but that is a hole")
        if not self.numerals:
            cause = f"but the states of mod={self.modulus} are 0 to {self.modulus - 1}"
            _check_range(name, array, 0, self.modulus - 1, cause)
            return array.astype(np.uint8, order="C", copy=False).ravel()
        is_known = holes | np.isin(array, list(self.numerals))
        _raise_at_first(name, array, ~is_known, "which is not one of `states`")
        states = np.zeros(array.shape, np.uint8)
        for number, state in self.numerals.items():
            states[(array == number) & ~holes] = state
        return states.ravel()

    def boards(self, states: NDArray[np.uint8]) -> NDArray[Any]:
        """Converts many boards for the user. They stay `uint8` unless `states` are numbers."""
        return self.board(states.ravel(), states.shape) if self.numerals else states

    def board(self, states: Bytes, shape: Shape) -> NDArray[Any]:
        """Converts flat states to an array for the user. It is the inverse of `states`."""
        if not self.numerals:
            return states.astype(np.int64).reshape(shape)
        board: NDArray[Any] = self.symbols[states].reshape(shape)
        board[np.resize(self.holes(), shape)] = "_" if board.dtype.kind == "U" else 0
        return board

    def amounts(
        self, presses: Any, may_be_many: bool = False, is_claim: bool = False
    ) -> NDArray[np.uint8]:
        """Validates presses, and returns how far each button turns forward: a row for each board.

        A level's claim may press a button all the way round, as it may in the command.
        """
        array = as_numbers("presses", presses)
        slots = self.puzzle.slots()
        if array is None:
            raise TypeError(f"`presses` must be an array of {slots} whole numbers")
        shapes = [(slots,), self.press_shape(self.shape)]
        is_many = may_be_many and array.shape not in shapes and array.shape[1:] in shapes
        if not is_many and not self.puzzle.is_wiring():
            self.check_shape("presses", array.shape)
        elif not is_many and array.shape != (slots,):
            raise ValueError(
                f"`presses` has the shape {array.shape}, but there are {slots} buttons"
            )
        is_up = self.puzzle.turns() == "up"
        most = 254 if is_up and is_claim else self.modulus - 1
        least = 0 if is_up else -most
        _check_range("presses", array, least, most, f"but a button takes {least} to {most}")
        if least < 0 and array.dtype.kind in "if":
            # This reduces mod M, since a negative index counts from the end.
            array = np.arange(self.modulus, dtype=np.uint8)[array.astype(np.int16)]
        amounts = array.astype(np.uint8, order="C", copy=False)
        return amounts.reshape((len(array), slots) if is_many else slots)

    def net_amounts(self, presses: Any) -> Integers:
        """Validates the presses that a level with stops claims. A check judges their number."""
        array = as_numbers("presses", presses)
        if array is None or array.ndim not in (1, 2):
            raise TypeError(f"`presses` must be an array of {self.puzzle.slots()} whole numbers")
        _check_range("presses", array, -(2**53), 2**53, "which is past ±2^53")
        return array.astype(np.int64).ravel()

    def presses(self, amounts: Bytes, shape: Shape) -> Integers:
        """Converts forward amounts for the user: signed, if buttons turn both ways."""
        return self.signed[amounts].reshape(shape)
