"""Volumes and many bands."""

import numpy as np
import patchlab
import pytest
import tifffile
from conftest import noisy, psnr, sample
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter

CAMERA = sample("camera.png")
PICTURES = np.stack([CAMERA[y : y + 64, x : x + 64] for y in (90, 200, 310) for x in (100, 180, 260)])
SPECTRA = np.exp(-(((np.linspace(0, 1, 24) - np.array([[0.1], [0.5], [0.9]])) / 0.25) ** 2))
CUBE = np.moveaxis(PICTURES[:3], 0, -1) @ SPECTRA


def gain(clean, **options):
    spoilt = noisy(clean)
    apart = patchlab.denoise(spoilt, channel_axis=-1, channels="separate", **options)
    return psnr(clean, patchlab.denoise(spoilt, channel_axis=-1, **options)) - psnr(clean, apart)


@pytest.mark.parametrize("options", [{}, {"sigma": 20}])
def test_bands_help_each_other(options):
    assert gain(CUBE, **options) > 3


def test_dead_bands_and_gaps_stay():
    spoilt = noisy(CUBE)
    spoilt[..., 5], spoilt[..., 9], spoilt[10:14, 10:14, 2] = 0, np.nan, np.nan
    result = patchlab.denoise(spoilt, channel_axis=-1)
    assert_array_equal(result[..., 5], 0)
    assert_array_equal(np.isnan(result), np.isnan(spoilt))
    whole = patchlab.denoise(noisy(CUBE), channel_axis=-1)
    assert psnr(CUBE[..., 10:], result[..., 10:]) > psnr(CUBE[..., 10:], whole[..., 10:]) - 1


@pytest.mark.parametrize("clean", [CUBE[..., :7], np.moveaxis(PICTURES, 0, -1)], ids=["few", "unrelated"])
def test_stains_never_mix(clean):
    assert gain(clean) == 0


@pytest.mark.parametrize(("radius", "height"), [(1.5, 80), (3, 30), (8, 12)])
def test_a_rare_emitter_stays_in_its_band(radius, height):
    ground = np.tile(CUBE, (3, 3, 1))
    y, x = np.indices(ground.shape[:2])
    spot = np.exp(-((y - 90) ** 2 + (x - 100) ** 2) / (2 * radius**2))
    spoilt = noisy(ground)
    without = patchlab.denoise(spoilt, channel_axis=-1, method="fast")
    spoilt[..., 7] += height * spot
    change = patchlab.denoise(spoilt, channel_axis=-1, method="fast") - without
    shares = np.tensordot(spot, change, 2) / (height * (spot**2).sum())
    assert shares[7] > 0.75
    assert np.abs(np.delete(shares, 7)).max() < 0.1


@pytest.mark.parametrize("axes", ["CYX", "TCYX"])
def test_pages_of_channels_are_a_spectrum_too(cli, axes):
    clean = np.moveaxis(CUBE, -1, 0)
    spoilt = noisy(np.stack([clean] * 2) if "T" in axes else clean).astype("f")
    result = cli(spoilt, "denoise", imagej=True, metadata={"axes": axes})
    assert_allclose(result, patchlab.denoise(spoilt, axes=axes), atol=1e-3)
    apart = cli(spoilt, "denoise", "--channels", "separate", imagej=True, metadata={"axes": axes})
    assert psnr(clean, result) > psnr(clean, apart) + 2


def test_pages_that_are_described_wrongly_stay_apart(cli, tmp_path):
    spoilt = noisy(np.moveaxis(CUBE, -1, 0)[:10]).astype("f")
    cli(spoilt, "denoise", description="ImageJ=1.54\nimages=10\nchannels=3\n", metadata=None)
    assert_array_equal(tifffile.imread(tmp_path / "out.tif", key=4), patchlab.denoise(spoilt[4]))


BLOBS = 128 + 100 * np.tanh(150 * gaussian_filter(np.random.default_rng(1).standard_normal((9, 64, 64)), 3))


