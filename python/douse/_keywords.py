"""Declares and validates the keyword arguments, and converts them to the library's settings."""

import dataclasses
import difflib
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from _douse import native

from ._arrays import Matrix, as_numbers
from ._json import digits_as_json, to_json

File: TypeAlias = os.PathLike[str]
Board: TypeAlias = str | bytes | File | ArrayLike | Sequence[Any] | Mapping[Any, Any]
#: The settings of a puzzle by the library's keys: JSON, the contents of a file, or numbers.
Settings: TypeAlias = dict[str, str | bytes | Matrix]
#: The keywords that take a matrix: with a row for each button, and with a row for each cell.
MATRICES: tuple[str, str] = ("matrix", "equations")


class RunKeywords(TypedDict, total=False):
    """The keywords that say how to run a search."""

    engine: Literal["auto", "naive", "sweep", "sliced", "direct"]
    simd: Literal["auto", "scalar", "avx2", "avx512", "neon"]
    threads: int | None
    any: bool
    closest: bool
    time_limit: float | None


class Keywords(RunKeywords, total=False):
    """All keywords, with those that describe the puzzle. None is the same as leaving one out."""

    preset: str | None
    size: int | Sequence[int] | str | None
    rule: str | None
    reach: int | None
    stencil: Board | None
    stamp: Board | None
    wiring: str | File | Iterable[Iterable[int]] | None
    buttons: Iterable[Iterable[int]] | None
    matrix: Board | None
    equations: Board | None
    graph: str | File | Iterable[Any] | None
    wrap: bool | None
    mod: int | None
    turns: Literal["up", "both", "any"] | None
    stops: bool | None
    costs: Board | None
    states: str | Sequence[str | int] | None
    on: str | None
    shape: Board | None
    pressable: Board | None
    target: Board | None
    ignore_keys: str | Iterable[str] | None


class Note(UserWarning):
    """A warning that a checkpoint's work must be done again."""


def check_int(name: str, value: Any, least: int, most: int = 2**64 - 1) -> int:
    """Returns an argument as an `int`, or raises unless it is an integer from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"`{name}` must be a whole number, not {value!r}")
    if not least <= int(value) <= most:
        raise ValueError(f"`{name}` must be from {least} to {most}, not {value}")
    return int(value)


def _refuse_unknown(keywords: Iterable[str], known: list[str]) -> None:
    for keyword in keywords:
        if keyword in known:
            continue
        if keyword in _SETTING_KEYS:
            raise TypeError(f"`{keyword}` describes a puzzle, so only a new Puzzle takes it")
        close = difflib.get_close_matches(keyword, known, n=1)
        hint = f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}"
        raise TypeError(f"unexpected keyword `{keyword}`; {hint}")


@dataclasses.dataclass(frozen=True)
class Options:
    """The values of `RunKeywords`."""

    engine: str = "auto"
    simd: str = "auto"
    threads: int | None = None
    any: bool = False
    time_limit: float | None = 60
    closest: bool = False

    def __post_init__(self) -> None:
        for name, value in [("engine", self.engine), ("simd", self.simd)]:
            if not isinstance(value, str):
                raise TypeError(f"`{name}` must be a name, not {value!r}")
        if self.threads is not None:
            check_int("threads", self.threads, 1, 1024)
        for name, switch in [("any", self.any), ("closest", self.closest)]:
            if switch not in (False, True):
                raise TypeError(f"`{name}` must be True or False, not {switch!r}")
        if not isinstance(self.time_limit, numbers.Real | None):
            raise TypeError(f"`time_limit` must be a number of seconds, not {self.time_limit!r}")
        if not (self.time_limit or 0) >= 0:
            raise ValueError(f"`time_limit` must be 0 or more seconds, not {self.time_limit}")

    def updated(self, keywords: Mapping[str, Any]) -> Self:
        """These options, with some replaced."""
        _refuse_unknown(keywords, _OPTION_KEYS)
        return dataclasses.replace(self, **keywords) if keywords else self

    def runner(self) -> native.Runner:
        """The threads and the time limit."""
        return native.Runner(self.threads or 0, self.time_limit or 0)


_OPTION_KEYS: list[str] = [field.name for field in dataclasses.fields(Options)]
_SETTING_KEYS: dict[str, str] = {key.replace("-", "_"): key for key in native.Settings.names()}


def _setting(keyword: str, value: Any) -> str | bytes | Matrix:
    if isinstance(value, os.PathLike):
        return Path(value).read_bytes()
    if isinstance(value, str):
        return to_json(keyword, value)
    if isinstance(value, Mapping):
        raise TypeError(f"`{keyword}` must be text or a list, not a mapping")
    if keyword in MATRICES and (array := as_numbers(keyword, value)) is not None:
        if array.ndim == 2 and array.size:
            return Matrix(array, keyword)
        value = array.astype(int) if array.dtype == bool else array
    if keyword in ("shape", "pressable", "target", "costs") and type(value) is np.ndarray:
        is_mask = keyword in ("shape", "pressable")
        if (is_mask or value.dtype != bool) and (json := digits_as_json(value)):
            return json
    if keyword == "states" and isinstance(value, Sequence) and "," in "".join(map(str, value)):
        raise ValueError("`states`: the name of a state cannot hold a comma")
    return to_json(keyword, value)


def split(keywords: Mapping[str, Any]) -> tuple[Settings, Options]:
    """Splits keywords into the settings of the puzzle and the options of the run."""
    _refuse_unknown(keywords, [*_SETTING_KEYS, *_OPTION_KEYS])
    if all(keywords.get(keyword) is not None for keyword in MATRICES):
        raise ValueError("`matrix` and `equations` both describe the buttons; drop one of them")
    settings: Settings = {
        key: _setting(keyword, keywords[keyword])
        for keyword, key in _SETTING_KEYS.items()
        if keywords.get(keyword) is not None
    }
    return settings, Options(**{key: keywords[key] for key in _OPTION_KEYS if key in keywords})
