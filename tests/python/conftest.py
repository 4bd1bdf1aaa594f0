import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from matplotlib.pyplot import imread

ROOT = Path(__file__).parents[2]


def sample(name):
    return (255 * imread(ROOT / "sample_images" / name)).round()


def noisy(clean, sigma=20, seed=0):
    return clean + sigma * np.random.default_rng(seed).standard_normal(clean.shape)


def as_bytes(image):
    return image.round().clip(0, 255).astype(np.uint8)


def psnr(clean, image):
    return 10 * np.log10(255**2 / np.mean((clean - image) ** 2))


GREY = sample("camera.png")[100:196, 180:292]
COLOUR = sample("astronaut.png")[60:140, 170:266]


@pytest.fixture
def cli(tmp_path):
    """Stores the array as in.tif, runs a command on it, and returns out.tif or else the JSON."""

    def run(array, command, *options, **tiff):
        tifffile.imwrite(tmp_path / "in.tif", array, **tiff)
        output = [] if command == "noise" else ["-o", "out.tif", "--overwrite"]
        line = [os.environ["PATCHLAB_CLI"], command, "in.tif", "--json", *output, *map(str, options)]
        answer = subprocess.run(line, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout
        return tifffile.imread(tmp_path / "out.tif") if output else json.loads(answer)

    return run
