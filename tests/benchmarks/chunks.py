"""Denoises zarr to zarr on local clusters, and prints the time and the workers' memory as a Markdown table.

Usage: chunks.py PICTURES [MEGABYTES], where each worker is allowed that much memory.
"""

import sys
import tempfile
import time
from pathlib import Path

import dask.array as da
import numpy as np
import patchlab
import zarr
from distributed import Client
from matplotlib.pyplot import imread

CHUNKS = (8, 100, 100)


def peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def main() -> None:
    allowed = int(sys.argv[2]) if len(sys.argv) > 2 else 400
    scene = 255 * imread(Path(sys.argv[1]) / "set12/08.png")[:400, :400].astype(float)
    print("| Array | Workers | Time | Frames a second | Peak memory of a worker |\n|---|---|---|---|---|")
    for share, workers in ((0.25, 1), (0.25, 2), (4, 1), (8, 2)):
        shape = (round(share * allowed * 1e6 / scene.nbytes / 16) * 16, *scene.shape)
        with tempfile.TemporaryDirectory() as folder:
            source, out = (
                zarr.open_array(f"{folder}/{name}", mode="w", shape=shape, chunks=CHUNKS, dtype="f8")
                for name in ("in", "out")
            )
            random = np.random.default_rng(0)
            for first in range(0, shape[0], 8):
                source[first : first + 8] = scene + 20 * random.standard_normal((8, *scene.shape))
            settings = {"memory_limit": f"{allowed}MB", "dashboard_address": None, "local_directory": folder}
            with Client(n_workers=workers, threads_per_worker=1, **settings) as client:
                start = time.perf_counter()
                patchlab.denoise(da.from_zarr(source), axes="TYX", method="fast", out=out)
                seconds = time.perf_counter() - start
                peak = max(client.run(peak_megabytes).values())
            speed = f"{seconds:.0f} s | {shape[0] / seconds:.2f}"
            print(f"| {source.nbytes / 1e6:.0f} MB | {workers} | {speed} | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
