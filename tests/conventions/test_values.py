"""The saved numbers are those that were computed, and mean what they meant."""

import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import UNCHANGED, denoise, ramp, run
from numpy.testing import assert_allclose, assert_array_equal

KINDS = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float16", "float32", "float64"]


def gdal(value):
    return [(42113, "s", 0, repr(float(value)), True)]


@pytest.mark.parametrize("seed", range(27))
def test_strength_zero_changes_nothing(seed):
    random = np.random.default_rng(seed)
    kind = np.dtype(KINDS[seed % len(KINDS)])
    axes = "".join(random.permutation(list("TZC"))[: random.integers(4)]) + "YX"
    data = ramp(kind, 60, random.choice([0.5, 8]), (*random.integers(2, 4, len(axes) - 2), 20, 24), seed)
    limits = np.finfo(kind) if kind.kind == "f" else np.iinfo(kind)
    gap = [limits.min, limits.max, 0, 60][random.integers(4)]
    data[..., 3:6, :] = gap
    photometric = random.choice(["minisblack", "miniswhite"])
    tifffile.imwrite("in.tif", data, photometric=photometric, metadata={"axes": axes}, extratags=gdal(gap))
    denoise("in.tif", "out.tif", *UNCHANGED)
    with tifffile.TiffFile("out.tif") as saved:
        assert (saved.series[0].axes, saved.series[0].dtype) == (axes, kind)
        assert float(saved.pages[0].tags[42113].value) == gap
        assert_array_equal(saved.asarray(), data)


@pytest.mark.parametrize(("options", "kind"), [((), "float"), (("--type", "same"), "uint16")])
def test_fractions_of_a_photon_survive(options, kind):
    counts = (np.random.default_rng(1).poisson(0.25, (96, 96)) + 500).astype("uint16")
    tifffile.imwrite("in.tif", counts)
    report = denoise("in.tif", "out.tif", *options)
    assert report["type"] == kind
    assert ("floats" in "".join(report["warnings"])) == (kind == "float")
    assert tifffile.imread("out.tif")[:48].mean() - 500 == pytest.approx(counts[:48].mean() - 500, rel=0.06)


def test_all_pages_have_one_scale():
    data = np.stack([ramp("float32", level) for level in (100, 900)])
    tifffile.imwrite("in.tif", data)
    denoise("in.tif", "out.tif", "--type", "uint16", *UNCHANGED)
    assert_allclose(tifffile.imread("out.tif"), (data - data.min()) / np.ptp(data) * 65535, atol=0.6)


@pytest.mark.parametrize(("kind", "gap"), [("int16", 600), ("float32", -3e38), ("float64", -1e308)])
@pytest.mark.parametrize("saved", ["same", "uint8", "uint16", "float"])
def test_the_gaps_stay_the_gaps(kind, gap, saved):
    data = ramp(kind)
    data[10:20, 10:20] = gap
    tifffile.imwrite("in.tif", data, extratags=gdal(data[10, 10]))
    denoise("in.tif", "out.tif", "--type", saved)
    result = tifffile.imread("out.tif")
    mark = result.dtype.type(float(tifffile.TiffFile("out.tif").pages[0].tags[42113].value))
    assert_array_equal((result == mark) | np.isnan(result), data == data[10, 10])
    assert result[:, -8:].mean() > result[30:, :8].mean() * 2


def test_a_tile_that_is_left_out_has_no_data():
    tiles = iter([ramp("float32", shape=(32, 32)), None])
    tifffile.imwrite("in.tif", tiles, shape=(32, 64), dtype="float32", tile=(32, 32), extratags=gdal(-1))
    denoise("in.tif", "out.tif")
    assert_array_equal(tifffile.imread("out.tif")[:, 32:], -1)


def test_inverted_files_keep_their_units():
    data = (3 * np.random.default_rng(0).poisson(ramp(float, 200, 0)) + 50).astype("uint16")
    for name in ("minisblack", "miniswhite"):
        tifffile.imwrite("in.tif", data, photometric=name)
        denoise("in.tif", f"{name}.tif", "--gain", 3, "--offset", 50, "--type", "float")
    assert np.std(tifffile.imread("minisblack.tif") - tifffile.imread("miniswhite.tif")) < 2
    assert tifffile.imread("miniswhite.tif").mean() == pytest.approx(data.mean(), abs=2)