def test_patches_with_depth_follow_surfaces():
    spoilt = noisy(BLOBS)
    assert (
        psnr(BLOBS, patchlab.denoise(spoilt, sigma=20))
        > psnr(BLOBS, patchlab.denoise(spoilt, sigma=20, axes="TYX")) + 0.3
    )


def test_time_and_depth_help_at_once():
    clean = np.stack([np.tile(CAMERA[100:148, 200:248], (3, 1, 1))] * 3)
    spoilt = noisy(clean, 30)
    both, time, depth = (psnr(clean, patchlab.denoise(spoilt, axes=axes)) for axes in ("TZYX", "TQYX", "QZYX"))
    assert both > max(time, depth) + 1.5


@pytest.mark.parametrize(
    "tiff",
    [
        {"imagej": True, "resolution": (2, 2), "metadata": {"axes": "ZYX", "spacing": 1.5, "unit": "um"}},
        {"ome": True, "metadata": {"axes": "ZYX", "PhysicalSizeX": 0.5, "PhysicalSizeZ": 1.5}},
    ],
)
def test_a_file_gives_the_voxels_shape(cli, tiff):
    spoilt = noisy(BLOBS[:5]).astype("f")
    assert_array_equal(cli(spoilt, "denoise", **tiff), patchlab.denoise(spoilt, slice_step=3))


@pytest.mark.parametrize("shape", [(64, 64), (24, 64, 64)], ids=["shared", "for each band"])
def test_a_mask_leaves_the_bands_their_help(shape):
    clean = np.moveaxis(CUBE, -1, 0)
    mask = np.random.default_rng(2).random(shape) < 0.01
    known = ~np.broadcast_to(mask, clean.shape)
    plain = patchlab.denoise(noisy(clean), axes="CYX", method="fast")
    masked = patchlab.denoise(np.where(known, noisy(clean), 5000), axes="CYX", mask=mask, method="fast")
    assert psnr(clean[known], masked[known]) > psnr(clean[known], plain[known]) - 0.5
    assert np.abs(masked - clean).max() < 200


def test_the_order_of_a_files_axes_changes_no_value(cli):
    cube = noisy(np.stack([np.moveaxis(CUBE[:32, :32, ::2], -1, 0)] * 3)).astype("f")
    bands_first = cli(cube, "denoise", "--method", "fast", ome=True, metadata={"axes": "ZCYX"})
    slices_first = cli(cube.swapaxes(0, 1), "denoise", "--method", "fast", ome=True, metadata={"axes": "CZYX"})
    assert_array_equal(slices_first.swapaxes(0, 1), bands_first)


def test_more_bands_than_a_page_may_hold():
    clean = np.linspace(0.5, 1, 520)[:, None, None] * PICTURES[0, :48, :48]
    assert psnr(clean, patchlab.denoise(noisy(clean), axes="CYX", method="fast")) > 38


def test_a_stacks_profile_serves_its_darkest_slice():
    slices = np.random.default_rng(4).poisson(PICTURES[0] * np.array([20, 20, 20, 0.05])[:, None, None]).astype("f")
    result = patchlab.denoise(slices, noise=patchlab.estimate_noise(slices), method="fast")
    assert psnr(PICTURES[0], result[-1] * 20) > psnr(PICTURES[0], slices[-1] * 20)


def test_a_noisier_magnitude_slice_keeps_its_own_floor():
    clean = np.pad(np.full((50, 50), 120.0), 20)
    draws = np.random.default_rng(3).standard_normal((2, 36, *clean.shape)) * np.r_[[4] * 35, 18][:, None, None]
    slices = np.hypot(clean + draws[0], draws[1])
    together, alone = (patchlab.denoise(one, rician=True, method="fast") for one in (slices, slices[-1]))
    assert psnr(clean, together[-1]) > psnr(clean, alone) - 1


def test_one_gap_in_a_small_picture_leaves_its_noise_as_it_reads():
    pictures = noisy(PICTURES[:, :32, :32])
    holed = pictures.copy()
    holed[:, 12, 12] = np.nan
    whole, rest = ([float(noise) for noise in patchlab.estimate_noise(one, axes="QYX")] for one in (pictures, holed))
    assert_allclose(rest, whole, rtol=0.02)
