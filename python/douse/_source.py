"""Where a puzzle came from: enough to read more of its boards, and to make it again."""

import os
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from _douse import native

from ._keywords import Options, Settings, warn
from ._values import to_json


def as_text(value: Any) -> bytes:
    """Text, a file, or lists of words and holes, as the library reads them."""
    if isinstance(value, os.PathLike):
        return Path(value).read_bytes()
    if hasattr(value, "read"):
        value = value.read()
    if isinstance(value, bytes):
        return value
    if not isinstance(value, str):
        value = to_json("board", value)
    return str.encode(value)


@dataclass(frozen=True)
class Source:
    """Settings, and the JSON object or Flip ID that completes them, if there is one."""

    settings: Settings
    options: Options
    record: str | None = None

    @cached_property
    def _native(self) -> native.Settings:
        return native.Settings(list(self.settings.items()))

    def __reduce__(self) -> tuple[type[Self], tuple[Settings, Options, str | None]]:
        return type(self), (self.settings, self.options, self.record)

    def sized(self, size: object) -> Self:
        """The same, with a size."""
        return replace(self, settings=self.settings | {"size": to_json("size", size)})

    def puzzle(self) -> tuple[native.Puzzle, list[str]] | None:
        """The puzzle and the notes on it, if its size is fixed."""
        if self.record is None:
            return self._native.puzzle(self.options.running())
        [(entry, _)] = self.read(self.record)
        return entry.puzzle(), []

    def read(self, text: Any, most: int = sys.maxsize) -> list[tuple[native.Entry, str | None]]:
        """The entries of a text, each with its record. It must have one at least."""
        entries = self._native.read(as_text(text), most, self.options.running())
        if not entries:
            raise ValueError("the input is empty; expected a board, a row a line")
        return entries

    def read_one(self, text: Any) -> tuple[native.Entry, str | None]:
        """The only entry of a text."""
        (entry, record), *others = self.read(text, 2)
        if others:
            line = others[0][0].line()
            raise ValueError(f"line {line}: this is a second board; `douse.read` takes several")
        warn(entry.notes())
        return entry, record
