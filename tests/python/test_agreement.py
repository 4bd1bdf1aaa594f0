"""Arrays give the values that their files give on the command line."""

import inspect
import os
import subprocess

import numpy as np
import patchlab
import pytest
import tifffile
from conftest import COLOUR, GREY, as_bytes, noisy, psnr
from numpy.testing import assert_array_equal

KINDS = {
    "uint8": as_bytes(noisy(GREY)),
    "int8": (as_bytes(noisy(GREY)) - 128.0).astype(np.int8),
    "uint16": (noisy(GREY) * 100 + 9000).astype(np.uint16),
    "int16": (noisy(GREY) * 10 - 1000).astype(np.int16),
    "uint32, far from zero": (noisy(GREY) + 3e9).astype(np.uint32),
    "int32": (noisy(GREY) * 1000).astype(np.int32),
    "float16": (noisy(GREY) / 255).astype(np.float16),
    "float32 with gaps": np.where(GREY == 20, np.nan, noisy(GREY)).astype(np.float32),
    "float64": noisy(GREY) / 255,
    "float64, far from zero": noisy(GREY) + 1e10,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_type(cli, kind):
    result = patchlab.denoise(KINDS[kind])
    assert result.dtype == KINDS[kind].dtype
    assert np.nanstd(result - KINDS[kind].astype(float)) > 0.1 * np.nanstd(KINDS[kind].astype(float))
    assert_array_equal(result, cli(KINDS[kind], "denoise"))


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ({}, ""),
        ({"method": "fast", "sigma": 15, "seed": 4}, "--method fast --sigma 15 --seed 4"),
        ({"method": "best", "strength": 0.8, "keep_grain": 0.2}, "--method best --strength 0.8 --keep-grain 0.2"),
        ({"method": "sparse", "colour_strength": 2}, "--method sparse --colour-strength 2"),
        ({"channels": "separate", "hot_pixels": True}, "--channels separate --hot-pixels"),
        ({"noise": patchlab.Camera(2, 5, 10)}, "--gain 2 --offset 5 --read-noise 10"),
        ({"dtype": np.float32}, "--type float"),
    ],
)
def test_every_option(cli, arguments, line):
    image = as_bytes(noisy(COLOUR))
    result = patchlab.denoise(image, channel_axis=-1, **arguments)
    assert psnr(COLOUR, result) > psnr(COLOUR, image) + 2
    assert_array_equal(result, cli(image, "denoise", *line.split()))


def test_each_parameter_has_a_keyword():
    keywords = inspect.signature(patchlab.denoise).parameters
    missing = {
        name for name, other, *_ in patchlab._core.parameters if (other or name.replace("-", "_")) not in keywords
    }
    assert missing == {"quality", "one-dictionary"}  # These concern files alone.


@pytest.mark.parametrize("seed", range(16))
def test_random_options(cli, tmp_path, seed):
    random = np.random.default_rng(seed)

    def one_of(*values):
        return values[random.integers(len(values))]

    axes, pages = one_of(("YX", ()), ("TYX", (3,)), ("QYX", (3,)), ("ZCYX", (3, 2)))
    height, width = one_of(20, 33), one_of(24, 47)
    stack = noisy(np.tile(GREY[:height, :width], (*pages, 1, 1)), seed=seed).astype(np.float32)
    keywords = {
        "method": one_of("sparse", "fast", "balanced"),
        "strength": one_of(0, 0.6, 1),
        "keep_grain": one_of(0, 0.3),
        "across": one_of("auto", "none", "pages"),
        "seed": one_of(0, 5),
    }
    line = [f"--{name.replace('_', '-')}={value}" for name, value in keywords.items()]
    if one_of(False, True):
        keywords["mask"] = random.random((height, width)) < 0.05
        tifffile.imwrite(tmp_path / "mask.tif", as_bytes(255.0 * keywords["mask"]))
        line.append("--mask=mask.tif")
    if one_of(False, True):
        keywords["noise_region"] = (1, 2, 19, 22)
        line.append("--noise-region=2,1,20,18")
    expected = cli(stack, "denoise", *line, photometric="minisblack", metadata={"axes": axes})
    assert_array_equal(patchlab.denoise(stack, axes=axes, **keywords), expected)


def test_strength_map(cli, tmp_path):
    image = noisy(GREY[:48, :64]).astype(np.float32)
    levels = as_bytes(np.tile(np.linspace(-100, 300, 64).clip(0, 255), (48, 1)))
    tifffile.imwrite(tmp_path / "map.tif", levels)
    expected = cli(image, "denoise", "--strength-map=map.tif")
    assert_array_equal(expected[:, :16], image[:, :16])
    assert np.std(expected[:, -8:] - image[:, -8:]) > 10
    for shares in (levels, levels / 255, levels.astype(np.uint16) * 257):
        assert_array_equal(patchlab.denoise(image, strength_map=shares), expected)
    assert_array_equal(patchlab.denoise(image.T, axes="XY", strength_map=levels.T), expected.T)
    for wrong, cause in [(levels.T, "shape"), (levels * 1.0, "from 0 to 1"), (levels * np.nan, "from 0 to 1")]:
        with pytest.raises(ValueError, match=cause):
            patchlab.denoise(image, strength_map=wrong)


