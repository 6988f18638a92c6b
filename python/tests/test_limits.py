"""Inputs that hide something, or are very large; and the end of the interpreter."""

import collections
import pickle
import subprocess
import sys

import numpy as np
import pytest

import douse


def run(script):
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_mask_is_never_looked_behind():
    board = np.ma.array([[1, 1], [1, 0]], mask=[[0, 1], [0, 0]])
    puzzle, in_objects = douse.Puzzle(size=2), np.empty(1, object)
    in_objects[0] = board
    calls = [
        lambda: puzzle.solve(board),
        lambda: puzzle.press(board, 0),
        lambda: puzzle.solve(list(board)),
        lambda: puzzle.solve([[1, np.ma.masked], [1, 0]]),
        lambda: puzzle.solve_batch([board, board]),
        lambda: puzzle.solve_batch(collections.deque([list(board)])),
        lambda: puzzle.solve_batch(iter([board])),
        lambda: puzzle.solve_batch(in_objects),
        lambda: puzzle.is_solved((board,)),
        lambda: puzzle.apply("00/00", list(board)),
        lambda: douse.Puzzle(matrix=list(board)),
    ]
    for call in calls:
        with pytest.raises(ValueError, match="masked values"):
            call()
    assert puzzle.solve_batch([np.ma.array(board.data)]).counts.tolist() == [1]


@pytest.mark.parametrize("low, high", [(0, 2), (-3, 4), (0, 256), (-(2**31) + 1, 2**31)])
def test_a_matrix_of_numbers_is_that_of_its_text(low, high):
    matrix = np.random.default_rng(1).integers(low, high, (700, 130))
    expected = douse.Puzzle(matrix=str(matrix.tolist()), mod=7)
    for given in [matrix, np.asfortranarray(matrix.astype(float)), matrix.tolist()]:
        puzzle = douse.Puzzle(matrix=given, mod=7)
        assert puzzle == expected == pickle.loads(pickle.dumps(puzzle))
    assert np.array_equal(puzzle.matrix(), matrix % 7)
    matrix[600, 3] = 2**31
    with pytest.raises(ValueError, match=r"matrix\[600, 3\] is 2147483648"):
        douse.Puzzle(matrix=matrix)


@pytest.mark.skipif(sys.platform != "linux", reason="it caps the address space")
def test_arrays_past_the_limits_raise_in_little_memory():
    printed = run("""
import resource, numpy as np, douse
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
for key, side in [("matrix", 12_000), ("matrix", 10**6), ("shape", 10**6), ("costs", 12_000),
                  ("graph", 10**6)]:
    try:
        douse.Puzzle(**{key: np.broadcast_to(np.uint8(1), (side, side))}, threads=1)
    except ValueError as error:
        print(error)
assert douse.Puzzle(graph=np.broadcast_to([1, 2], (1 << 26, 2))) == douse.Puzzle(graph=[(1, 2)])
""")
    assert printed.count("limit") == 5, printed


def test_a_daemon_thread_that_is_solving_does_not_crash_the_exit():
    script = """
import gc, threading, time, douse
for _ in range(4):
    threading.Thread(target=lambda: douse.solve(all_on=131, threads=1), daemon=True).start()
time.sleep(0.1)
gc.freeze()
"""
    for _ in range(15):
        assert run(script) == ""


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_puzzle_from_json_reads_any_encoding(encoding):
    [level] = douse.read('{"mod": 3, "board": "22/20"}')
    assert level.puzzle.solve("22\r\n20\r\n".encode(encoding)).count == 1


def test_a_tiny_time_limit_is_a_limit():
    assert douse.solve(all_on=95, time_limit=1e-10).status == "bound"
