"""Where a puzzle came from: enough to read more of its boards, and to make it again."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from _douse import native

from ._arrays import Matrix
from ._graphs import Nodes, read_graph
from ._keywords import Options, Settings, split, warn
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
    nodes: Nodes | None = None

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """The source that some keywords describe."""
        graph = keywords.get("graph")
        if graph is None or isinstance(graph, str | os.PathLike):
            return cls(*split(keywords))
        nodes, edges = read_graph(graph)
        keywords = {**keywords, "graph": edges}
        for key in ["target", "costs"]:
            value = keywords.get(key)
            if isinstance(value, Mapping):
                keywords[key] = nodes.listed(key, value)
            elif isinstance(value, list | tuple | np.ndarray):
                warn(nodes.notes)
        return cls(*split(keywords), nodes=nodes)

    @cached_property
    def _native(self) -> native.Settings:
        matrix = self.settings.get("matrix")
        texts = [(key, text) for key, text in self.settings.items() if not isinstance(text, Matrix)]
        return native.Settings(texts, matrix.native if isinstance(matrix, Matrix) else None)

    def __reduce__(self) -> tuple[type[Self], tuple[Settings, Options, str | None, Nodes | None]]:
        return type(self), (self.settings, self.options, self.record, self.nodes)

    def remark(self, notes: list[str]) -> None:
        """Issues the library's notes. A graph with an order of its own has a better one on that."""
        has_order = self.nodes is not None and self.nodes.own_order is not None
        warn(note for note in notes if not (has_order and note.startswith("the vertices are in")))

    def remark_on_order(self) -> None:
        """Issues the note for a board that has its cells in a row, if there is one."""
        if self.nodes is not None:
            warn(self.nodes.notes)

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
        self.remark(entry.notes())
        return entry, record
