"""Maps a graph's nodes, which may be any hashable values, to the library's named cells.

Each node gets a distinct name that is safe in the library's edge lists, and cells are sorted by it.
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from _douse import native

from ._json import MAX_ENTRIES
from ._labels import have_natural_order

#: A node's name is the words of its `str()`, joined by underscores.
_WORD: re.Pattern[str] = re.compile(r"[\w.-]*\w")
#: If two nodes would share a name, as "C" and "C++" do, these symbols are kept too.
_SYMBOLS: re.Pattern[str] = re.compile(r"[\w.+*!?@$&=~^\u2600-\u27bf\U0001f000-\U0001faff-]+")
#: How programs write a missing value.
_MISSING: re.Pattern[str] = re.compile(r"NaN|nan|NA|<NA>|#?N/A|n/a|null|NULL|None")


@dataclass(frozen=True)
class Nodes:
    """The nodes of a graph.

    Attributes:
        names: The name of each node's cell, in the order of the cells.
        own_order: Another order that an array could be meant in: that of `graph.nodes`, or the one
            in which a list of edges first names its words.
    """

    names: dict[Hashable, str]
    own_order: list[Hashable] | None

    @cached_property
    def places(self) -> dict[Hashable, int]:
        """The index of each node's cell and button."""
        return {node: place for place, node in enumerate(self.names)}

    @cached_property
    def has_ambiguous_order(self) -> bool:
        """Whether the graph's own order differs from that of the cells."""
        return self.own_order is not None and self.own_order != list(self.names)

    def check_order(self, name: str, values: NDArray[Any]) -> None:
        """Raises unless each row of values means the same in both orders."""
        moved = [self.places[node] for node in self.own_order or self.names]
        if not np.array_equal(values, values[..., moved]):
            own, natural = (
                ", ".join(map(repr, list(order or [])[:5]))
                for order in (self.own_order, self.names)
            )
            raise ValueError(
                f"`{name}` could be in the graph's order ({own}, …) or in the natural one "
                f"({natural}, …); give a dict by node, or a graph whose nodes were added in the "
                "order of `Puzzle.nodes`"
            )

    def text(self, edges: list[list[str]]) -> str:
        """Writes the graph for the library, with a `cells:` line that fixes the order."""
        lines = [f"cells: {' '.join(self.names.values())}", *map(" -- ".join, edges)]
        text = "\n".join(lines)
        # Among whole numbers, the library takes `1.0` for the vertex `1`.
        are_whole = all(re.fullmatch(r"-?[0-9]+(\.0)?", name) for name in self.names.values())
        return text.replace(".0", "") if are_whole else text

    def are_keys_of(self, value: object) -> bool:
        """Whether a board is a dict by node, and not a JSON object."""
        return isinstance(value, Mapping) and "board" not in value

    def listed(self, name: str, values: Mapping[Any, Any]) -> list[Any]:
        """The values of a dict by node, in the order of the cells."""
        for node in values:
            if node not in self.names:
                raise ValueError(f"`{name}` has the key {node!r}, which is no node of the graph")
        for node in self.names:
            if node not in values:
                raise ValueError(f"`{name}` has no value for the node {node!r}")
        return [values[node] for node in self.names]


def _name(node: Hashable, runs: re.Pattern[str]) -> str:
    parts = node if isinstance(node, tuple) else [node]
    return "_".join(runs.findall(" ".join(map(str, parts)))).rstrip("-") or "_"


def _distinct_names(nodes: Iterable[Hashable]) -> dict[Hashable, str]:
    sharers: dict[str, list[Hashable]] = {}
    for node in nodes:
        sharers.setdefault(_name(node, _WORD), []).append(node)
    names = {own[0]: name for name, own in sharers.items() if len(own) == 1}
    copies = dict.fromkeys(names.values(), 1)
    for node in (node for own in sharers.values() if len(own) > 1 for node in own):
        name = stem = _name(node, _SYMBOLS)
        while name in copies:
            copies[stem] += 1
            name = f"{stem}_{copies[stem]}"
        names[node], copies[name] = name, 1
    return names


def read_graph(graph: Any) -> tuple[Nodes, list[list[str]]]:
    """The nodes of a networkx graph or of a list of pairs, and its edges by their names."""
    own_order = None
    if hasattr(graph, "is_directed") and hasattr(graph, "edges"):
        if graph.is_directed():
            raise ValueError("`graph`: an edge has no direction; for more, use `wiring`")
        own_order, graph = list(graph), graph.edges()
    elif isinstance(graph, Mapping) and not hasattr(graph, "data"):
        raise TypeError("`graph` must be a list of edges, not a mapping")
    if not isinstance(graph, Iterable):
        raise TypeError(f"`graph` must be a list of edges, not {graph!r}")
    if isinstance(graph, np.ndarray):
        if graph.size > MAX_ENTRIES:
            raise ValueError(f"`graph`: it has {graph.size} entries, past the limit of 2^27")
        # A broadcast array repeats one edge, which counts once.
        graph = (graph[:1] if graph.strides[:1] == (0,) else graph).tolist()

    # Joined to itself, a node exists even with no neighbour.
    edges = [[node, node] for node in own_order or []]
    for pair in graph:
        if not isinstance(pair, tuple | list | set | frozenset | np.ndarray) or len(pair) != 2:
            raise ValueError(f"`graph`: an edge is two vertices and nothing more, not {pair!r}")
        edges.append([tuple(node) if isinstance(node, list) else node for node in pair])

    nodes = list(dict.fromkeys(node for edge in edges for node in edge))
    for node in nodes:
        if _MISSING.fullmatch(str(node)) and not (own_order and isinstance(node, str)):
            raise ValueError(
                f"`graph`: {node!r} looks like a missing value; drop its edges, or if it is a name, "
                "give it as text in a networkx graph"
            )
    names = _distinct_names(nodes)
    are_numbers = all(isinstance(node, Real) for node in nodes)
    if not are_numbers and not have_natural_order(list(names.values())):
        own_order = nodes
    named = list(names.items())
    in_order = dict(named[index] for index in native.natural_order(list(names.values())))
    return Nodes(in_order, own_order), [[names[node] for node in edge] for edge in edges]