def test_a_calibration_follows_the_values():
    text = "ImageJ=1.54\ncf=0\nc0=-1000\nc1=0.5\nvunit=HU\n"
    tifffile.imwrite("in.tif", np.full((16, 16), 2570, "uint16"), description=text, metadata=None)
    denoise("in.tif", "out.tif", "--type", "uint8", *UNCHANGED)
    with tifffile.TiffFile("out.tif") as saved:
        assert saved.imagej_metadata["c0"] + saved.imagej_metadata["c1"] * saved.asarray()[0, 0] == pytest.approx(285)


def test_floats_keep_both_the_software_and_white():
    tifffile.imwrite("in.tif", ramp("uint16"), software="SI.rate = 30")
    denoise("in.tif", "float.tif", "--type", "float", *UNCHANGED)
    assert tifffile.TiffFile("float.tif").pages[0].software == "SI.rate = 30"
    denoise("float.tif", "back.tif", "--type", "uint16", *UNCHANGED)
    assert_array_equal(tifffile.imread("back.tif"), ramp("uint16"))


@pytest.mark.parametrize("planar", ["contig", "separate"])
def test_alpha_keeps_its_place(planar):
    data = ramp("uint8", 100, 10, (4, 24, 24))
    data = data if planar == "separate" else np.moveaxis(data, 0, -1)
    tifffile.imwrite("in.tif", data, photometric="minisblack", planarconfig=planar, extrasamples=[0, 2, 0])
    denoise("in.tif", "out.tif")
    assert tifffile.TiffFile("out.tif").pages[0].extrasamples == (0, 2, 0)
    changed = (tifffile.imread("out.tif") != data).any(axis=(1, 2) if planar == "separate" else (0, 1))
    assert list(changed) == [True, True, False, True]


def test_a_pfm_keeps_its_scale():
    Path("in.pfm").write_bytes(b"Pf\n64 48\n-2.5\n" + ramp("<f4").tobytes())
    denoise("in.pfm", "out.pfm", *UNCHANGED)
    assert Path("out.pfm").read_bytes() == Path("in.pfm").read_bytes()


def test_what_was_removed_completes_the_result():
    tifffile.imwrite("in.tif", ramp("float32"))
    audit = denoise("in.tif", "out.tif", "--removed", "gone.tif")["audit"]
    assert_allclose(tifffile.imread("out.tif") + tifffile.imread("gone.tif"), ramp("float32"), atol=1e-3)
    assert audit.pop("little_noise") is False
    assert audit == pytest.approx({"flux": 1, "removed": 1, "suspect": 0}, abs=0.1)
    assert run("denoise", "in.tif", "-o", "other.tif", "--removed", "in.tif", "--overwrite").returncode == 1


@pytest.mark.parametrize("mark", [np.True_, np.uint8(7), np.array([0, 0, 255], "uint8")])
def test_masks_as_people_make_them(mark):
    mask = np.zeros((2, 48, 64, *np.shape(mark)), np.asarray(mark).dtype)
    mask[0, 5] = mask[1, :, 9] = mark
    tifffile.imwrite("mask.tif", mask)
    holes = mask.reshape(2, 48, 64, -1).any(-1)
    tifffile.imwrite("in.tif", ramp("float32", shape=(2, 48, 64)) * ~holes)
    assert '"filled":112' in run("inpaint", "in.tif", "--mask", "mask.tif", "-o", "out.tif").stdout.replace(" ", "")
    assert tifffile.imread("out.tif").min() > 200


def test_a_sweep_fills_what_is_masked():
    tifffile.imwrite("in.tif", (np.add.outer(np.arange(48), np.arange(64) ** 2 / 20) % 17 > 8).astype("uint8") * 200)
    psnrs = []
    for share in (0.1, 0.7):
        tifffile.imwrite("mask.tif", (np.random.default_rng(2).random((48, 64)) < share).astype("uint8"))
        done = run(
            "sweep", "in.tif", "--mask", "mask.tif", "--vary", "atoms=16", "--iterations", 2, "-o", f"{share}.csv"
        )
        psnrs.append(json.loads(done.stdout)["runs"][0]["psnr"])
    assert psnrs[0] > psnrs[1] + 3
