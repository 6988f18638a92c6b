"""Python's values as the JSON that the library reads."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np


def to_json(name: str, value: object) -> str:
    """The value of the argument `name` as JSON. Arrays, sets and iterators become lists."""

    def plain(item: Any) -> object:
        if hasattr(item, "__array__"):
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
        raise ValueError(f"`{name}`: {error}") from None


def edges(graph: Any) -> list[list[str]]:
    """The edges of a networkx graph or of a list of pairs, with each vertex as one word."""
    pairs: list[Any] = []
    if hasattr(graph, "is_directed") and hasattr(graph, "edges"):
        if graph.is_directed():
            raise ValueError("`graph`: an edge has no direction; for more, use `wiring`")
        # Joined to itself, a vertex exists even with no neighbour.
        pairs = [(vertex, vertex) for vertex in graph]
        graph = graph.edges()
    elif isinstance(graph, Mapping) and not hasattr(graph, "data"):
        raise TypeError("`graph` must be a list of edges, not a mapping")
    if not isinstance(graph, Iterable):
        raise TypeError(f"`graph` must be a list of edges, not {graph!r}")
    pairs.extend(graph.tolist() if isinstance(graph, np.ndarray) else graph)

    vertices: dict[str, object] = {}
    words: dict[object, str] = {}

    def word(vertex: Any) -> str:
        vertex = tuple(vertex) if isinstance(vertex, list) else vertex
        if vertex not in words:
            parts = vertex if isinstance(vertex, tuple) else [vertex]
            text = "_".join(re.findall(r"[\w.-]*\w", " ".join(map(str, parts)))) or "_"
            if vertices.setdefault(text, vertex) != vertex:
                raise ValueError(f"`graph`: {vertices[text]!r} and {vertex!r} are both {text}")
            words[vertex] = text
        return words[vertex]

    for pair in pairs:
        if not isinstance(pair, tuple | list | set | frozenset | np.ndarray) or len(pair) != 2:
            raise ValueError(f"`graph`: an edge is two vertices and nothing more, not {pair!r}")
    return [[word(vertex) for vertex in pair] for pair in pairs]
