"""Finds the fewest presses that solve a toggle puzzle, and proves it.

>>> import douse
>>> douse.solve("010/111/010").count
1
>>> douse.Puzzle(size=(4, 6), mod=3).analyze().rank
24

Keywords are the command's flags, with `_` for `-`. A board is text in any form that the command
reads, nested lists, an array, or the path of a file.
"""

from _douse.native import VERSION as __version__

from ._answer import Answer
from ._functions import check, read, solve, solve_batch
from ._keywords import Note
from ._puzzle import Check, Level, Puzzle
from ._result_types import Analysis, Batch, Distribution, Solutions

__all__ = [
    "Analysis",
    "Answer",
    "Batch",
    "Check",
    "Distribution",
    "Level",
    "Note",
    "Puzzle",
    "Solutions",
    "__version__",
    "check",
    "read",
    "solve",
    "solve_batch",
]
