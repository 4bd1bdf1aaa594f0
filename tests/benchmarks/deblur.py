"""Undoes camera shake beside scikit-image, and prints PSNR, time and memory as Markdown tables.

Usage: deblur.py PICTURES
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import patchlab
import tifffile
from numpy.typing import NDArray
from PIL import Image
from scipy.signal import fftconvolve
from skimage import restoration

Picture = NDArray[Any]
CLI = Path(__file__).parents[2] / "build/bin/patchlab-cli"
RANDOM = np.random.default_rng(0)


def shaken(scene: Picture, psf: Picture, sigma: float) -> tuple[Picture, Picture]:
    """The picture, and the part of the scene that it shows."""
    light = fftconvolve(scene, psf, "valid")
    inside = tuple(slice(side // 2, -(side // 2)) for side in psf.shape)
    return (light + sigma * RANDOM.standard_normal(light.shape)).astype("f"), scene[inside]


def timed(work: Callable[[], Picture]) -> tuple[Picture, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def padded(solve: Callable[..., Picture], picture: Picture, psf: Picture, **settings: float) -> Picture:
    """The peers assume black or periodic surroundings, so they get a rim that fades to the mean."""
    rim = 2 * len(psf)
    wide = np.pad(picture.clip(1) / 255, rim, "linear_ramp", end_values=picture.mean() / 255)
    result: Picture = 255 * solve(wide, psf, clip=False, **settings)[rim:-rim, rim:-rim]
    return result


def quality(data: Path) -> None:
    # Each peer gets the one setting that is best for the whole set, which its users cannot know.
    solvers: dict[str, list[Callable[..., Picture]]] = {
        "Wiener": [partial(padded, restoration.wiener, balance=one) for one in (0.003, 0.01, 0.03, 0.1)],
        "Richardson–Lucy": [partial(padded, restoration.richardson_lucy, num_iter=one) for one in (8, 16, 32)],
        "`fast`": [partial(patchlab.denoise, method="fast")],
        "`balanced`": [patchlab.denoise],
    }
    kernels = [tifffile.imread(path) for path in sorted((data / "blur").glob("levin*.tif"))]
    scenes = [np.asarray(Image.open(path).convert("L"), float) for path in sorted((data / "set12").glob("*.png"))]
    print("| σ |", " | ".join(solvers), "|\n|---" + "|---" * len(solvers) + "|")
    for sigma in (2.55, 7.65):
        trials = [(psf, *shaken(scene, psf, sigma)) for scene, psf in zip(scenes, 2 * kernels)]

        def figures(solve: Callable[..., Picture], trials: list[Any] = trials) -> tuple[float, float]:
            runs = [(*timed(partial(solve, picture, psf=psf)), sharp) for psf, picture, sharp in trials]
            errors = [np.mean((result.clip(0, 255) - sharp) ** 2) for result, _, sharp in runs]
            return float(np.mean(10 * np.log10(255**2 / np.array(errors)))), sum(run[1] for run in runs)

        best = [max(map(figures, settings)) for settings in solvers.values()]
        cells = (f"{psnr:.2f} dB, {seconds / best[1][1]:.2g}×" for psnr, seconds in best)
        print(f"| {sigma} |", " | ".join(cells), "|", flush=True)


def cost(data: Path) -> None:
    path = data / "blur/levin1.tif"
    psf = tifffile.imread(path)
    photo = np.asarray(Image.open(min((data / "cc0").glob("*.png"))).convert("RGB"), "f")
    tiles = np.pad(photo, [(0, 4018 - photo.shape[0]), (0, 6018 - photo.shape[1]), (0, 0)], "symmetric")
    grey = shaken(tiles[:2018, :2018, 1], psf, 2.55)[0]
    plain, sharpening = (
        min(timed(partial(patchlab.denoise, grey, method="fast", psf=blur))[1] for _ in range(3))
        for blur in (None, psf)
    )
    print(f"\n`fast`, 4 MP grey: {sharpening / plain:.1f} times as long as denoising it")
    with tempfile.TemporaryDirectory() as folder:
        colours = np.dstack([shaken(tiles[..., one], psf, 2.55)[0] for one in range(3)])
        Image.fromarray(colours.round().clip(0, 255).astype("u1")).save(f"{folder}/in.jpg", quality=95)
        line = ["/usr/bin/time", "-f", "%M", str(CLI), "denoise", "in.jpg", "-o", "out.jpg", "--method", "fast"]
        done = subprocess.run([*line, "--psf", str(path.resolve())], cwd=folder, capture_output=True, check=True)
    print(f"`fast`, 24 MP colour, file to file: {int(done.stderr.split()[-1]) / 1e6:.2f} GB")


if __name__ == "__main__":
    quality(Path(sys.argv[1]))
    cost(Path(sys.argv[1]))
