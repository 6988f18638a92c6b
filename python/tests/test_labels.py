"""A Series or a DataFrame is read by its labels, or refused."""

import itertools
import pickle

import networkx
import numpy as np
import pandas as pd
import pytest

import douse

CHAIN = np.array([[1, 1, 0], [0, 1, 1], [0, 0, 1]])
WORDS = ["top", "middle", "bottom"]
#: Keywords, the labels of the cells, and those of the buttons.
PUZZLES = [
    ({"wiring": "cells: c b a; z: c b; y: b a; x: a"}, list("cba"), list("zyx")),
    ({"wiring": "a: top middle; b: middle bottom; c: bottom"}, WORDS[::-1], list("abc")),
    ({"graph": "1 2; 1 3"}, [1, 2, 3], [1, 2, 3]),
    ({"graph": networkx.Graph([(2, 0), (0, 1)])}, [0, 1, 2], [0, 1, 2]),
    ({"graph": [("b b", "a a"), ("a a", "c c")]}, ["a a", "b b", "c c"], ["a a", "b b", "c c"]),
    ({"matrix": pd.DataFrame(CHAIN, list("zyx"), WORDS)}, WORDS, list("zyx")),
    ({"equations": pd.DataFrame(CHAIN.T, WORDS, list("zyx"))}, WORDS, list("zyx")),
    ({"size": (1, 3)}, ["r1c1", "r1c2", "r1c3"], ["r1c1", "r1c2", "r1c3"]),
]


@pytest.mark.parametrize(("rules", "cells", "buttons"), PUZZLES)
@pytest.mark.parametrize("order", list(map(list, itertools.permutations(range(3)))))
def test_labels_may_come_in_any_order(rules, cells, buttons, order):
    rules = {**rules, "mod": 5}
    puzzle = pickle.loads(pickle.dumps(douse.Puzzle(**rules)))
    presses = np.array([1, 2, 0])
    states = -presses @ puzzle.matrix() % 5
    board = pd.Series(states, cells).iloc[order]
    frame = pd.DataFrame([board, board], index=["one", "another"])
    for answer in [douse.solve(board, **rules), puzzle.solve(board), puzzle.solve(frame[:1])]:
        assert answer.presses.ravel().tolist() == [1, 2, 0]
    assert puzzle.board(board.astype("Int64")).tolist() == states.tolist()
    for boards in [frame, [board, board.iloc[::-1]]]:
        assert puzzle.solve_batch(boards).counts.tolist() == [3, 3]
        assert douse.solve_batch(boards, **rules).counts.tolist() == [3, 3]
        assert not puzzle.apply(boards, pd.Series(presses, buttons).iloc[order]).any()
    costs = pd.Series([1, 10, 100], buttons).iloc[order]
    assert douse.solve(board, costs=costs, **rules).cost == 21
    if "top" in rules.get("wiring", ""):
        # The library takes a target as a row of cells, so it asks for their order.
        with pytest.raises(ValueError, match="`cells: bottom middle top`"):
            douse.solve(board, target=board, **rules)
    else:
        assert douse.solve(board, target=board.iloc[::-1], **rules).count == 0


def test_words_masks_and_columns_go_by_label_too():
    rules = {"wiring": "cells: c b a; z: c b; y: b a; x: a"}
    board = pd.Series({"a": 0, "b": 1, "c": 1})
    assert douse.solve(board.to_frame(), **rules).count == 1
    words, puzzle = board.map({0: "off", 1: "on"}), douse.Puzzle(states="off,on", **rules)
    assert douse.solve(words, states="off,on", **rules).count == puzzle.solve(words).count == 1
    assert puzzle.solve_batch(pd.DataFrame([words])).counts.tolist() == [1]
    mask = pd.Series({"r2c2": 0, "r1c1": 1, "r1c2": 1, "r2c1": 1})
    for key in ["pressable", "shape", "costs", "target"]:
        assert douse.Puzzle(size=2, **{key: mask}) == douse.Puzzle(
            size=2, **{key: [[1, 1], [1, 0]]}
        )


def test_labels_that_only_count_go_by_position():
    rows = [[1, 1], [1, 0]]
    for frame in [pd.DataFrame(rows), pd.DataFrame(rows, [1, 2], ["A", "B"])]:
        assert douse.solve(frame).count == douse.Puzzle(size=2).solve(frame).count == 1
        assert douse.solve("00/00", target=frame).count == 1
    assert douse.solve(pd.Series([1, 1, 0]), graph="1 2; 2 3").count == 1
    assert douse.solve(pd.Series([1, 1, 0], ["c9", "c10", "c11"]), matrix=CHAIN).count == 1
    boards = pd.Series(["11/10", "11/11"], ["easy", "boss"])
    assert douse.solve_batch(boards, size=2).counts.tolist() == [1, 4]


@pytest.mark.parametrize(
    ("board", "rules"),
    [
        (pd.Series([1, 1, 0], list("abd")), {"graph": "a b; b c"}),
        (pd.Series([1, 1, 0], list("aab")), {"graph": "a b; b c"}),
        (pd.Series([1, 1, 0], [2, 0, 1]), {"graph": "a b; b c"}),
        (pd.Series([1, 1, 0], [2, 0, 1]), {"matrix": CHAIN}),
        (pd.Series([1, 1, 0], WORDS), {"matrix": CHAIN}),
        (pd.Series([1, 1, 0], list("xyz")), {"matrix": pd.DataFrame(CHAIN, list("xyz"), WORDS)}),
        ({"board": pd.Series([1, 1, 0], list("abc"))}, {"wiring": "cells: c b a; z: c b"}),
        (pd.DataFrame([[1, 1], [1, 0]], [1, 0]), {}),
        (pd.DataFrame([[0, 1], [1, 0]], columns=["Unnamed: 0", "V1"]), {}),
        ([1, 0], {"matrix": pd.DataFrame([[0, 1], [1, 0]], columns=["Unnamed: 0", "V1"])}),
        ("11/10", {"stamp": pd.DataFrame([[1, 1], [1, 0]], columns=["b", "a"])}),
    ],
)
def test_other_labels_are_refused(board, rules):
    with pytest.raises(ValueError, match=r"has the labels .* give `\.to_numpy\(\)`"):
        douse.solve(board, **rules)


def test_boards_in_columns_are_refused():
    with pytest.raises(ValueError, match=r"give `\.T`"):
        douse.solve_batch(pd.DataFrame(CHAIN, list("abc")), graph="a b; b c")
