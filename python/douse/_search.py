"""A long search: saved in a file, or spread over the workers of an executor."""

import contextlib
import dataclasses
import tempfile
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor, Future, as_completed
from pathlib import Path

from _douse import native

from ._keywords import File, Note, Options, whole

_USUAL_SHARDS: int = 16


def _advance(state: bytes, options: Options) -> bytes:
    """What a worker runs. The executor decides how many run at once, so each takes one thread."""
    running = dataclasses.replace(options, threads=options.threads or 1).running()
    return native.advance(state, options.simd, running)


@contextlib.contextmanager
def _opened(path: Path, entry: native.Entry, part: int, parts: int) -> Iterator[native.Checkpoint]:
    with contextlib.closing(native.Checkpoint(path, entry, part, parts)) as checkpoint:
        if checkpoint.is_redone():
            message = f"{path}: another release saved this; its bounds are kept, but not its work"
            warnings.warn(message, Note, stacklevel=1)
        yield checkpoint


@dataclasses.dataclass(frozen=True)
class Search:
    """The keywords that say where a search is kept and who does it."""

    checkpoint: str | File | None = None
    executor: Executor | None = None
    shards: int | None = None

    def __post_init__(self) -> None:
        if self.shards is not None:
            whole("shards", self.shards, 1, 100_000)
            if self.executor is None:
                raise TypeError("`shards` needs an `executor` to run them")
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise TypeError(
                "`executor` must be a concurrent.futures.Executor; for Dask, client.get_executor()"
            )

    def solve(self, solver: native.Solver, entry: native.Entry, options: Options) -> native.Answer:
        """The answer for one board."""
        if self.checkpoint is None and self.executor is None:
            return solver.solve(entry, options.closest, options.running())
        if options.any or options.closest or options.engine == "naive":
            raise ValueError("`checkpoint` and `executor` take no `any`, `closest` or naive engine")
        with contextlib.ExitStack() as stack:
            if self.checkpoint is None:
                path = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            else:
                path = Path(self.checkpoint)
            if self.executor is None:
                return stack.enter_context(_opened(path, entry, 1, 1)).run(
                    solver, options.running()
                )
            if path.is_file():
                raise ValueError(f"{path}: with an `executor`, `checkpoint` is a folder of parts")
            path.mkdir(exist_ok=True)
            paths = [path / f"part-{part + 1}" for part in range(self.shards or _USUAL_SHARDS)]
            _spread(self.executor, paths, entry, options)
            return native.merge(solver, entry, paths, options.running())


def _spread(executor: Executor, paths: list[Path], entry: native.Entry, options: Options) -> None:
    """Has each part that is not done run once, and saves it as it comes back."""
    parts: dict[Future[bytes], int] = {}
    failure: BaseException | None = None
    with contextlib.ExitStack() as stack:
        # The first file stays open, which keeps other runs out of the folder.
        first = stack.enter_context(_opened(paths[0], entry, 1, len(paths)))
        stack.callback(lambda: [future.cancel() for future in parts])

        def opened(part: int) -> contextlib.AbstractContextManager[native.Checkpoint]:
            if part == 1:
                return contextlib.nullcontext(first)
            return _opened(paths[part - 1], entry, part, len(paths))

        for part in range(1, len(paths) + 1):
            with opened(part) as checkpoint:
                if (state := checkpoint.work()) is not None:
                    parts[executor.submit(_advance, state, options)] = part
        # One part that fails costs none of the others.
        for future in as_completed(list(parts)):
            part = parts.pop(future)
            if (error := future.exception()) is not None:
                failure = failure or error
                continue
            with opened(part) as checkpoint:
                checkpoint.store(future.result())
    if failure is not None:
        raise failure
