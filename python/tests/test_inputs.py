"""Any array of the same values gives the same answers, and a wrong one is named."""

import pickle

import numpy as np
import pytest

import douse

DTYPES = [bool, "i1", "u1", "i2", ">u2", "i4", ">i4", "i8", "u8", "f2", "f8", object]


def layouts(array):
    yield array
    yield np.asfortranarray(array)
    yield np.repeat(array, 2, axis=-1)[..., ::2]
    yield array[::-1, ::-1].copy()[::-1, ::-1]
    yield np.broadcast_to(array, array.shape)
    yield array.tolist()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("size", [(4, 7), (17, 5)])
def test_dtype_order_and_stride_do_not_matter(dtype, size):
    puzzle = douse.Puzzle(size=size)
    boards = puzzle.random_boards(70, seed=3)
    answers = [puzzle.solve("/".join("".join(map(str, row)) for row in board)) for board in boards]
    counts = [-1 if answer.count is None else answer.count for answer in answers]
    for array in layouts(boards.astype(dtype)):
        assert puzzle.solve_batch(array).counts.tolist() == counts
        assert douse.solve_batch(array).counts.tolist() == counts
        assert douse.solve(array[5]).to_json() == answers[5].to_json()
    assert puzzle.solve_batch(boards.astype(dtype).reshape(70, -1)).counts.tolist() == counts


@pytest.mark.parametrize("count", [0, 1, 9, 2047, 2049, 20_001])
@pytest.mark.parametrize("threads", [1, 3])
def test_every_piece_of_a_batch_is_answered(count, threads):
    puzzle = douse.Puzzle(threads=threads)
    presses = puzzle.random_boards(count, seed=count)
    boards = presses.reshape(count, 100) @ puzzle.matrix().astype(np.float32) % 2
    batch = puzzle.solve_batch(boards.reshape(count, 10, 10), presses=True)
    assert np.array_equal(batch.presses, presses)
    assert np.array_equal(batch.counts, presses.sum(axis=(1, 2)))


def test_boards_of_words_holes_and_text(tmp_path):
    assert douse.solve([["red", "red"], ["red", "blue"]], states=["blue", "red"]).count == 1
    assert douse.solve(["110", "100", "000"]).count == 1
    assert douse.solve([[1, 1, None], [1, 0, 0]]).count == 1
    assert douse.solve([[1, 1], [1, 1, 1], [1, 1]], rule="hex").presses.sum() == 1
    assert douse.solve([1, 1, 1, 0, 0], rule="ring").presses.tolist() == [0, 1, 0, 0, 0]
    assert douse.solve([[9, 9], [9, 12]], states=[12, 3, 6, 9]).count == 1
    assert douse.solve([[1, 1], [1, -1]], states=[-1, 0, 1]).count == 1
    assert douse.solve([1, 1, 0], buttons=[[0, 1]]).count == 1
    assert douse.solve([0, 1], matrix=[[True, True], [True, False]]).count == 2
    assert douse.solve("XX/XO", on="X").count == 1
    assert douse.Puzzle(size=2, on="X").solve_batch(["XX/XO", [0] * 4]).counts.tolist() == [1, 0]
    assert douse.Puzzle().solve_batch([]).counts.shape == (0,)
    (tmp_path / "wiring.txt").write_text("a: A B\r\nb: B\r\n", "utf-8-sig")
    assert douse.solve([1, 0], wiring=tmp_path / "wiring.txt").count == 2
    assert douse.solve([1, 0], wiring=[{0, 1}, range(1, 2)]).count == 2


def test_true_is_1_whatever_its_byte():
    def loud(values):
        return (np.array(values, np.uint8) * 2).view(bool)

    board, puzzle = [[1, 1], [1, 0]], douse.Puzzle(size=2, mod=3)
    for array in layouts(loud([board] * 70)):
        assert puzzle.solve(array[0]).count == douse.solve(array[0], mod=3).count == 2
        assert set(puzzle.solve_batch(array).counts) == {2}
        assert puzzle.press(array[0], 0).tolist() == [[2, 2], [2, 0]]
        assert puzzle.apply(array, loud([1, 0, 0, 0]))[9].tolist() == [[2, 2], [2, 0]]
        assert puzzle.canonical(array).max() == 1
        assert douse.Puzzle(size=2, mod=3, target=board).is_solved(array).all()
    for key in ["matrix", "stamp", "shape", "pressable", "target"]:
        rules = {"mod": 3} if key == "matrix" else {"mod": 3, "size": 2}
        assert douse.Puzzle(**rules, **{key: loud(board)}) == douse.Puzzle(**rules, **{key: board})


