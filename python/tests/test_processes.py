"""Signals, threads, forks and the command."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time

import pytest

import douse

# No method can finish this one, so a process that ends has been stopped.
ENDLESS = "douse.solve(all_on=159, time_limit=1000)"
ENDLESS_BATCH = "douse.solve_batch(numpy.ones((5000, 159, 159), 'u1'), time_limit=1000)"


@pytest.mark.parametrize("search", [ENDLESS, ENDLESS_BATCH])
def test_ctrl_c_stops_a_search_and_leaves_the_package_usable(search):
    # The timer's thread can send the signal only because the search has released the GIL.
    script = f"""
import douse, numpy, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {search}
except KeyboardInterrupt:
    print(douse.solve(all_on=39).count)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120) == b"561\n"


def solve_all_on(puzzle):
    return puzzle.solve(puzzle.all_on())


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_multiprocessing_after_threads_have_started(method):
    puzzle = douse.Puzzle(size=61)
    assert solve_all_on(puzzle).count == 1629
    with multiprocessing.get_context(method).Pool(2) as pool:
        answers = pool.map_async(solve_all_on, [puzzle] * 3).get(timeout=120)
    assert [answer.presses.sum() for answer in answers] == [1629] * 3


def test_threads_share_a_puzzle():
    puzzle = douse.Puzzle(size=39)
    counts = []
    threads = [
        threading.Thread(target=lambda: counts.append(solve_all_on(puzzle).count)) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts == [561] * 4


def test_the_command_is_whole(command):
    assert command("--version") == f"douse {douse.__version__}\n"
    module = [sys.executable, "-m", "douse", "solve", "--board"]
    assert subprocess.check_output([*module, "11/10"]) == b"1\n"
    assert subprocess.run([*module, "11/1"], capture_output=True, check=False).returncode == 2


def test_ctrl_c_makes_the_command_print_its_best(command):
    with subprocess.Popen(
        [command.path, "solve", "--time-limit", "1000"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        process.stdin.write("11/10\n" + "/".join(["1" * 159] * 159) + "\n")
        process.stdin.flush()
        assert process.stdout.readline() == "1\n"
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        out, errors = process.communicate(timeout=120)
    assert (process.returncode, out[:2]) == (3, "<=")
    assert "Traceback" not in errors
