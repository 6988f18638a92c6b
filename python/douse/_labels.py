"""Reads a pandas Series or DataFrame by its labels.

If the labels are the puzzle's names, they give the order. If they only count up, the values are
read by position. Any other labels are an error, since ignoring them could give a wrong answer.
"""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from _douse import native


def is_labelled(value: object) -> bool:
    """Whether it is a Series or a DataFrame, or the type of one. pandas need not be installed."""
    return hasattr(value, "iloc") and hasattr(value, "axes")


def has_labels(value: object) -> bool:
    """Whether it is labelled, or is a list with such an item."""
    if isinstance(value, list | tuple):
        return any(map(is_labelled, set(map(type, value))))
    return is_labelled(value)


def is_default(labels: Sequence[Hashable]) -> bool:
    """Whether these are the labels that pandas makes up: 0, 1, 2 and so on."""
    return all(type(label) is int and label == place for place, label in enumerate(labels))


def have_natural_order(names: Sequence[str]) -> bool:
    """Whether the names, without their numbers, are all the same or are single characters."""
    stems = {re.sub(r"[0-9]+", "", name) for name in names}
    return len(stems) <= 1 or all(len(stem) <= 1 for stem in stems)


def _count_up(labels: Sequence[Hashable]) -> bool:
    names = list(map(str, labels))
    is_sorted = native.natural_order(names) == list(range(len(set(names))))
    return is_sorted and have_natural_order(names)


def _preview(labels: Sequence[Hashable]) -> str:
    return ", ".join(map(repr, labels[:5])) + (", …" if len(labels) > 5 else "")


def _label_error(name: str, labels: Sequence[Hashable], cause: str) -> ValueError:
    return ValueError(
        f"`{name}` has the labels {_preview(labels)}, {cause}; "
        "to read it by position, give `.to_numpy()`"
    )


def refuse_labels(name: str, value: Any) -> None:
    """Raises if the value has labels of its own, in a place where they cannot be read."""
    for axis in value.axes if is_labelled(value) else []:
        if not is_default(axis.tolist()):
            raise _label_error(name, axis.tolist(), "which are not read here")


def matrix_labels(name: str, frame: Any) -> list[list[Hashable] | None]:
    """The labels of a DataFrame's rows and of its columns, where it has its own."""
    labels = [axis.tolist() for axis in frame.axes]
    if "Unnamed: 0" in labels[-1]:
        raise _label_error(name, labels[-1], "so a column may be its index (see `index_col`)")
    return [None if is_default(axis) else axis for axis in labels]


def _positions(labels: list[Hashable], spellings: list[list[Any]]) -> list[int] | None:
    """If the labels are a permutation of one of `spellings`, returns the index of each name."""
    for names in spellings:
        for keys in (labels, map(str, labels)):
            found = {key: place for place, key in enumerate(keys)}
            if len(found) == len(labels) == len(names) and found.keys() == set(names):
                return [found[name] for name in names]
    return None


def strip_labels(
    name: str, value: Any, spellings: list[list[Any]], are_own: bool
) -> tuple[Any, bool]:
    """Strips the labels from a value. Returns it, and whether the labels decided its order.

    Each of `spellings` names every cell, or every button, in order. If they `are_own`, the user
    chose them, and no other labels will do.
    """
    if not is_labelled(value):
        items = [
            strip_labels(name, item, spellings, are_own) if is_labelled(item) else (item, False)
            for item in value
        ]
        return [item for item, _ in items], all(is_by_name for _, is_by_name in items)

    axes, array = [axis.tolist() for axis in value.axes], np.asarray(value)
    if (positions := _positions(axes[-1], spellings)) is not None:
        return array[..., positions], True
    if (positions := _positions(axes[0], spellings)) is not None and array.shape[1] == 1:
        return array[positions], True
    if positions is not None and not is_default(axes[0]):
        raise ValueError(f"`{name}` has the names on its rows; give `.T`, for a row a board")

    # Where each row is a whole board, its label says nothing about the cells.
    has_whole_rows = spellings and len(axes[-1]) == len(spellings[0])
    for labels in axes[-1:] if has_whole_rows else axes:
        if are_own and not is_default(labels):
            raise _label_error(name, labels, f"but the names are {_preview(spellings[0])}")
        if not _count_up(labels):
            raise _label_error(
                name, labels, "which are not the puzzle's names, and do not count up"
            )
    return array, False
