"""Pickles written by douse 0.1.1 name these classes as members of this module."""

from ._puzzle import Check, Level
from ._result_types import Analysis, Batch, Distribution, Solutions

__all__ = ["Analysis", "Batch", "Check", "Distribution", "Level", "Solutions"]