@pytest.mark.parametrize(
    ("claims", "verdict"),
    [
        ('"presses": [[3, 0], [0, 0]]', "ok"),
        ('"presses": [[3, 0], [0, 0]], "par": 1', "wrong_presses"),
        ('"presses": [[2, 0], [0, 254]]', "wrong_presses"),
    ],
)
def test_a_level_may_claim_presses_that_reach_the_modulus(claims, verdict):
    [level] = douse.read(f'{{"board": "11/10", {claims}}}')
    assert level.check().verdict == verdict
    assert str(douse.read(level.to_json())[0].presses.tolist()) in claims


def test_equations_are_the_matrix_transposed():
    rows = np.array([[1, 0], [-1, 1], [0, 2]])
    expected = douse.Puzzle(matrix=rows.T, mod=5)
    for equations in [rows, rows.tolist(), np.asfortranarray(rows), "1 0; -1 1; 0 2"]:
        puzzle = douse.Puzzle(equations=equations, mod=5)
        assert puzzle == expected == pickle.loads(pickle.dumps(puzzle))
        assert douse.solve([4, 1, 0], equations=equations, mod=5).presses.tolist() == [1, 0]
        wrong = douse.Puzzle(matrix=equations, mod=5)
        for call in [wrong.solve, lambda board, wrong=wrong: wrong.solve_batch([board])]:
            with pytest.raises(ValueError, match="give it as `equations`"):
                call([4, 1, 0])
        with pytest.raises(ValueError, match="give it as `equations`"):
            douse.solve([4, 1, 0], matrix=equations, mod=5)
    with pytest.raises(ValueError, match="drop one"):
        douse.Puzzle(matrix=rows.T, equations=rows)


def test_an_array_needs_the_order_of_cells_that_are_named_in_words():
    wiring = "a: top middle; b: middle bottom; c: bottom"
    puzzle, board = douse.Puzzle(wiring=wiring), np.array([1, 0, 0])
    for call in [
        lambda: douse.solve(board, wiring=wiring),
        lambda: puzzle.solve(board),
        lambda: puzzle.press(board, "a"),
        lambda: puzzle.solve_batch([[0, 0, 0], board]),
        lambda: puzzle.is_solved([board, board]),
    ]:
        with pytest.raises(ValueError, match="`cells: top middle bottom`"):
            call()
    assert douse.solve(board, wiring=f"cells: top middle bottom; {wiring}").count == 3
    assert douse.solve(lit="top", wiring=wiring).count == 3
    assert puzzle.solve(puzzle.all_on()).count == 2
    assert puzzle.levels(par=3)[0].check()


def test_an_array_settles_a_wiring_with_two_meanings():
    for wiring in ["[[1,2],[2,3]]", [[1, 2], [2, 3]]]:
        with pytest.raises(ValueError, match="size=3"):
            douse.Puzzle(wiring=wiring)
        for board in ([1, 1, 0], [0, 1, 1, 0]):
            assert douse.solve(board, wiring=wiring).presses.tolist() == [1, 0]
    [level] = douse.read("110", wiring="[[1,2],[2,3]]")
    assert pickle.loads(pickle.dumps(level)).solve().count == 1


def spoiled(value, dtype):
    boards = np.zeros((5000, 2, 3), dtype)
    boards[4321, 1, 2] = value
    return boards


