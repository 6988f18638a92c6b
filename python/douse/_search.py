"""Long searches: saved in a checkpoint file, or split into shards for an executor's workers.

A worker gets a shard's state as bytes, runs it for a short slice of time, and returns the new
state. So workers need no shared disk, and an interrupt loses only the slices that are running.
"""

import contextlib
import dataclasses
import math
import queue
import tempfile
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from pathlib import Path

from _douse import native

from ._keywords import File, Note, Options, check_int

_DEFAULT_SHARDS: int = 16
#: The seconds of work in one job, and so about what an interrupt or a lost worker costs.
_SLICE_SECONDS: float = 2.0


def _advance(
    state: bytes, options: Options, seconds: float, left: float
) -> tuple[bytes, float, float]:
    """What a worker runs: a slice of a part that has `left` seconds in all.

    Returns the part's state, the seconds for its next slice, and what it then has left.
    """
    start, seconds = time.monotonic(), min(seconds, left)
    # The executor decides how many run at once, so each takes one thread.
    runner = native.Runner(options.threads or 1, seconds)
    later, is_out_of_reach = native.advance(state, options.simd, runner)
    # Every slice prepares the puzzle and copies the state again, which must stay a small share.
    overhead = time.monotonic() - start - seconds
    following = 2 * seconds if later == state else max(_SLICE_SECONDS, 5 * overhead)
    return later, following, 0 if is_out_of_reach and left == math.inf else left - seconds


@contextlib.contextmanager
def _opened(path: Path, entry: native.Entry, part: int, parts: int) -> Iterator[native.Checkpoint]:
    with contextlib.closing(native.Checkpoint(path, entry, part, parts)) as checkpoint:
        if checkpoint.is_redone():
            message = f"{path}: another release saved this; its bounds are kept, but not its work"
            warnings.warn(message, Note, stacklevel=1)
        yield checkpoint


@dataclasses.dataclass(frozen=True)
class SearchPlan:
    """The keywords that say where a search is kept and who does it."""

    checkpoint: str | File | None = None
    executor: Executor | None = None
    shards: int | None = None

    def __post_init__(self) -> None:
        if self.shards is not None:
            check_int("shards", self.shards, 1, 100_000)
            if self.executor is None:
                raise TypeError("`shards` needs an `executor` to run them")
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise TypeError(
                "`executor` must be a concurrent.futures.Executor; for Dask, client.get_executor()"
            )

    def solve(
        self, solver: native.Solver, runner: native.Runner, entry: native.Entry, options: Options
    ) -> native.Answer:
        """Solves one board. `runner` has the time that is left after preparing `solver`."""
        if self.checkpoint is None and self.executor is None:
            return solver.solve(entry, options.closest, runner)
        entry.puzzle().refuse_stops("a search with `checkpoint` or `executor`")
        if options.any or options.closest or options.engine == "naive":
            raise ValueError("`checkpoint` and `executor` take no `any`, `closest` or naive engine")
        with contextlib.ExitStack() as stack:
            if self.checkpoint is None:
                path = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            else:
                path = Path(self.checkpoint)
            if self.executor is None:
                return stack.enter_context(_opened(path, entry, 1, 1)).run(solver, options.runner())
            if path.is_file():
                raise ValueError(f"{path}: with an `executor`, `checkpoint` is a folder of parts")
            path.mkdir(exist_ok=True)
            paths = [path / f"part-{part + 1}" for part in range(self.shards or _DEFAULT_SHARDS)]
            _run_shards(self.executor, paths, entry, options)
            return native.merge(solver, entry, paths, options.runner())


def _run_shards(
    executor: Executor, paths: list[Path], entry: native.Entry, options: Options
) -> None:
    """Runs each part in slices until it is done or out of time, and saves it after each."""
    parts: dict[Future[tuple[bytes, float, float]], int] = {}
    returned: queue.SimpleQueue[Future[tuple[bytes, float, float]]] = queue.SimpleQueue()
    failures: list[BaseException] = []
    with contextlib.ExitStack() as stack:
        # The first file stays open, which keeps other runs out of the folder.
        first = stack.enter_context(_opened(paths[0], entry, 1, len(paths)))
        stack.callback(lambda: [future.cancel() for future in parts])

        def save_and_resubmit(part: int, state: bytes | None, seconds: float, left: float) -> None:
            with contextlib.ExitStack() as own:
                opened = _opened(paths[part - 1], entry, part, len(paths))
                checkpoint = first if part == 1 else own.enter_context(opened)
                if state is not None:
                    checkpoint.store(state)
                if failures or left <= 0 or (state := checkpoint.unfinished_state()) is None:
                    return
            try:
                future = executor.submit(_advance, state, options, seconds, left)
            except RuntimeError as error:  # The executor is broken or shut down.
                failures.append(error)
            else:
                parts[future] = part
                future.add_done_callback(returned.put)

        for part in range(1, len(paths) + 1):
            save_and_resubmit(part, None, _SLICE_SECONDS, options.time_limit or math.inf)
        # If a slice fails, the others that are running are still collected and saved.
        while parts:
            part = parts.pop(future := returned.get())
            if (failure := future.exception()) is not None:
                failures.append(failure)
            else:
                save_and_resubmit(part, *future.result())
    if failures:
        raise failures[0]
