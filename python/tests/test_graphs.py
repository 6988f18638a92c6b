"""Graphs whose nodes are any values, in any order."""

import pickle

import networkx
import numpy as np
import pytest

import douse

NODES = [
    ["C", "C++", "C#", "C_2"],
    ["🍎", "🍐", "→", ""],
    [0.5, -0.5, 1e-07, 2.0],
    [1, "1", (1,), frozenset([1])],
    ["a b", "a,b", "a;b", "a:b"],
    ["x" * 80 + "10", "x" * 80 + "9", "#", "// c"],
    [(0, 1), "0_1", "-", "\n"],
    ["source", "target", "graph", "{"],
]


def pressed(graph, node):
    return {other: int(other == node or other in graph[node]) for other in graph}


@pytest.mark.parametrize("graph", [networkx.icosahedral_graph(), *map(networkx.path_graph, NODES)])
def test_a_dict_is_read_by_node(graph):
    puzzle = pickle.loads(pickle.dumps(douse.Puzzle(graph=graph)))
    assert set(puzzle.nodes) == set(graph)
    dark = dict.fromkeys(graph, 0)
    for node in graph:
        board = pressed(graph, node)
        assert puzzle.press(dark, node) == board
        answer = douse.solve(board, graph=graph)
        assert answer.count == 1 and puzzle.apply(board, answer.presses_by_node) == dark
        assert puzzle.lit([node]).argmax() == puzzle.nodes.index(node)
        costs = {other: 1 if other == node else 9 for other in graph}
        assert douse.solve(dark, graph=graph, target=board, costs=costs).cost == 1
    assert puzzle.solve_batch([pressed(graph, node) for node in graph]).counts.max() == 1


def test_a_row_of_cells_is_in_natural_order_with_a_warning_if_the_graph_has_another():
    graph = networkx.icosahedral_graph()
    puzzle, board = (
        douse.Puzzle(graph=graph),
        np.array([pressed(graph, 7)[node] for node in range(12)]),
    )
    calls = [
        lambda: douse.solve(board, graph=graph).count,
        lambda: douse.solve("".join(map(str, board)), graph=graph).count,
        lambda: douse.solve({"board": board}, graph=graph).count,
        lambda: douse.solve(dict.fromkeys(graph, 0), graph=graph, target=board).count,
        lambda: puzzle.solve(board).count,
        lambda: puzzle.solve_batch([board, board]).counts[0],
    ]
    for call in calls:
        with pytest.warns(douse.Note, match="not in that of `graph.nodes`"):
            assert call() == 1
    assert douse.solve([1, 1, 0], graph=networkx.path_graph(3)).count == 1


def test_a_dict_must_have_just_the_nodes():
    with pytest.raises(ValueError, match="no value for the node 2"):
        douse.solve({0: 1, 1: 1}, graph=[(0, 1), (1, 2)])
    with pytest.raises(ValueError, match="the key '1', which is no node"):
        douse.solve({0: 1, "1": 1}, graph=[(0, 1)])
