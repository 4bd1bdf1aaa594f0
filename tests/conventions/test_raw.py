"""RAW files are made by tifffile, and results are read by it and by LibRaw's own program."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import UNCHANGED, denoise, run
from scipy.ndimage import uniform_filter, zoom

BAYER = np.array([[1, 0], [2, 1]])
X_TRANS = np.array([[int(c) for c in row] for row in ("110112", "112110", "201021", "112110", "110112", "021201")])
NEUTRAL = np.array([0.5, 1, 0.625])
FROM_XYZ = np.array([[3.24, -1.54, -0.50], [-0.97, 1.88, 0.04], [0.06, -0.20, 1.06]]) * NEUTRAL[:, None]
BLACK, WHITE = 256, 4095
CFA_PATTERN, BLACK_LEVEL, WHITE_LEVEL, OPCODES_2, OPCODES_1, ACTIVE_AREA = 33422, 50714, 50717, 51009, 51008, 50829


def fractions(values):
    return [part for value in np.ravel(values) for part in (round(value * 10000), 10000)]


def photo():
    """Linear light, as soft as a lens leaves it."""
    denoise(Path(__file__).parents[2] / "sample_images/astronaut.png", "photo.tif", *UNCHANGED, "--overwrite")
    return zoom(tifffile.imread("photo.tif")[20:290, 90:360] / 255, (2, 2, 1), order=1) ** 2.2


def shoot(name, light, pattern=BAYER, gain=0, tags=(), margin=0):
    """Without a pattern, a linear or a monochrome file."""
    y, x = np.indices(light.shape[:2])
    signal = (light * NEUTRAL if light.ndim == 3 else light) * (WHITE - BLACK)
    tags = list(tags)
    if pattern is not None:
        signal = signal[y, x, pattern[y % len(pattern), x % len(pattern)]]
        tags += [(33421, "H", 2, pattern.shape), (CFA_PATTERN, "B", pattern.size, pattern.ravel().tolist())]
    if gain:
        rng = np.random.default_rng(0)
        signal = gain * (rng.poisson(signal / gain) + rng.standard_normal(signal.shape))
    if light.ndim == 3:
        tags += [(50721, "2i", 9, fractions(FROM_XYZ)), (50778, "H", 1, 21), (50728, "2I", 3, fractions(NEUTRAL))]
    if margin:
        tags += [(ACTIVE_AREA, "I", 4, (margin, margin, margin + len(signal), margin + len(signal[0])))]
        signal = np.pad(signal, margin)
    tags += [(50706, "B", 4, (1, 4, 0, 0)), (271, "s", 0, "Test"), (272, "s", 0, "Camera")]
    tags += [(BLACK_LEVEL, "H", 1, BLACK), (WHITE_LEVEL, "H", 1, WHITE)]
    samples = np.clip(signal + BLACK, 0, WHITE).round().astype("u2")
    tifffile.imwrite(
        name, samples, photometric="rgb" if samples.ndim == 3 else "minisblack", extratags=tags, metadata=None
    )
    with tifffile.TiffFile(name, mode="r+b") as file:
        file.pages[0].tags["PhotometricInterpretation"].overwrite(34892 if pattern is None else 32803)
    return samples


def develop(name, *options):
    subprocess.run(["dcraw_emu", "-w", "-W", "-c", "0", "-T", "-6", "-g", "2.4", "12.92", *options, name], check=True)
    return tifffile.imread(f"{name}.tiff") / 257


def frame(name):
    with tifffile.TiffFile(name) as file:
        page = file.pages[0].pages[0]
        return page.asarray(), {tag.code: tag.value for tag in page.tags}


def psnr(image, reference):
    return 10 * np.log10(255**2 / (np.mean((image - reference) ** 2) + 1e-9))


@pytest.mark.parametrize("kind", ["bayer", "x-trans", "linear", "monochrome", "turned", "margins"])
def test_a_dng_develops_like_its_original(kind):
    pattern = {"x-trans": X_TRANS, "linear": None, "monochrome": None}.get(kind, BAYER)
    light = photo()[:, :516, 1] if kind == "monochrome" else photo()[:, :516]
    shoot("in.dng", light, pattern, 4, [(274, "H", 1, 6)] * (kind == "turned"), 4 * (kind == "margins"))
    denoise("in.dng", "same.dng", *UNCHANGED)
    assert psnr(develop("same.dng"), develop("in.dng")) > 50
    denoise("in.dng", "same.tif", *UNCHANGED)
    assert psnr(tifffile.imread("same.tif") / 257, develop("in.dng", "-t", "0")) > 50
    shoot("truth.dng", light, pattern, 0, [(274, "H", 1, 6)] * (kind == "turned"), 4 * (kind == "margins"))
    denoise("in.dng", "clean.dng")
    assert psnr(develop("clean.dng"), develop("truth.dng")) > psnr(develop("in.dng"), develop("truth.dng")) + 3


@pytest.mark.skipif("PATCHLAB_DATA" not in os.environ, reason="PATCHLAB_DATA is not set")
@pytest.mark.parametrize("name", ["RAW_CANON_G1.CRW", "RAW_NIKON_D1.NEF", "colorchart.dng"])
def test_real_cameras(name):
    shutil.copyfile(Path(os.environ["PATCHLAB_DATA"]) / "more-formats/raw" / name, name)
    denoise(name, "same.dng", *UNCHANGED)
    denoise(name, "clean.dng")
    assert psnr(develop("same.dng"), develop(name)) > 38
    # In linear light, since a tone curve darkens noise.
    assert abs((develop("clean.dng", "-g", "1", "1") - develop(name, "-g", "1", "1")).mean((0, 1))).max() < 0.2


@pytest.mark.parametrize("gain", [8, 30])
def test_the_mosaic_is_the_place_to_denoise(gain):
    shoot("truth.dng", photo())
    shoot("in.dng", photo(), gain=gain)
    truth = develop("truth.dng")
    assert run("denoise", "in.dng", "-o", "clean.dng").returncode == 0
    ours = develop("clean.dng")
    develop("in.dng")
    assert run("denoise", "in.dng.tiff", "-o", "late.tif").returncode == 0
    late = psnr(tifffile.imread("late.tif") / 257, truth)
    assert psnr(ours, truth) > late
    shadows = uniform_filter(truth.max(2), 9) < 30
    assert np.ptp((ours - truth)[shadows].mean(0)) < 2.5
    if subprocess.run(["dcraw_emu", "-n", "200", "in.dng"], check=False).returncode < 0:
        pytest.skip("all else holds, but this LibRaw's wavelets crash and cannot be compared")
    wavelets = max(psnr(develop("in.dng", "-n", str(level)), truth) for level in (200, 400, 700, 1000, 1500, 2500))
    print(f"ours {psnr(ours, truth):.2f}, wavelets {wavelets:.2f}, after developing {late:.2f}")
    assert psnr(ours, truth) > wavelets + 2


def test_precision_is_gained_and_highlights_stay_clipped():
    samples = shoot("in.dng", 2 * photo(), gain=8)
    denoise("in.dng", "clean.dng")
    result, tags = frame("clean.dng")
    assert (tags[WHITE_LEVEL], tags[BLACK_LEVEL]) == (16 * WHITE, 16 * BLACK)
    assert np.mean(result % 16 != 0) > 0.5
    assert np.mean(result[samples == WHITE] >= 16 * WHITE) > 0.99
    assert (result < 16 * BLACK).any()


def test_corrections_are_kept_with_their_frame():
    empty = bytes(4)
    shoot("in.dng", photo()[:64, :64], gain=4, margin=4, tags=[(OPCODES_1, 7, 4, empty), (OPCODES_2, 7, 4, empty)])
    denoise("in.dng", "clean.dng")
    result, tags = frame("clean.dng")
    assert tags[OPCODES_1] == tags[OPCODES_2] == empty
    assert (result.shape, tags[ACTIVE_AREA], tags[WHITE_LEVEL]) == ((72, 72), (4, 4, 68, 68), WHITE)


def test_a_shoot_has_no_collisions_and_no_original_is_replaced():
    os.mkdir("shoot")
    shoot("shoot/a.dng", photo()[:64, :64], gain=4)
    original = Path("shoot/a.dng").read_bytes()
    denoise("shoot/a.dng", "shoot/a.jpg")
    for options, names in (((), ["a.dng", "a.jpg"]), (("--format", "jpg"), ["a-dng.jpg", "a.jpg"])):
        denoise("shoot", "out/", *options)
        assert sorted(os.listdir("out")) == names
        assert json.loads(run("denoise", "shoot", "-o", "out/", *options).stdout)["files"][0]["status"] == "skipped"
        shutil.rmtree("out")
    shutil.copy("shoot/a.dng", "b.dng")
    for words in (("shoot/a.dng", "-o", "shoot/a.dng"), ("shoot", "-o", "shoot"), ("b.dng", "-o", "shoot/a.dng")):
        assert run("denoise", *words, "--overwrite").returncode == 1
        assert Path("shoot/a.dng").read_bytes() == original


def test_errors_name_the_cause():
    shoot("in.dng", photo()[:64, :64])
    Path("cut.dng").write_bytes(Path("in.dng").read_bytes()[:5000])
    Path("other.nef").write_bytes(bytes(range(256)) * 40)
    for source, cause in (("cut.dng", "truncated"), ("other.nef", "camera"), ("photo.tif", "only a camera RAW")):
        assert cause in run("denoise", source, "-o", "out.dng").stderr
    assert not os.path.exists("out.dng")
