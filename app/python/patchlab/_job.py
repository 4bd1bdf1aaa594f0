"""Runs the library on another thread, so that the caller's can report progress and hear Ctrl-C."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from . import _core
from ._arguments import whole_number

T = TypeVar("T")
Progress = Callable[[float], object]

# Soon enough for a progress bar, and too rare to slow other threads.
POLL_SECONDS = 0.05


def run(work: Callable[[_core.Job], T], progress: Progress | None, workers: int | None, end: float = 1.0) -> T:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    job = _core.Job(None if workers is None else whole_number("workers", workers, 1))
    with ThreadPoolExecutor(1, "patchlab") as thread:
        try:
            future = thread.submit(work, job)
            while not wait([future], POLL_SECONDS).done:
                if progress is not None:
                    progress(job.fraction())
        finally:
            job.stop()
    result = future.result()
    if progress is not None:
        progress(end)
    return result


def in_equal_parts(job: _core.Job, items: Sequence[T]) -> Iterator[T]:
    for index, item in enumerate(items):
        job.set_part(index / len(items), (index + 1) / len(items))
        yield item
