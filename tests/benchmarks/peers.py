"""Times the peers that live in Python, and prints the result as one number.

Usage: peers.py flops | peers.py omp FOLDER | peers.py inpaint|means|variation|wavelets|bm3d TIFF
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import tifffile
from numpy.typing import NDArray
from skimage import restoration
from sklearn.linear_model import orthogonal_mp_gram
from threadpoolctl import threadpool_info

Picture = NDArray[np.float32]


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


def ffmpeg_bm3d(image: Picture) -> Picture:
    raw = ["-f", "rawvideo", "-pix_fmt", "gray"]
    size = f"{image.shape[1]}x{image.shape[0]}"
    command = ["ffmpeg", "-v", "error", *raw, "-s", size, "-i", "-", "-vf", "bm3d=sigma=95", *raw, "-"]
    pixels = image.round().clip(0, 255).astype(np.uint8).tobytes()
    output = subprocess.run(command, input=pixels, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(output, np.uint8).reshape(image.shape).astype(np.float32)


# The denoisers' strengths are their best for σ = 25 on the CC0 pictures.
FILTERS: dict[str, Callable[[Picture], Picture]] = {
    "inpaint": lambda image: restoration.inpaint_biharmonic(np.nan_to_num(image), np.isnan(image)),
    "means": partial(restoration.denoise_nl_means, patch_size=5, patch_distance=10, h=15, sigma=25),
    "variation": partial(restoration.denoise_tv_chambolle, weight=20),
    "wavelets": partial(restoration.denoise_wavelet, sigma=25, wavelet="sym8", rescale_sigma=False),
    "bm3d": ffmpeg_bm3d,
}


def filter_seconds(name: str, path: Path) -> float:
    """Replaces the file by its result."""
    image = tifffile.imread(path)
    start = time.perf_counter()
    result = FILTERS[name](image)
    seconds = time.perf_counter() - start
    tifffile.imwrite(path, result)
    return seconds


if __name__ == "__main__":
    with_path = {"omp": omp_seconds_per_patch} | {name: partial(filter_seconds, name) for name in FILTERS}
    print(flops() if sys.argv[1] == "flops" else with_path[sys.argv[1]](Path(sys.argv[2])))
