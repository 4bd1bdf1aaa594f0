"""What LibRaw knows of particular cameras reaches the DNG, and so does what a catalogue needs."""

import ctypes
import ctypes.util
import io
import json
import os
import random
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import UNCHANGED, denoise, run
from PIL import Image, ImageCms
from test_raw import ACTIVE_AREA, BLACK, BLACK_LEVEL, CFA_PATTERN, WHITE_LEVEL, develop, fractions, frame, psnr

SIDE = 96


def waves(low=0.1, high=0.4):
    y, x = np.indices((SIDE, SIDE))
    return low + (high - low) * (2 + np.sin(x / 7) + np.cos(y / 9)) / 4


def raw_file(name, samples, make="Test", model="Camera", tags=(), dng=True):
    """A file that is no DNG has its levels and colours from LibRaw's tables."""
    all_tags = [(271, "s", 0, make), (272, "s", 0, model), (33421, "H", 2, (2, 2)), (CFA_PATTERN, "B", 4, (0, 1, 1, 2))]
    if dng:
        all_tags += [
            (50706, "B", 4, (1, 4, 0, 0)),
            (WHITE_LEVEL, "H", 1, 4095),
            (50728, "2I", 3, fractions([0.5, 1, 0.6])),
        ]
        all_tags += [
            (50721, "2i", 9, fractions([0.7, -0.1, -0.1, -0.4, 1.2, 0.2, -0.1, 0.2, 0.6])),
            (50778, "H", 1, 21),
        ]
    tifffile.imwrite(name, samples.round().astype("u2"), extratags=[*all_tags, *tags], metadata=None, software=False)
    with tifffile.TiffFile(name, mode="r+b") as file:
        file.pages[0].tags["PhotometricInterpretation"].overwrite(32803)


def warnings_of(source, target):
    done = run("denoise", source, "-o", target, "--overwrite", *UNCHANGED)
    assert done.returncode == 0, done.stderr
    return " ".join(json.loads(done.stdout)["files"][0]["warnings"])


def camera_names():
    """A seeded few, or all with PATCHLAB_ALL_CAMERAS."""
    library = ctypes.CDLL(ctypes.util.find_library("raw") or ctypes.util.find_library("raw_r"))
    library.libraw_cameraList.restype = ctypes.POINTER(ctypes.c_char_p)
    names = [name.decode() for name in library.libraw_cameraList()[: library.libraw_cameraCount()] if b" " in name]
    return names if "PATCHLAB_ALL_CAMERAS" in os.environ else ["Leica SL2", *random.Random(0).sample(names, 12)]


@pytest.mark.parametrize("camera", camera_names())
def test_a_name_changes_nothing_on_the_way_back(camera):
    raw_file("in.dng", 4095 * waves(), *camera.split(" ", 1))
    for source, target in (("in.dng", "out.dng"), ("in.dng", "first.tif"), ("out.dng", "second.tif")):
        denoise(source, target, *UNCHANGED)
    assert psnr(tifffile.imread("second.tif") / 257, tifffile.imread("first.tif") / 257) > 45


@pytest.mark.parametrize("hot", [False, True])
def test_white_is_where_the_sensor_clips(hot):
    samples = np.minimum(4095 * waves(0.1, 1.3), 3200)
    samples[50, 50] = 4000 if hot else samples[50, 50]
    raw_file("in.dng", samples)
    denoise("in.dng", "out.dng", *UNCHANGED)
    result, tags = frame("out.dng")
    assert (result[samples == 3200] == tags[WHITE_LEVEL]).all()


def test_a_bright_surface_is_no_clipping():
    raw_file("in.dng", np.random.default_rng(0).normal(3200, 40, (SIDE, SIDE)))
    denoise("in.dng", "out.dng", *UNCHANGED)
    assert frame("out.dng")[1][WHITE_LEVEL] == 16 * 4095


