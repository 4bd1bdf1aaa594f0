"""What was removed, and the frames of a folder, as other programs open them."""

import os
from pathlib import Path

import numpy as np
import pytest
import tifffile
from astropy.io import fits
from conftest import denoise, ramp, run
from numpy.testing import assert_allclose
from PIL import Image


@pytest.mark.parametrize(
    ("shape", "tiff"),
    [
        ((48, 64), {"photometric": "miniswhite"}),
        ((3, 2, 32, 40), {"imagej": True, "metadata": {"axes": "TCYX", "min": 0, "max": 900}}),
        ((2, 3, 32, 40), {"ome": True, "photometric": "minisblack", "metadata": {"axes": "CZYX"}}),
    ],
)
def test_the_removed_part_is_the_difference_of_the_files(shape, tiff):
    source = ramp("u2", shape=shape)
    tifffile.imwrite("in.tif", source, **tiff)
    denoise("in.tif", "out.tif", "--removed", "gone.tif")
    assert_allclose(tifffile.imread("gone.tif"), source - tifffile.imread("out.tif").astype("f"), atol=1)
    assert b"max=900" not in Path("gone.tif").read_bytes()


def test_a_batch_owes_its_removed_parts_and_never_takes_them():
    os.mkdir("in")
    source = ramp("f4")
    fits.writeto("in/sky.fits", source, fits.Header({"CRVAL1": 83.6}))
    denoise("in", "in/clean", "--recursive")
    made = os.stat("in/clean/sky.fits")
    for _ in range(2):
        denoise("in", "in/clean", "--recursive", "--removed", "in/gone")
    assert sorted(map(str, Path("in").rglob("*.*"))) == ["in/clean/sky.fits", "in/gone/sky.fits", "in/sky.fits"]
    assert os.stat("in/clean/sky.fits").st_ino == made.st_ino
    assert_allclose(fits.getdata("in/gone/sky.fits"), source - fits.getdata("in/clean/sky.fits"), atol=0.01)
    assert fits.getval("in/gone/sky.fits", "CRVAL1") == 83.6


@pytest.mark.parametrize("saving", [("--type", "uint16"), ("--format", "png")])
def test_numbered_frames_share_one_scale(saving):
    os.mkdir("in")
    for index in range(3):
        tifffile.imwrite(f"in/f{index}.tif", ramp("f4", 600 << index, seed=index))
    denoise("in", "out", "--across", "pages", *saving)
    means = [np.mean(Image.open(path)) for path in sorted(Path("out").iterdir())]
    assert (means[2] - means[1]) / (means[1] - means[0]) == pytest.approx(2, rel=0.02)


def test_pipes_and_linked_folders_are_named():
    os.mkdir("in")
    tifffile.imwrite("in/a.tif", ramp("u2"))
    os.mkfifo("in/pipe.png")
    os.symlink("..", "in/above")
    done = run("denoise", "in", "-o", "out", "--recursive", "--method", "fast")
    assert done.returncode == 0
    assert "pipe.png is passed over" in done.stdout
    assert "above is passed over" in done.stdout
