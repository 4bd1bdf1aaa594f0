"""Shakes a sample, undoes that with the command line, and saves the blur and both pictures side by side.

Usage: sharpening.py PATCHLAB-CLI OUTPUT
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import convolve, gaussian_filter

time = np.linspace(0, 1, 400)
trail = np.histogram2d(5 * np.sin(5 * time) * time, 12 * time - 6, 17, [(-8.5, 8.5)] * 2)[0]
trail = gaussian_filter(trail, 0.5)
scene = np.asarray(Image.open("sample_images/astronaut.png").convert("RGB"), float)
shaken = convolve(scene, trail[..., None] / trail.sum()) + np.random.default_rng(0).normal(0, 3, scene.shape)

with tempfile.TemporaryDirectory() as folder:
    Image.fromarray(shaken.round().clip(0, 255).astype("u1")).save(f"{folder}/in.png")
    Image.fromarray(trail.astype("f")).save(f"{folder}/trail.tif")
    line = [str(Path(sys.argv[1]).resolve()), "denoise", "in.png", "-o", "out.png", "--psf", "trail.tif"]
    subprocess.run(line, cwd=folder, check=True)
    both = np.hstack([np.asarray(Image.open(f"{folder}/{name}.png"))[20:280, 110:470] for name in ("in", "out")])
both[:51, :51] = (255 * trail / trail.max()).repeat(3, 0).repeat(3, 1)[..., None]
Image.fromarray(both).save(sys.argv[2])
