"""Times ITKrM and omp from Python beside scikit-learn, at equal error, on the patches of Peppers and two threads.

Usage: scikit_learn.py DATA_FOLDER
"""

import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import patchlab
import sklearn
import tifffile
from numpy.typing import NDArray
from sklearn.decomposition import MiniBatchDictionaryLearning
from sklearn.linear_model import orthogonal_mp_gram
from threadpoolctl import threadpool_limits

Matrix = NDArray[np.floating[Any]]
Point = tuple[float, float]  # Seconds and error.
T = TypeVar("T")

THREADS = 2
ATOMS = 64
DEPTH = 3  # The OMP steps after which a dictionary's error is taken.
SEEDS = range(3)
# The peer's penalties, for patches scaled to a mean square norm of 1. The first is its default.
PENALTIES = (1, 0.3, 0.1)
BATCH = 256
# What ITKrM does best with at that depth.
SPARSITY, SAMPLE = 2, 20_000
TARGETS = (0.345, 0.34)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def patches_of(path: Path) -> Matrix:
    image = tifffile.imread(path) @ np.array([0.299, 0.587, 0.114])
    patches = np.lib.stride_tricks.sliding_window_view(image, (8, 8)).reshape(-1, 64)
    patches = patches - patches.mean(axis=1, keepdims=True)
    scaled: Matrix = patches * np.sqrt(len(patches)) / np.linalg.norm(patches)
    return np.random.default_rng(0).permutation(scaled).astype(np.float32)


def error(patches: Matrix, codes: Matrix, atoms: Matrix) -> float:
    return float(np.linalg.norm((patches - codes @ atoms).astype(float)) / np.linalg.norm(patches.astype(float)))


def error_of(atoms: Matrix, patches: Matrix) -> float:
    part = patches[-50_000:]
    return error(part, patchlab.omp(part, atoms, DEPTH), atoms)


def peer_course(patches: Matrix, penalty: float, seed: int) -> Iterator[Point]:
    model = MiniBatchDictionaryLearning(ATOMS, alpha=penalty, batch_size=BATCH, random_state=seed)
    seconds = 0.0
    for step, batch in enumerate(np.split(patches[: 60 * BATCH], 60), 1):
        seconds += timed(partial(model.partial_fit, batch))[0]
        if step % 3 == 0:
            yield seconds, error_of(model.components_, patches)


def own_course(patches: Matrix, seed: int) -> Iterator[Point]:
    for iterations in (5, 7, 10, 14, 20, 28, 40, 56, 80):
        model = patchlab.ITKrM(
            ATOMS, sparsity=SPARSITY, max_iter=iterations, max_samples=SAMPLE, random_state=seed, workers=THREADS
        )
        yield timed(partial(model.fit, patches))[0], error_of(model.components_, patches)


def seconds_to(target: float, courses: list[list[Point]]) -> float:
    """The median over the seeds, which is infinite if the error is not reached."""
    return statistics.median(
        next((seconds for seconds, reached in course if reached <= target), math.inf) for course in courses
    )


def compare_learning(patches: Matrix) -> None:
    def print_row(title: str, target: float, peer: float) -> None:
        seconds = seconds_to(target, own)
        verdict = f"{seconds:.3f} s | {peer / seconds:.0f}×" if math.isfinite(seconds) else "not reached |"
        print(f"| {title} | {target:.3f} | {peer:.2f} s | {verdict} |", flush=True)

    own = [list(own_course(patches, seed)) for seed in SEEDS]
    print("| `MiniBatchDictionaryLearning` | Error | Its time | `ITKrM` | As fast |\n|---|---|---|---|---|")
    for penalty in PENALTIES[:2]:
        model = MiniBatchDictionaryLearning(ATOMS, alpha=penalty, max_iter=1000, batch_size=BATCH, random_state=0)
        seconds = timed(partial(model.fit, patches))[0]
        print_row(f"`fit`, `alpha={penalty}`", error_of(model.components_, patches), seconds)
    peers = [[list(peer_course(patches, penalty, seed)) for seed in SEEDS] for penalty in PENALTIES]
    for target in TARGETS:
        print_row("Its best `alpha`, stopped early", target, min(seconds_to(target, courses) for courses in peers))


def compare_coding(patches: Matrix, count: int, steps: int) -> None:
    atoms = patchlab.ITKrM(count, max_iter=20, max_samples=SAMPLE, random_state=0).fit(patches).components_
    few = patches[:10_000]
    peer, own = [], []
    for _ in range(5):
        peer.append(timed(lambda: orthogonal_mp_gram(atoms @ atoms.T, atoms @ few.T, n_nonzero_coefs=steps).T))
        seconds, codes = timed(lambda: patchlab.omp(patches, atoms, steps, workers=THREADS))
        own.append((seconds, codes[: len(few)].copy()))
    peer_each = statistics.median(seconds for seconds, _ in peer) / len(few)
    own_each = statistics.median(seconds for seconds, _ in own) / len(patches)
    print(
        f"| {count} atoms, {steps} steps | {error(few, peer[0][1], atoms):.5f}, {1e6 * peer_each:.0f} µs "
        f"| {error(few, own[0][1], atoms):.5f}, {1e6 * own_each:.2f} µs | {peer_each / own_each:.0f}× |"
    )


if __name__ == "__main__":
    print(f"scikit-learn {sklearn.__version__}, NumPy {np.__version__}\n")
    peppers = patches_of(Path(sys.argv[1]) / "classic/peppers.tiff")
    with threadpool_limits(THREADS):
        compare_learning(peppers)
        print("\n| Error, and time per patch | `orthogonal_mp_gram` | `omp` | As fast |\n|---|---|---|---|")
        compare_coding(peppers, 64, 5)
        compare_coding(peppers, 256, 5)
