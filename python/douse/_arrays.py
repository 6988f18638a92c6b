"""NumPy arrays to and from the library's flat bytes. Numbers never pass through text."""

import os
import re
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from _douse import native

Flat: TypeAlias = NDArray[np.uint8]
Integers: TypeAlias = NDArray[np.int64]
Shape: TypeAlias = tuple[int, ...]

_NUMERAL: re.Pattern[str] = re.compile(r"[-+]?[0-9]{1,18}")


def as_numbers(name: str, value: Any) -> NDArray[Any] | None:
    """The value as an array of numbers, or None if it is text, is ragged, or has words or holes."""
    if isinstance(value, str | bytes | os.PathLike):
        return None
    if np.ma.is_masked(value):
        raise ValueError(f"`{name}` has masked values; fill them, and give holes as `shape`")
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


def _refuse(name: str, array: NDArray[Any], is_wrong: NDArray[np.bool_], cause: str) -> None:
    """Raises for the first wrong value, if there is one."""
    if is_wrong.any():
        place = np.unravel_index(is_wrong.argmax(), array.shape)
        raise ValueError(f"{name}[{', '.join(map(str, place))}] is {array[place]}, {cause}")


def _check_range(name: str, array: NDArray[Any], least: int, most: int, cause: str) -> None:
    if array.dtype.kind == "f":
        _refuse(name, array, array != np.floor(array), "which is not a whole number")
    if array.size and not (least <= array.min().item() and array.max().item() <= most):
        _refuse(name, array, (array < least) | (array > most), cause)


class Arrays:
    """The arrays of one puzzle."""

    def __init__(self, puzzle: native.Puzzle) -> None:
        self.puzzle = puzzle
        self.modulus = puzzle.modulus()
        self.places = puzzle.places()
        self.shape: Shape = tuple(puzzle.shape())
        self.signed: Integers = np.array(puzzle.signed_amounts(), np.int64)
        symbols = puzzle.symbols()
        #: The state that each number stands for, if some number is not its own.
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

    def check_shape(self, name: str, shape: Shape, leading: int = 0) -> None:
        """A board may be flat, and a wiring's may be any rectangle."""
        own = shape[leading:]
        is_folded = self.puzzle.is_wiring() and len(own) == 2 and own[0] * own[1] == self.places
        if own in (self.shape, (self.places,)) or is_folded:
            return
        shapes = dict.fromkeys([self.shape, (self.places,)])
        wanted = " or ".join(str(("N",) * leading + each).replace("'", "") for each in shapes)
        raise ValueError(f"`{name}` has the shape {shape}, but the puzzle takes {wanted}")

    def holes(self) -> NDArray[np.bool_]:
        """Which places have no cell."""
        return np.logical_not(self.puzzle.all_on().board())

    def states(self, name: str, array: NDArray[Any]) -> Flat:
        """One board or several of the right shape, as states."""
        holes: NDArray[np.bool_] = np.zeros((), np.bool_)
        if self.puzzle.cells() < self.places:
            holes = np.resize(self.holes(), array.shape)
            _refuse(name, array, holes & (array != 0), "but that is a hole")
        if not self.numerals:
            cause = f"but the states of mod={self.modulus} are 0 to {self.modulus - 1}"
            _check_range(name, array, 0, self.modulus - 1, cause)
            return array.astype(np.uint8, order="C", copy=False).ravel()
        is_known = holes | np.isin(array, list(self.numerals))
        _refuse(name, array, ~is_known, "which is not one of `states`")
        states = np.zeros(array.shape, np.uint8)
        for number, state in self.numerals.items():
            states[(array == number) & ~holes] = state
        return states.ravel()

    def board(self, states: Flat, shape: Shape) -> NDArray[Any]:
        """One board or several, in the form that `states` takes back."""
        if not self.numerals:
            return states.astype(np.int64).reshape(shape)
        board: NDArray[Any] = self.symbols[states].reshape(shape)
        board[np.resize(self.holes(), shape)] = "_" if board.dtype.kind == "U" else 0
        return board

    def amounts(self, presses: Any) -> Flat:
        """Presses, as amounts forward."""
        array = as_numbers("presses", presses)
        slots = self.puzzle.slots()
        if array is None:
            raise TypeError(f"`presses` must be an array of {slots} whole numbers")
        if not self.puzzle.is_wiring():
            self.check_shape("presses", array.shape)
        elif array.shape != (slots,):
            raise ValueError(
                f"`presses` has the shape {array.shape}, but there are {slots} buttons"
            )
        most = self.modulus - 1
        least = 0 if self.puzzle.turns() == "up" else -most
        _check_range("presses", array, least, most, f"but a button takes {least} to {most}")
        return (array.astype(np.int64) % self.modulus).astype(np.uint8).ravel()

    def presses(self, amounts: Flat, shape: Shape) -> Integers:
        """Amounts as they are told: signed, if buttons turn both ways."""
        return self.signed[amounts].reshape(shape)