def test_opacity(cli):
    image = np.dstack([as_bytes(noisy(COLOUR)), as_bytes(noisy(COLOUR[..., 0]))])
    result = patchlab.denoise(image, channel_axis=2, alpha=True)
    assert_array_equal(result[..., 3], image[..., 3])
    assert_array_equal(result, cli(image, "denoise"))


@pytest.mark.parametrize(("axes", "pages"), [("TYX", (5,)), ("TCYX", (4, 2)), ("TZYX", (2, 3)), ("ZCYX", (3, 2))])
def test_stacks(cli, axes, pages):
    stack = as_bytes(noisy(np.tile(GREY[:48, :64], (*pages, 1, 1))))
    assert_array_equal(patchlab.denoise(stack, axes=axes), cli(stack, "denoise", imagej=True, metadata={"axes": axes}))


def test_noise(cli):
    image = as_bytes(noisy(COLOUR, 8))
    for region, line in [(None, []), ((4, 8, 44, 72), ["--noise-region", "8,4,64,40"])]:
        noise = patchlab.estimate_noise(image, channel_axis=-1, region=region)
        report = cli(image, "noise", *line)
        assert (float(noise), noise.description) == (report["sigma"], report["model"])
        assert noise.frequencies == tuple(report["frequencies"])
        for ours, theirs in zip(noise.channels, report["channels"], strict=True):
            assert list(zip(ours.levels, ours.sigmas)) == [(at["level"], at["sigma"]) for at in theirs["curve"]]
            assert ours.spectrum == tuple(theirs["spectrum"])


@pytest.mark.parametrize("method", ["sparse", "balanced"])
def test_inpainting(cli, tmp_path, method):
    mask = np.random.default_rng(0).random(COLOUR.shape[:2]) < 0.3
    tifffile.imwrite(tmp_path / "mask.tif", as_bytes(255.0 * mask))
    image = as_bytes(COLOUR * ~mask[..., None])
    result = patchlab.inpaint(image, mask, channel_axis=-1, method=method)
    assert psnr(COLOUR, result) > 30
    assert_array_equal(result, cli(image, "inpaint", "--mask", "mask.tif", "--method", method))


def test_version():
    assert (
        subprocess.check_output([os.environ["PATCHLAB_CLI"], "--version"], text=True).split()[1] == patchlab.__version__
    )


def test_few_photons_are_rounded_as_in_a_file(cli):
    counts = np.random.default_rng(0).poisson(0.3, (64, 64)).astype(np.uint8)
    result = patchlab.denoise(counts)
    assert result.mean() == pytest.approx(counts.mean(), rel=0.05)
    assert_array_equal(result, cli(counts, "denoise", "--type", "same"))


def test_the_audit_and_what_was_removed():
    image, removed, audits = noisy(GREY), np.empty(GREY.shape), []
    result = patchlab.denoise(image, keep_flux=True, removed=removed, audit=audits.append)
    assert_array_equal(removed, image - result)
    assert audits == [pytest.approx((result.sum() / image.sum(), removed.std() / 20, 0), abs=0.08)]
    with pytest.raises(ValueError, match="of its own"):
        patchlab.denoise(image, removed=image)


def test_stripes_and_fields_reach_python():
    rng = np.random.default_rng(0)
    ground = np.tile(np.linspace(50, 90, 160)[:, None], (1, 160))
    sigmas = np.tile(np.linspace(4, 20, 160), (160, 1))
    uneven = ground + sigmas * rng.standard_normal(ground.shape)
    noise = patchlab.estimate_noise(uneven)
    assert np.median(abs(noise.map(uneven) / sigmas - 1)) < 0.1
    assert np.array_equal(patchlab.denoise(uneven, noise=noise), patchlab.denoise(uneven))
    assert np.std(patchlab.denoise(uneven, noise_map=sigmas) - ground) < 2

    offsets = 5 * rng.standard_normal(160)
    striped = ground + offsets + rng.standard_normal(ground.shape)
    assert np.corrcoef(patchlab.estimate_noise(striped).channels[0].column_stripes, offsets)[0, 1] > 0.9
    assert np.std(patchlab.denoise(striped, stripes="none") - ground) > 2 * np.std(patchlab.denoise(striped) - ground)