@pytest.mark.parametrize("corner", [(4, 8), (3, 5)])
def test_margins_and_the_active_area_stay(corner):
    samples = (4095 * waves()).round()
    area = (*corner, SIDE - 2, SIDE)
    blacks = [(50713, "H", 2, (2, 2)), (BLACK_LEVEL, "2I", 4, fractions([63.5, 63.5, 65.25, 65.25]))]
    raw_file("in.dng", samples, tags=[(ACTIVE_AREA, "I", 4, area), *blacks])
    denoise("in.dng", "out.dng", *UNCHANGED)
    result, tags = frame("out.dng")
    assert np.array_equal(result, 16 * samples)
    assert (tags[ACTIVE_AREA], tuple(tags[CFA_PATTERN])) == (area, (0, 1, 1, 2))
    assert (tags[50713], tags[BLACK_LEVEL]) == ((2, 2), (1016, 1016, 1044, 1044))


def test_guesses_are_said():
    raw_file("in.nef", 16383 * waves(), "NIKON CORPORATION", "NIKON Q 99", dng=False)
    said = warnings_of("in.nef", "out.dng")
    assert "no colour matrix" in said
    assert "no white balance" in said


def test_zeros_are_dead_pixels_where_the_camera_means_that():
    samples = BLACK + 3000 * waves()
    samples[40, 40] = 0
    raw_file("in.rw2", samples, "Panasonic", "DMC-GX7", dng=False)
    denoise("in.rw2", "out.dng", *UNCHANGED)
    result = frame("out.dng")[0]
    assert result[40, 40] == pytest.approx(result[38:43:2, 38:43:2].mean(), rel=0.02)


def test_a_catalogue_finds_its_fields():
    timecode = struct.pack("8B", 1, 2, 3, 4, 0, 0, 0, 0)
    raw_file(
        "in.dng", 4095 * waves(), tags=[(51043, "B", 8, timecode), (315, "s", 0, "Owner"), (50735, "s", 0, "S123")]
    )
    Path("in.xmp").write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmp:Rating="4" crs:Exposure2012="+1"><dc:subject><rdf:Bag><rdf:li>fox &amp; cub</rdf:li>'
        "</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"
    )
    assert "settings" in warnings_of("in.dng", "out.dng")
    with tifffile.TiffFile("out.dng") as file:
        tags = {tag.code: tag.value for tag in file.pages[0].tags}
    assert (bytes(tags[51043]), tags[315], tags[50735]) == (timecode, "Owner", "S123")
    assert b'xmp:Rating="4"' in tags[700]
    assert b"fox &amp; cub" in tags[700]
    assert b"Exposure" not in tags[700]
    Path("in.xmp").write_text("<x:xmpmeta><")
    assert "in.xmp" in warnings_of("in.dng", "out.dng")


def test_a_development_names_its_colour_space():
    raw_file("in.dng", 4095 * waves())
    assert "range" not in warnings_of("in.dng", "out.jpg")
    with Image.open("out.jpg") as picture:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(picture.info["icc_profile"]))
        converted = ImageCms.profileToProfile(picture, profile, ImageCms.createProfile("sRGB"))
        assert np.abs(np.asarray(converted, int) - np.asarray(picture)).max() <= 1


@pytest.mark.skipif("PATCHLAB_DATA" not in os.environ, reason="PATCHLAB_DATA is not set")
def test_an_old_compact_camera(monkeypatch):
    shutil.copyfile(Path(os.environ["PATCHLAB_DATA"]) / "more-formats/raw/RAW_CANON_G1.CRW", "in.crw")
    times = set()
    for zone in ("UTC0", "JST-9"):
        monkeypatch.setenv("TZ", zone)
        assert "four colours" in warnings_of("in.crw", "out.dng")
        with tifffile.TiffFile("out.dng") as file:
            assert file.pages[0].tags[272].value == "Canon PowerShot G1"
            times.add(file.pages[0].tags[34665].value["DateTimeOriginal"])
    assert len(times) == 1
    assert np.abs(develop("out.dng").mean((0, 1)) - develop("in.crw").mean((0, 1))).max() < 1
