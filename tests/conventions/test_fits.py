"""FITS files as pipelines, cameras and packers write them."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from astropy.io import fits
from conftest import UNCHANGED, denoise, ramp, run
from numpy.testing import assert_array_equal


def test_only_pictures_are_denoised():
    pictures = ["SCI", "EXP2", "EXPOSURE_3", "CHIP1", "SKYMAP"]
    others = ["ERR", "REFDQ", "STARMASK", "VAR_POISSON", "EXPMAP", "STD", "EXP", "PHOTERR"]
    fits.HDUList([fits.PrimaryHDU(), *(fits.ImageHDU(ramp("f4"), name=name) for name in pictures + others)]).writeto(
        "in.fits"
    )
    denoise("in.fits", "out.fits")
    assert [name for name in pictures + others if (fits.getdata("out.fits", name) != ramp("f4")).any()] == pictures


@pytest.mark.parametrize("store", [gzip.compress, lambda whole: whole[: 2880 + 48 * 64 * 2]])
def test_gzipped_and_unpadded_files(store):
    fits.writeto("plain.fits", ramp("i2"))
    Path("in.fits.gz").write_bytes(store(Path("plain.fits").read_bytes()))
    denoise("in.fits.gz", "out/", *UNCHANGED)
    assert_array_equal(fits.getdata("out/in.fits"), ramp("i2"))


@pytest.mark.parametrize("lost", [2880 + 1, 3 * 2880 + 100, 4 * 2880 - 3])
def test_a_file_cut_short_is_refused(lost):
    fits.HDUList([fits.PrimaryHDU(ramp("i2")), fits.ImageHDU(ramp("i2"))]).writeto("whole.fits")
    Path("in.fits").write_bytes(Path("whole.fits").read_bytes()[:-lost])
    assert "truncated" in run("denoise", "in.fits", "-o", "out.fits").stderr


def test_a_wrong_checksum_is_mentioned():
    fits.PrimaryHDU(ramp("i2")).writeto("in.fits", checksum=True)
    with Path("in.fits").open("r+b") as file:
        file.seek(3000)
        file.write(b"\x7f")
    assert "checksum" in denoise("in.fits", "out.fits")["warnings"][0]


def test_a_packed_primary_cube():
    data = ramp("i2", shape=(4, 48, 64))
    unit = fits.CompImageHDU(data, fits.PrimaryHDU(data).header)
    fits.HDUList([fits.PrimaryHDU(), unit]).writeto("in.fz")
    denoise("in.fz", "out.fz", *UNCHANGED)
    assert_array_equal(fits.getdata("out.fz"), data)
    assert fits.getheader("out.fz", 1, disable_image_compression=True)["ZSIMPLE"]


def test_a_named_mosaic_is_one():
    fits.writeto("in.fits", ramp("i2"), fits.Header({"BAYERPAT": "GRBG"}))
    assert json.loads(run("noise", "in.fits").stdout)["mosaic"]


@pytest.mark.parametrize("method", ["HCOMPRESS_1", "RICE_1", "PLIO_1"])
def test_no_damage_ends_a_batch(method):
    fits.HDUList([fits.PrimaryHDU(), fits.CompImageHDU(ramp("i2"), compression_type=method)]).writeto("whole.fits")
    whole = Path("whole.fits").read_bytes()
    random = np.random.default_rng(0)
    Path("in").mkdir()
    for index in range(40):
        spoilt = bytearray(whole)
        spoilt[2 * 2880 + random.integers(60 if method == "HCOMPRESS_1" else 600)] ^= 1 << random.integers(8)
        Path(f"in/{index}.fits").write_bytes(spoilt)
    done = run("denoise", "in", "-o", "out", *UNCHANGED)
    assert len(json.loads(done.stdout)["files"]) == 40
