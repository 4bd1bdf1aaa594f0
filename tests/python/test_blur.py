import dask.array as da
import numpy as np
import patchlab
import pytest
import tifffile
from conftest import GREY, noisy, psnr
from scipy.ndimage import convolve, gaussian_filter

TRAIL = np.zeros((7, 7), "f")
TRAIL[2, 1:6], TRAIL[3:6, 5] = 1, 0.5
SHAKEN = noisy(convolve(GREY, TRAIL / TRAIL.sum()), 2).astype("f")
FAST = {"method": "fast"}


def test_an_array_is_the_file_in_any_order_of_axes(cli, tmp_path):
    tifffile.imwrite(tmp_path / "trail.tif", TRAIL)
    result = patchlab.denoise(SHAKEN, psf=TRAIL, **FAST)
    assert psnr(GREY, result) > psnr(GREY, SHAKEN) + 6
    assert np.array_equal(result, cli(SHAKEN, "denoise", "--psf", "trail.tif", "--method", "fast"))
    assert np.array_equal(result.T, patchlab.denoise(SHAKEN.T, axes="XY", psf=TRAIL.T, **FAST))


def test_each_channel_may_have_its_own(cli, tmp_path):
    blurs = [TRAIL, TRAIL.T]
    both = noisy(np.stack([convolve(GREY, one / one.sum()) for one in blurs]), 2).astype("f")
    tags = {"imagej": True, "metadata": {"axes": "CYX"}}
    tifffile.imwrite(tmp_path / "trails.tif", np.stack(blurs), **tags)
    for result in (
        patchlab.denoise(both, axes="CYX", psf=blurs, **FAST),
        patchlab.denoise(both, channel_axis=0, psf=blurs, **FAST),
        cli(both, "denoise", "--psf", "trails.tif", "--method", "fast", **tags),
    ):
        assert min(psnr(GREY, one) for one in result) > psnr(GREY, both[0]) + 6


def test_the_optics_take_the_voxel_from_the_file_and_chunks_keep_the_depth_whole(cli, tmp_path):
    beads = np.zeros((12, 40, 40))
    beads[6, 12, 25] = beads[3, 30, 10] = 3e4
    volume = np.random.default_rng(0).poisson(20 + gaussian_filter(beads, 1.2)).astype("u2")
    settings = {"optics": (1.2, 520, 1.33), "voxel": (125, 500), "dtype": "f", **FAST}
    result = patchlab.denoise(volume, **settings)
    assert result.max() > 2 * volume.max()
    assert np.array_equal(patchlab.denoise(da.from_array(volume, (3, 20, 20)), **settings).compute(), result)
    sizes = {"PhysicalSizeX": 0.125, "PhysicalSizeZ": 500, "PhysicalSizeZUnit": "nm"}
    for tags in (
        {"imagej": True, "resolution": (8, 8), "metadata": {"axes": "ZYX", "unit": "um", "spacing": 0.5}},
        {"ome": True, "metadata": {"axes": "ZYX", **sizes}},
    ):
        flags = ("--optics", "1.2,520,1.33", "--method", "fast", "--save-psf", "used.tif")
        assert np.array_equal(cli(volume, "denoise", *flags, **tags), result)
    again = cli(volume, "denoise", "--psf", "used.tif", "--method", "fast")
    assert again.max() == pytest.approx(result.max(), rel=0.1)


def test_a_spectrum_keeps_its_bands_together(cli):
    bands = noisy(np.linspace(0.5, 1, 8)[:, None, None] * gaussian_filter(GREY[:48, :48], 1.2), 5).astype("f")
    saved = cli(bands, "denoise", "--psf", 1.2, "--method", "fast", imagej=True, metadata={"axes": "CYX"})
    assert np.array_equal(patchlab.denoise(bands, axes="CYX", psf=1.2, **FAST), saved)


def test_the_chunks_of_a_film_share_a_measured_blur():
    film = noisy(np.stack([gaussian_filter(GREY, 1.5)] * 12), 3).astype("f")
    result = patchlab.denoise(film, axes="TYX", psf="auto", **FAST)
    assert psnr(GREY, result) > psnr(GREY, gaussian_filter(GREY, 1.5)) + 2
    lazy = patchlab.denoise(da.from_array(film, (5, -1, -1)), axes="TYX", psf="auto", **FAST)
    assert np.array_equal(lazy.compute(), result)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"psf": np.ones((3, 3, 3))}, "psf has shape"),
        ({"psf": np.zeros((5, 5))}, "empty"),
        ({"psf": "sharp"}, "psf must be"),
        ({"psf": 99}, "must be from"),
        ({"optics": (1.4, 520, 1.5)}, "voxel"),
        ({"optics": (1.4, 520, 1.0), "voxel": 65}, "aperture"),
        ({"optics": (1.4, 0.52, 1.5), "voxel": 65}, "nanometres"),
        ({"optics": (1.4, 520, 1.5), "psf": 1}, "exclude"),
    ],
)
def test_an_unsuitable_blur_is_named(settings, words):
    with pytest.raises(ValueError, match=words):
        patchlab.denoise(SHAKEN, **settings)
