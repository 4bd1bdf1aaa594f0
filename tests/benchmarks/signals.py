"""Times the learners beside scikit-learn on three kinds of signals, and ITKrM beside its matrix product.

Usage: signals.py DATA_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import patchlab
from scikit_learn import BATCH, THREADS, Matrix, Point, error, patches_of, timed
from sklearn.decomposition import MiniBatchDictionaryLearning
from threadpoolctl import threadpool_limits

CLI = Path(__file__).parents[2] / "build/bin/patchlab-cli"
RANDOM = np.random.default_rng(0)
PENALTIES = (0.3, 0.1, 0.03)  # For signals with a mean square norm of 1.
PEER_BATCHES = 100


def scaled(rows: Matrix) -> Matrix:
    return RANDOM.permutation(rows * np.sqrt(len(rows)) / np.linalg.norm(rows)).astype(np.float32)


def problems(folder: Path) -> Iterator[tuple[str, Matrix, int, int]]:
    """Each with its number of atoms, and the steps of OMP after which the error is taken."""
    yield "Patches of Peppers", patches_of(folder / "classic/peppers.tiff"), 64, 3
    heart = np.load(folder / "signals/ecg.npy").astype(float)
    yield "Electrocardiogram", scaled(np.lib.stride_tricks.sliding_window_view(heart, 128)), 64, 8
    truth = RANDOM.standard_normal((256, 64))
    truth /= np.linalg.norm(truth, axis=1, keepdims=True)
    sums = (RANDOM.uniform(0.5, 1.5, (50_000, 4, 1)) * truth[RANDOM.integers(256, size=(50_000, 4))]).sum(axis=1)
    yield "Planted features", scaled(sums), 256, 4


def compare(title: str, rows: Matrix, count: int, depth: int) -> None:
    held_out, rows = rows[-10_000:], rows[:-10_000]

    def error_of(atoms: Matrix) -> float:
        return error(held_out, patchlab.omp(held_out, atoms, depth), atoms)

    def peer(penalty: float) -> Point:
        model = MiniBatchDictionaryLearning(count, alpha=penalty, batch_size=BATCH, random_state=0)
        batches = np.split(rows[: PEER_BATCHES * BATCH], PEER_BATCHES)
        return sum(timed(partial(model.partial_fit, batch))[0] for batch in batches), error_of(model.components_)

    def own(learner: str | None) -> str:
        """Doubles the iterations until the peer's error is reached."""
        for iterations in (1, 2, 4, 8, 16, 32, 64):
            refine = iterations if learner is None else 0
            model = patchlab.DictionaryLearning(
                count,
                learner=learner,
                sparsity=depth,
                max_iter=iterations,
                refine=refine,
                max_samples=10_000,
                random_state=0,
            )
            seconds = timed(partial(model.fit, rows))[0]
            if (reached := error_of(model.components_)) <= target:
                return f"{seconds:.2f} s, {peer_seconds / seconds:.0f}×"
        return f"ends at {reached:.4f}"

    (peer_seconds, target), penalty = min(((peer(each), each) for each in PENALTIES), key=lambda both: both[0][1])
    cells = " | ".join(own(learner) for learner in (None, "online", "topk"))
    print(f"| {title} | {penalty} | {target:.4f} | {peer_seconds:.1f} s | {cells} |", flush=True)


def compare_with_product(count: int = 200_000, dimension: int = 512, atoms: int = 4096) -> None:
    """Three times in turn, since a machine's speed drifts."""
    rows = RANDOM.standard_normal((count, dimension), np.float32)
    columns, products = np.ascontiguousarray(rows[:atoms].T), np.zeros((4000, atoms), np.float32)
    words = (
        f"learn rows.npy -o atoms.npy --overwrite --learner itkrm --atoms {atoms} --sparsity 8 --iterations 1 --json"
    )
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/rows.npy", rows)
        for _ in range(3):
            product = sum(
                timed(partial(np.matmul, part, columns, products))[0] for part in np.split(rows, count // 4000)
            )
            command = ["/usr/bin/time", "-f", "%M", str(CLI), *words.split(), "--threads", str(THREADS)]
            done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
            seconds, gigabytes = json.loads(done.stdout)["seconds"], int(done.stderr.split()[-1]) * 1024e-9
            print(
                f"\nITKrM: {seconds:.2f} s an iteration, {seconds / product:.2f}× OpenBLAS's product, in {gigabytes:.2f} GB."
            )


if __name__ == "__main__":
    print("| Signals | Best `alpha` | Error | Its time | Default | `online` | `topk` |\n|---|---|---|---|---|---|---|")
    with threadpool_limits(THREADS):
        for problem in problems(Path(sys.argv[1])):
            compare(*problem)
        compare_with_product()