SMALL = douse.Puzzle(size=(2, 3))
DARK = np.zeros((2, 3), int)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: SMALL.solve_batch(spoiled(2, "u1")), ValueError, "boards[4321, 1, 2] is 2, but"),
        (lambda: SMALL.solve_batch(spoiled(256, "i8")), ValueError, "is 256"),
        (lambda: SMALL.solve_batch(spoiled(2**63, "u8")), ValueError, "is 9223372036854775808"),
        (lambda: douse.solve_batch(spoiled(-128, "i1"), mod=200), ValueError, "is -128"),
        (lambda: SMALL.solve_batch(spoiled(0.5, "f4")), ValueError, "0.5, which is not a whole"),
        (lambda: SMALL.solve_batch(spoiled(np.nan, "f8")), ValueError, "is nan"),
        (lambda: SMALL.solve_batch(spoiled(np.inf, "f8")), ValueError, "is inf"),
        (lambda: SMALL.solve_batch(spoiled(1j, complex)), TypeError, "complex"),
        (lambda: SMALL.solve_batch(DARK), ValueError, "takes (N, 2, 3) or (N, 6)"),
        (lambda: SMALL.solve_batch("000/000"), TypeError, "douse.read"),
        (lambda: SMALL.solve_batch([DARK, DARK.T]), ValueError, "boards[1]: `board` has the shape"),
        (lambda: SMALL.solve(DARK.T), ValueError, "shape (3, 2)"),
        (lambda: SMALL.solve(np.ma.masked_equal(DARK, 0)), ValueError, "masked"),
        (lambda: SMALL.solve("00_/000"), ValueError, "not this puzzle's"),
        (lambda: SMALL.solve(DARK, mod=3), TypeError, "`mod` describes a puzzle"),
        (lambda: SMALL.solve(DARK, timelimit=3), TypeError, "did you mean `time_limit`"),
        (lambda: SMALL.solve(DARK, time_limit=-1), ValueError, "`time_limit`"),
        (lambda: SMALL.solve(DARK, time_limit=np.nan), ValueError, "`time_limit`"),
        (lambda: SMALL.solve(DARK, threads=0), ValueError, "`threads`"),
        (lambda: SMALL.solve(DARK, engine="fast"), ValueError, "unknown engine"),
        (lambda: SMALL.apply(DARK, DARK - 1), ValueError, "presses[0, 0] is -1"),
        (lambda: SMALL.press(DARK, (2, 0)), ValueError, "`row`"),
        (lambda: SMALL.press(DARK, -1), ValueError, "`button`"),
        (lambda: SMALL.levels(9), ValueError, "no board has par 9"),
        (lambda: douse.solve([[101, 10], [1, 1]]), ValueError, "board[0, 0] is 101"),
        (lambda: douse.solve([[2**70, 0], [1, 1]]), ValueError, "1180591620717411303424"),
        (lambda: douse.solve([[1, 0], [1]]), ValueError, "row"),
        (lambda: douse.solve([[1, 0], [1, 1]], shape="01/11"), ValueError, "hole"),
        (lambda: douse.solve([[0, 3], [3, 3]], states="12,3"), ValueError, "`states`"),
        (lambda: douse.solve([1, 0, 0, 1]), ValueError, "give `size`"),
        (lambda: douse.solve(np.zeros((0, 3))), ValueError, "`board`"),
        (lambda: douse.solve("12/01"), ValueError, "mod=3"),
        (lambda: douse.solve("11/10\n01/11"), ValueError, "second board"),
        (lambda: douse.solve(""), ValueError, "empty"),
        (lambda: douse.solve(object()), TypeError, "`board`"),
        (lambda: douse.solve(all_on=20_000).presses, ValueError, "limit"),
        (lambda: douse.solve(all_on=0), ValueError, "`all_on`"),
        (lambda: douse.Puzzle(states=["a,b", "c"]), ValueError, "comma"),
        (lambda: douse.Puzzle(modd=3), TypeError, "`modd`; did you mean `mod`"),
        (lambda: douse.Puzzle(mod=2.5), ValueError, "`mod`"),
        (lambda: douse.Puzzle(mod=258), ValueError, "`mod`"),
        (lambda: douse.Puzzle(size=(2.5, 3)), ValueError, "`size`"),
        (lambda: douse.Puzzle(size=-3), ValueError, "`size`"),
        (lambda: douse.Puzzle(reach=2), ValueError, '`reach` applies only to rule="ring"'),
        (lambda: douse.Puzzle(matrix=[[1, 0.5]]), ValueError, "matrix[0, 1] is 0.5"),
        (lambda: douse.Puzzle(wiring={"a": ["A"]}), TypeError, "`wiring`"),
        (lambda: douse.Puzzle(graph=[(1, 2, {})]), ValueError, "two vertices"),
        (lambda: douse.Puzzle(graph={1: [2], 2: [1]}), TypeError, "list of edges"),
    ],
)
def test_a_fault_is_named(call, error, words):
    with pytest.raises(error) as raised:
        call()
    assert words in str(raised.value)
    assert "--" not in str(raised.value)
