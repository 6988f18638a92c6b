"""Checkpoints and executors."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import douse
from douse import _search


@pytest.fixture(scope="module")
def long_run():
    return douse.solve(all_on=79, time_limit=None)


def assert_same(answer, long_run):
    assert (answer.status, answer.count) == ("minimum", long_run.count)
    assert np.array_equal(answer.presses, long_run.presses)


def test_short_runs_add_up(tmp_path, long_run):
    answers = []
    while not answers or answers[-1].status == "bound":
        answers.append(douse.solve(all_on=79, checkpoint=tmp_path / "79", time_limit=0.2))
    assert len(answers) > 1
    assert_same(answers[-1], long_run)
    with pytest.raises(ValueError, match="another puzzle or board"):
        douse.solve(all_on=39, checkpoint=tmp_path / "79")
    with pytest.raises(OSError, match="absent"):
        douse.solve(all_on=39, checkpoint=tmp_path / "absent" / "39")
    for keywords in [{"shards": 2}, {"executor": 2}]:
        with pytest.raises(TypeError, match="executor"):
            douse.solve(all_on=5, **keywords)


def test_a_process_pool():
    puzzle = douse.Puzzle(size=119)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        answer = puzzle.solve(puzzle.all_on(), executor=pool, shards=5)
        assert_same(answer, puzzle.solve(puzzle.all_on()))
        assert douse.solve([[1, 0]], executor=pool, shards=2).status == "unsolvable"


class Unlucky(ThreadPoolExecutor):
    """Counts its jobs, and fails the second."""

    jobs = 0

    def submit(self, *job):
        self.jobs += 1
        return super().submit(*((os.stat, "") if self.jobs == 2 else job))


def test_finished_parts_outlast_one_that_fails(tmp_path):
    with Unlucky(2) as pool:
        keywords = {"all_on": 61, "executor": pool, "shards": 4, "checkpoint": tmp_path / "61"}
        with pytest.raises(FileNotFoundError):
            douse.solve(**keywords)
        assert (douse.solve(**keywords).count, pool.jobs) == (1629, 5)
        with pytest.raises(ValueError, match="for part 1/4, and not 1/3"):
            douse.solve(**keywords | {"shards": 3})
    merge = [sys.executable, "-m", "douse", "merge", *(tmp_path / "61").iterdir()]
    assert subprocess.check_output(merge) == b"1629\n"


@pytest.fixture
def client():
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


class Interrupted(Executor):
    """Passes on three jobs, and gets Ctrl-C at the fourth."""

    def __init__(self, executor):
        self.executor, self.states = executor, []

    def submit(self, work, state, *rest):
        self.states.append(state)
        if len(self.states) == 4:
            raise KeyboardInterrupt
        return self.executor.submit(work, state, *rest)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("on_dask", [False, True])
def test_an_interrupt_keeps_the_slices_that_came_back(tmp_path, monkeypatch, request, on_dask):
    monkeypatch.setattr(_search, "_SLICE_SECONDS", 0.01)
    keywords = {"all_on": 131, "shards": 1, "checkpoint": tmp_path, "time_limit": 3600}
    pool = request.getfixturevalue("client").get_executor() if on_dask else ThreadPoolExecutor(2)
    with pool:
        runs = [Interrupted(pool), Interrupted(pool)]
        for executor in runs:
            with pytest.raises(KeyboardInterrupt):
                douse.solve(executor=executor, **keywords)
    assert runs[0].states[0] != runs[0].states[-1] == runs[1].states[0]


def test_slices_add_up_to_the_time_limit(monkeypatch):
    given = []
    monkeypatch.setattr(_search.native, "advance", lambda state, *_: (state, False))
    monkeypatch.setattr(_search.native, "Runner", lambda _, seconds: given.append(seconds))
    seconds, left = 2, 9
    while left > 0:
        _, seconds, left = _search._advance(b"", _search.Options(), seconds, left)
    # A slice that got nowhere is followed by a longer one.
    assert given == [2, 4, 3]


@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster_that_loses_a_worker(tmp_path, long_run, client):
    with ThreadPoolExecutor(1) as caller:
        processes = client.run(os.getpid)
        keywords = {"shards": 4, "checkpoint": tmp_path / "79", "time_limit": None}
        answer = caller.submit(douse.solve, all_on=79, executor=client.get_executor(), **keywords)
        while not (busy := [worker for worker, jobs in client.processing().items() if jobs]):
            assert not answer.done()
            time.sleep(0.01)
        time.sleep(0.3)
        os.kill(processes[busy[0]], signal.SIGKILL)
        assert not answer.done()
        assert_same(answer.result(timeout=600), long_run)
