"""The `Answer` class. Each attribute is fetched from the library when it is first read."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from _douse import native

from ._arrays import ArrayConverter, Integers, Shape

Status: TypeAlias = Literal["minimum", "bound", "unsolvable"]
#: Some steps of one button in one direction: its flat index, and a signed amount.
Run: TypeAlias = tuple[int, int]
#: The attributes that only an answer with stops fills in.
_WITH_STOPS: tuple[str, ...] = ("moves", "fewest_runs", "reason")
_Value = TypeVar("_Value")


class _CachedProperty(Generic[_Value]):
    """Like `functools.cached_property`, whose lock in Python 3.11 takes longer than a solve."""

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, answer: object, owner: type | None = None) -> _Value:
        if answer is None:
            return self  # type: ignore[return-value]
        value = self._compute(answer)
        setattr(answer, self._name, value)
        return value


class Answer:
    """The answer for one board. It prints as `--show` does, and draws itself in a notebook."""

    def __init__(
        self, answer: native.Answer, arrays: ArrayConverter, shape: Shape, runner: native.Runner
    ) -> None:
        self._answer = answer
        self._arrays = arrays
        self._shape = shape
        self._runner = runner

    @_CachedProperty
    def status(self) -> Status:
        """It is "minimum" if the count is proved least, "bound" if not, or "unsolvable"."""
        return self._answer.status()

    @_CachedProperty
    def count(self) -> int | None:
        """The moves of the solution; None if there is none."""
        return self._answer.count()

    @_CachedProperty
    def cost(self) -> int | None:
        """With `costs`, the total cost, which is minimised instead of the count; otherwise None."""
        return self._answer.cost()

    @_CachedProperty
    def lower_bound(self) -> int | None:
        """With "bound", a proved lower bound on the count or the cost; otherwise None."""
        return self._answer.lower_bound()

    @_CachedProperty
    def left(self) -> int | None:
        """With `closest`, the cells that stay off their target; otherwise None."""
        return self._answer.left()

    @_CachedProperty
    def left_lower_bound(self) -> int | None:
        """With `closest` and "bound", a proved lower bound on `left`; otherwise None."""
        return self._answer.left_lower_bound()

    @_CachedProperty
    def target(self) -> int | None:
        """With target="uniform", the state that every cell ends at, counted from 0."""
        return self._answer.target()

    @_CachedProperty
    def presses(self) -> Integers | None:
        """How often to press each button, shaped like the board; for a wiring, a flat array.

        They are signed under turns="both". With `stops`, each is the signed sum of the button's
        `moves`, which may pass the modulus. None if there is no solution.
        """
        return self._answer.presses(len(self._shape) == 1, self._runner)

    @_CachedProperty
    def moves(self) -> list[Run] | None:
        """With `stops` and a solution, its runs in order as (button, amount); otherwise None."""
        return self._answer.moves()

    @_CachedProperty
    def fewest_runs(self) -> bool | None:
        """With `moves`, whether no least solution can have fewer runs; otherwise None."""
        return self._answer.fewest_runs()

    @_CachedProperty
    def reason(self) -> Literal["no_whole_turns", "hits_a_stop"] | None:
        """With `stops`, why there is no solution; otherwise None."""
        return self._answer.reason()

    @_CachedProperty
    def presses_by_node(self) -> dict[Hashable, int] | None:
        """The presses as a dict by node, if `graph` was an object or a list; otherwise None."""
        nodes = self._arrays.nodes
        if nodes is None or self.presses is None:
            return None
        return dict(zip(nodes.names, self.presses.tolist(), strict=True))

    @_CachedProperty
    def witness(self) -> Integers | None:
        """The proof that there is no solution: a weight for each cell, shaped like the board.

        No press changes the weighted sum, and the board's differs from the target's. None if there
        is a solution, if the target is "uniform", or with `stops`.
        """
        weights = self._answer.witness(self._runner)
        return None if weights is None else weights.astype(np.int64).reshape(self._shape)

    @_CachedProperty
    def _words(self) -> str:
        return self._answer.words(self._runner)

    @_CachedProperty
    def _json(self) -> str:
        return self._answer.json(self._runner)

    @_CachedProperty
    def _svg(self) -> str | None:
        return self._answer.svg(self._runner)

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
        # The native answer cannot be pickled, so every lazy attribute is computed now.
        numbers = ["count", "cost", "lower_bound", "left", "left_lower_bound", "target"]
        others = ["status", "presses", "presses_by_node", "witness", "_words", "_json", "_svg"]
        return {name: getattr(self, name) for name in [*numbers, *others, *_WITH_STOPS]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Releases that had no stops did not store their attributes.
        vars(self).update(dict.fromkeys(_WITH_STOPS) | state)
