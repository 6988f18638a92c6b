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


WORDS = [("top", "middle"), ("middle", "bottom"), ("bottom", "floor")]


@pytest.mark.parametrize("given", [networkx.icosahedral_graph(), networkx.Graph(WORDS), WORDS])
def test_a_row_of_cells_is_refused_if_the_graph_has_another_order(given):
    graph, puzzle = networkx.Graph(given), douse.Puzzle(graph=given)
    board, dark = pressed(graph, next(iter(graph))), dict.fromkeys(graph, 0)
    row = np.array(list(board.values()))
    text = "".join(map(str, row))
    calls = [
        lambda graph: douse.solve(row, graph=graph).count,
        lambda graph: douse.solve(text, graph=graph).count,
        lambda graph: douse.solve({"board": row}, graph=graph).count,
        lambda graph: douse.read(text, graph=graph)[0].solve().count,
        lambda graph: douse.solve(dark, graph=graph, target=row).count,
        lambda graph: douse.solve(dark, graph=graph, target=text).count,
        lambda graph: douse.solve(board, graph=graph, costs=9 - 8 * row).count,
        lambda graph: douse.solve_batch([row, row], graph=graph).counts[0],
        lambda graph: douse.Puzzle(graph=graph).solve(row).count,
        lambda graph: douse.Puzzle(graph=graph).solve_batch([text]).counts[0],
        lambda graph: not douse.Puzzle(graph=graph).is_solved(np.array([row, row]))[0],
        lambda graph: douse.Puzzle(graph=graph).apply(dark, row).keys() == dark.keys(),
    ]
    for call in calls:
        with pytest.raises(ValueError, match="give a dict by node"):
            call(given)

    # The other remedy.
    ordered = networkx.empty_graph(puzzle.nodes)
    ordered.add_edges_from(graph.edges)
    row = np.array([board[node] for node in ordered])
    text = "".join(map(str, row))
    assert [call(ordered) for call in calls] == [1] * len(calls)

    # These mean the same in any order.
    assert puzzle.solve(puzzle.all_on()).count == douse.solve(dark, graph=given, target=1).count


def test_a_level_of_a_graph_with_another_order_takes_back_its_board():
    [level] = douse.Puzzle(graph=networkx.Graph(WORDS)).levels(par=1, seed=1)
    for each in [level, pickle.loads(pickle.dumps(level))]:
        assert each.check() and each.puzzle.solve(each.board).count == 1


def test_edges_of_numbers_or_letters_are_in_natural_order():
    for a, b, c in [(0, 1, 2), (0.5, 1, 2), "abc", ("v1", "v2", "v10")]:
        assert douse.solve([1, 1, 0], graph=[(c, b), (b, a)]).presses.tolist() == [1, 0, 0]


@pytest.mark.parametrize("missing", [np.nan, None, "n/a"])
def test_a_missing_value_is_no_node(missing):
    with pytest.raises(ValueError, match="missing value"):
        douse.Puzzle(graph=[(1, 2), (2, missing)])
    assert douse.Puzzle(graph=networkx.path_graph([1, 2, str(missing)])).cells == 3


def test_edges_may_be_floats():
    assert douse.solve({1: 1, 2: 1, 3: 0}, graph=np.array([[1.0, 2], [2, 3]])).count == 1


def test_a_dict_must_have_just_the_nodes():
    with pytest.raises(ValueError, match="no value for the node 2"):
        douse.solve({0: 1, 1: 1}, graph=[(0, 1), (1, 2)])
    with pytest.raises(ValueError, match="the key '1', which is no node"):
        douse.solve({0: 1, "1": 1}, graph=[(0, 1)])
