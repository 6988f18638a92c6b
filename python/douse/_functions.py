"""The module-level functions. Each makes a `Puzzle` for one call, sized by its input if need be."""

import math
from collections.abc import Hashable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import IO, Any, Unpack

from numpy.typing import ArrayLike

from _douse import native

from ._answer import Answer
from ._arrays import Shape, as_numbers
from ._keywords import Board, File, Keywords, check_int
from ._puzzle import Check, Level, Puzzle
from ._result_types import Batch
from ._search import SearchPlan
from ._source import Source


def _puzzle_for_shape(source: Source, name: str, shape: Shape) -> Puzzle:
    """The puzzle of some settings, sized by the shape of a board if it has to be."""

    def size() -> object:
        if len(shape) == 1 and source.settings.get("rule") == '"ring"':
            return shape[0]
        if len(shape) == 1 and source.settings.get("preset") == '"plates"':
            # No size will do without the links, so let the library ask for those.
            source.sized(shape[0]).puzzle()
        if len(shape) != 2 or 0 in shape:
            raise ValueError(f"`{name}` is not in rows and columns; reshape it, or give `size`")
        return shape

    wiring = source.settings.get("buttons", source.settings.get("wiring", ""))
    if shape and str(wiring)[:1] == "[" and "size" not in source.settings:
        # Lists of indices do not show a last cell that no button turns.
        source = source.sized(math.prod(shape))
    puzzle = Puzzle.__new__(Puzzle)
    puzzle._init_from_source(replace(source, cells=math.prod(shape)) if shape else source, size)
    return puzzle


def _without_labels(source: Source, name: str, boards: Any) -> tuple[Source, Any]:
    """Strips labels from boards. If those fixed the order, the returned source records that."""
    boards, is_by_name = source.without_labels(name, boards)
    return (replace(source, is_ordered=True) if is_by_name else source), boards


def _puzzle_of(source: Source, entry: native.Entry, record: str | None) -> Puzzle:
    """The puzzle of an entry that was read from text."""
    # A JSON object can override the graph with rules of its own. The nodes then no longer apply.
    made = source.nodes and source.puzzle()
    nodes = source.nodes if made == entry.puzzle() else None
    source = replace(source, record=record, nodes=nodes, cells=entry.puzzle().places())
    return Puzzle.__new__(Puzzle)._init_from_native(source, entry.puzzle())


def solve(
    board: Board | None = None,
    *,
    all_on: int | tuple[int, int] | None = None,
    lit: str | Iterable[Hashable] | None = None,
    checkpoint: str | File | None = None,
    executor: Executor | None = None,
    shards: int | None = None,
    **keywords: Unpack[Keywords],
) -> Answer:
    """Finds the fewest presses for a board, the all-on board of a size, or some `lit` cells.

    Unless the keywords give a size, the board does. For many boards, make a `Puzzle`.
    `Puzzle.solve` describes `checkpoint`, `executor` and `shards`.

    >>> solve([[3, 3, 3], [3, 0, 0], [3, 0, 0]], preset="safe")
    Answer(status='minimum', count=1)
    >>> solve(all_on=19).count
    141
    >>> solve(lit=["r1c1", "r1c2", "r2c1"], size=2, costs=[[9, 1], [1, 1]])
    Answer(status='minimum', count=1, cost=9)
    """
    source = Source.of(keywords)
    search = SearchPlan(checkpoint, executor, shards)
    if sum(given is not None for given in (board, all_on, lit)) != 1:
        raise TypeError("give one of `board` and `all_on`, or else `lit`")
    if lit is not None:
        if source.puzzle() is None:
            raise TypeError("`lit` does not show the board's size; give `size`")
        puzzle = _puzzle_for_shape(source, "lit", ())
        return puzzle._solve(puzzle._boards.lit(lit), puzzle.shape, {}, search)
    if all_on is not None:
        if "size" in source.settings:
            raise TypeError("`all_on` is the size; drop `size`")
        sides = all_on if isinstance(all_on, tuple | list) else [all_on]
        size = "x".join(str(check_int("all_on", side, 1)) for side in sides)
        puzzle = _puzzle_for_shape(source.sized(size), "all_on", ())
        return puzzle._solve(native.Entry.all_on(puzzle._puzzle), puzzle.shape, {}, search)
    source, board = _without_labels(source, "board", board)
    array = as_numbers("board", board)
    if array is not None:
        puzzle = _puzzle_for_shape(source, "board", array.shape)
        return puzzle._solve(*puzzle._boards.entry(array), {}, search)
    entry, record = source.read_one(board)
    puzzle = _puzzle_of(source, entry, record)
    return puzzle._solve(puzzle._boards.checked(entry), puzzle._boards.shape_of(entry), {}, search)


def solve_batch(
    boards: ArrayLike | Iterable[Board], *, presses: bool = False, **keywords: Unpack[Keywords]
) -> Batch:
    """Solves many boards of one puzzle, as `Puzzle.solve_batch` does.

    Unless the keywords give a size, an array of shape (N, rows, columns) does.
    """
    source, boards = _without_labels(Source.of(keywords), "boards", boards)
    array = as_numbers("boards", boards)
    shape = () if array is None else array.shape[1:]
    puzzle = _puzzle_for_shape(source, "boards[0]", shape)
    return puzzle.solve_batch(boards if array is None else array, presses=presses)


def read(text: str | bytes | File | IO[Any], **keywords: Unpack[Keywords]) -> list[Level]:
    """Every board of a text, a `Path` or an open file, each with its puzzle, its name and its par.

    >>> [(level.name, level.solve().count) for level in read("easy 1 11/10\\nhard 4 11/11")]
    [('easy', 1), ('hard', 4)]
    """
    source = Source.of(keywords)
    levels: list[Level] = []
    for entry, record in source.read(text):
        if not levels or levels[-1].puzzle._puzzle != entry.puzzle():
            puzzle = _puzzle_of(source, entry, record)
        levels.append(puzzle._level(puzzle._boards.checked(entry)))
    return levels


def check(text: str | bytes | File | IO[Any], **keywords: Unpack[Keywords]) -> list[Check]:
    """Checks every level of a pack, as `douse solve --check` does.

    >>> [found.verdict for found in check("easy 1 11/10\\nhard 3 11/11")]
    ['ok', 'wrong_par']
    """
    return [level.check() for level in read(text, **keywords)]
