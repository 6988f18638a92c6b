"""The settings that a puzzle was made from. They are kept to read its boards, and to pickle it."""

import contextlib
import json
import os
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from _douse import native

from ._arrays import Matrix
from ._graphs import Nodes, read_graph
from ._json import to_json
from ._keywords import MATRICES, Options, Settings, split
from ._labels import has_labels, is_labelled, matrix_labels, strip_labels

#: The keywords that may have a value for each cell, or for each button.
_PER_CELL_KEYWORDS: tuple[str, ...] = ("target", "costs", "shape", "pressable")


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
    """Settings, and the JSON object or Flip ID that completes them, if there is one.

    Attributes:
        button_labels: The labels of the buttons, if the matrix was a DataFrame that has them.
        cell_labels: The labels of the cells, in the same case.
        is_ordered: Whether arrays are known to be in the order of the cells.
        cells: The size of a board that came with the settings. It can resolve an ambiguous one.
    """

    settings: Settings
    options: Options
    record: str | None = None
    nodes: Nodes | None = None
    button_labels: list[Hashable] | None = None
    cell_labels: list[Hashable] | None = None
    is_ordered: bool = False
    cells: int | None = None

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """The source that some keywords describe."""
        keywords = dict(keywords)
        nodes = buttons = cells = None
        if not isinstance(keywords.get("graph"), str | os.PathLike | None):
            nodes, keywords["graph"] = read_graph(keywords["graph"])
        for key in MATRICES:
            if is_labelled(keywords.get(key)) and keywords[key].ndim == 2:
                rows, columns = matrix_labels(key, keywords[key])
                buttons, cells = (rows, columns) if key == "matrix" else (columns, rows)
                keywords[key] = np.asarray(keywords[key])
        for_each = {
            key: keywords.pop(key) for key in _PER_CELL_KEYWORDS if keywords.get(key) is not None
        }
        for key in [key for key, value in keywords.items() if has_labels(value)]:
            keywords[key], _ = strip_labels(key, keywords[key], [], False)
        source = cls(*split(keywords), None, nodes, buttons, cells)
        return source._with_values(for_each) if for_each else source

    def _with_values(self, keywords: Mapping[str, Any]) -> Self:
        """Returns a copy with more keywords, each of which has a value for every cell or button."""
        arranged = {key: self.without_labels(key, value) for key, value in keywords.items()}
        settings, _ = split({key: value for key, (value, _) in arranged.items()})
        source = replace(self, settings=self.settings | settings)
        unnamed = [key for key, (_, is_by_name) in arranged.items() if not is_by_name]
        if (
            unnamed
            and self.nodes
            and self.nodes.has_ambiguous_order
            and (puzzle := source.puzzle())
        ):
            written = json.loads(native.Entry.all_on(puzzle).json())
            for key in unnamed:
                if isinstance(written.get(key), list):
                    self.nodes.check_order(key, np.array(written[key]))
        return source

    @cached_property
    def _native(self) -> native.Settings:
        matrix = self.settings.get("matrix", self.settings.get("equations"))
        texts = {key: text for key, text in self.settings.items() if not isinstance(text, Matrix)}
        if self.nodes and "graph" in texts:
            texts["graph"] = to_json("graph", self.nodes.text(json.loads(texts["graph"])))
        return native.Settings(
            [*texts.items()], matrix.native if isinstance(matrix, Matrix) else None
        )

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def upgraded(self) -> Self:
        """The source that a pickle from douse 0.1 meant, where its text has two meanings."""
        settings = self.settings
        if self.record is not None:
            with contextlib.suppress(ValueError):
                self.puzzle()
                return replace(self, is_ordered=True)
            own = {key.lower(): value for key, value in json.loads(self.record).items()}
            keys = [key for key in native.Settings.names() if own.get(key) is not None]
            settings = settings | {key: to_json(key, own[key]) for key in keys}
        texts = {key: text for key, text in settings.items() if not isinstance(text, Matrix)}
        if self.nodes:
            del texts["graph"]
        settings = {key: value for key, value in settings.items() if key not in texts}
        rewritten = native.Settings([*texts.items()], None).upgraded()
        settings = settings | {key: to_json(key, text) for key, text in rewritten.items()}
        return replace(self, settings=settings, record=None, is_ordered=True)

    def without_labels(
        self, name: str, value: Any, puzzle: native.Puzzle | None = None
    ) -> tuple[Any, bool]:
        """Strips dict keys or pandas labels. Returns the values, and whether names ordered them."""
        is_level = name == "board" and isinstance(value, Mapping) and "board" in value
        if self.nodes and isinstance(value, Mapping) and name != "boards" and not is_level:
            return self.nodes.listed(name, value), True
        if not has_labels(value):
            return value, False
        if name == "boards" and is_labelled(value) and value.ndim == 1:
            return self.without_labels(name, value.tolist(), puzzle)
        if puzzle is None:
            cells = value.shape[-1] if is_labelled(value) and name != "costs" else None
            puzzle = replace(self, cells=cells).puzzle()
        if puzzle is None:
            return strip_labels(name, value, [], False)
        if name in ("presses", "costs"):
            own, names = self.button_labels, list(map(puzzle.button_name, range(puzzle.slots())))
        else:
            own, names = self.cell_labels, list(map(puzzle.cell_name, range(puzzle.places())))
        own = list(self.nodes.names) if self.nodes else own
        are_own = own is not None or (puzzle.is_wiring() and names[0] != "#0")
        return strip_labels(name, value, [own, names] if own else [names], are_own)

    def sized(self, size: object) -> Self:
        """Returns a copy with a size."""
        return replace(self, settings=self.settings | {"size": to_json("size", size)})

    def puzzle(self) -> native.Puzzle | None:
        """The puzzle, if its size is fixed."""
        if self.record is None:
            return self._native.puzzle(self.cells, self.options.runner())
        [(entry, _)] = self.read(self.record)
        return entry.puzzle()

    def read(self, text: Any, most: int = sys.maxsize) -> list[tuple[native.Entry, str | None]]:
        """The entries of a text, each with its record. It must have one at least."""
        entries = self._native.read(as_text(text), most, self.options.runner())
        if not entries:
            raise ValueError("the input is empty; expected a board, a row a line")
        return entries

    def read_one(self, text: Any) -> tuple[native.Entry, str | None]:
        """The only entry of a text."""
        (entry, record), *others = self.read(text, 2)
        if others:
            line = others[0][0].line()
            raise ValueError(f"line {line}: this is a second board; `douse.read` takes several")
        return entry, record
