"""Times the peers that live in Python, and prints the result as one number.

Usage: peers.py flops | peers.py omp FOLDER
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.linear_model import orthogonal_mp_gram
from threadpoolctl import threadpool_info


def median_seconds(work: Callable[[], object], rounds: int) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(seconds() for _ in range(rounds))


def flops() -> float:
    """The rate of a large float32 matrix product."""
    if not any(pool["internal_api"] == "openblas" for pool in threadpool_info()):
        sys.exit("NumPy does not use OpenBLAS")
    side = 3072
    matrix = np.random.default_rng(0).standard_normal((side, side), dtype=np.float32)
    other = matrix.copy()
    return 2 * side**3 / median_seconds(lambda: matrix @ other, 7)


def omp_seconds_per_patch(folder: Path) -> float:
    atoms = np.fromfile(folder / "atoms", np.float32).reshape(-1, 64)
    patches = np.fromfile(folder / "patches", np.float32).reshape(-1, 64)
    gram = atoms @ atoms.T
    seconds = median_seconds(lambda: orthogonal_mp_gram(gram, atoms @ patches.T, n_nonzero_coefs=5), 3)
    return seconds / len(patches)


if __name__ == "__main__":
    print(flops() if sys.argv[1] == "flops" else omp_seconds_per_patch(Path(sys.argv[2])))
