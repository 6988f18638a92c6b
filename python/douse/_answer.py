"""The answer for one board."""

from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from _douse import native

from ._arrays import Arrays, Integers, Shape

Status: TypeAlias = Literal["minimum", "bound", "unsolvable"]


class Answer:
    """The answer for one board. It prints as `--show` does, and draws itself in a notebook.

    Attributes:
        status: "minimum" if the count is proved least, "bound" if not, or "unsolvable".
        count: The moves of the solution; None if there is none.
        cost: With `costs`, what those moves cost, which is then what is least; otherwise None.
        lower_bound: With "bound", what was proved of the count or the cost; otherwise None.
        left: With `closest`, the cells that stay off their target; otherwise None.
        left_lower_bound: With `closest` and "bound", what was proved of those; otherwise None.
        target: With target="uniform", the state that every cell ends at, counted from 0.
    """

    # An answer that was pickled without these has none.
    cost: int | None = None
    left: int | None = None
    left_lower_bound: int | None = None

    def __init__(
        self, answer: native.Answer, arrays: Arrays, shape: Shape, running: native.Running
    ) -> None:
        self.status: Status = answer.status()
        self.count: int | None = answer.count()
        self.lower_bound: int | None = answer.lower_bound()
        self.cost = answer.cost()
        self.left = answer.left()
        self.left_lower_bound = answer.left_lower_bound()
        self.target: int | None = answer.target()
        self._answer = answer
        self._arrays = arrays
        self._shape = shape
        self._running = running

    @cached_property
    def presses(self) -> Integers | None:
        """How often to press each button, shaped like the board; for a wiring, a flat array.

        They are signed under turns="both". None if there is no solution.
        """
        amounts = self._answer.presses(self._running)
        shape = self._arrays.press_shape(self._shape)
        return None if amounts is None else self._arrays.presses(amounts, shape)

    @cached_property
    def witness(self) -> Integers | None:
        """The proof that there is no solution: a weight for each cell, shaped like the board.

        No press changes the weighted sum, and the board's differs from the target's. None if there
        is a solution, or the target is "uniform".
        """
        weights = self._answer.witness(self._running)
        return None if weights is None else weights.astype(np.int64).reshape(self._shape)

    @cached_property
    def _words(self) -> str:
        return self._answer.words(self._running)

    @cached_property
    def _json(self) -> str:
        return self._answer.json(self._running)

    @cached_property
    def _svg(self) -> str | None:
        return self._answer.svg(self._running)

    def to_json(self) -> str:
        """The line that the command prints under `--json`."""
        return self._json

    def __str__(self) -> str:
        return self._words

    def __repr__(self) -> str:
        others = {"cost": self.cost, "left": self.left, "lower_bound": self.lower_bound}
        shown = "".join(f", {name}={value}" for name, value in others.items() if value is not None)
        return f"Answer(status={self.status!r}, count={self.count}{shown})"

    def _repr_svg_(self) -> str | None:
        return self._svg

    def __getstate__(self) -> dict[str, Any]:
        # The solver stays behind, so whatever would need it is worked out now.
        numbers = ["count", "cost", "lower_bound", "left", "left_lower_bound", "target"]
        others = ["status", "presses", "witness", "_words", "_json", "_svg"]
        return {name: getattr(self, name) for name in numbers + others}
