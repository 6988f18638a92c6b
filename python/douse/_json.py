"""Converts Python values to the JSON in which the library takes settings and boards."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._labels import refuse_labels

#: The library reads up to 256 MiB of text, and an entry takes two bytes or more.
MAX_ENTRIES: int = 1 << 27


def digits_as_json(array: NDArray[Any]) -> str | None:
    """The fast path for a 2-D array of single digits, which builds no lists. Otherwise None."""
    if array.ndim != 2 or array.dtype.kind not in "biu" or not 0 < array.size <= MAX_ENTRIES:
        return None
    if array.min() < 0 or array.max() > 9:
        return None
    rows = np.full((len(array), 2 * array.shape[1] + 2), ord(","), np.uint8)
    rows[:, 0], rows[:, -2] = ord("["), ord("]")
    np.add(array, np.uint8(ord("0")), out=rows[:, 1:-2:2], casting="unsafe")
    return f"[{rows.tobytes()[:-1].decode()}]"


def to_json(name: str, value: object) -> str:
    """The value of the argument `name` as JSON. ArrayConverter, sets and iterators become lists."""

    def plain(item: Any) -> object:
        if hasattr(item, "__array__"):
            refuse_labels(name, item)
            if np.size(item) > MAX_ENTRIES:
                raise ValueError(f"it has {np.size(item)} entries, past the limit of 2^27")
            return np.asanyarray(item).tolist()
        if isinstance(item, Mapping):
            return dict(item)
        if isinstance(item, set | frozenset) and name != "states":
            return sorted(item)
        if isinstance(item, range | Iterator):
            return list(item)
        raise TypeError(f"a {type(item).__name__} is neither text, a number nor a list")

    try:
        return json.dumps(value, default=plain, ensure_ascii=False, allow_nan=False)
    except TypeError as error:
        raise TypeError(f"`{name}`: {error}") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"`{name}`: {str(error).replace(f'`{name}`', 'it')}") from None
