"""Times the peers that live in Python, and prints the result as one number.

Usage: peers.py flops | peers.py omp FOLDER | peers.py inpaint TIFF
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tifffile
from skimage.restoration import inpaint_biharmonic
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


def inpaint_seconds(path: Path) -> float:
    """Fills the file's NaN pixels."""
    image = tifffile.imread(path)
    start = time.perf_counter()
    filled = inpaint_biharmonic(np.nan_to_num(image), np.isnan(image))
    seconds = time.perf_counter() - start
    tifffile.imwrite(path, filled)
    return seconds


if __name__ == "__main__":
    with_path = {"omp": omp_seconds_per_patch, "inpaint": inpaint_seconds}
    print(flops() if sys.argv[1] == "flops" else with_path[sys.argv[1]](Path(sys.argv[2])))
