"""JPEG files as cameras and interrupted copies leave them."""

from pathlib import Path

import pytest
import tifffile
from conftest import UNCHANGED, denoise, ramp, run


@pytest.fixture
def jpeg():
    tifffile.imwrite("plain.tif", ramp("uint8", 100, 10))
    denoise("plain.tif", "plain.jpg", *UNCHANGED)
    return Path("plain.jpg").read_bytes()


def segment(marker, contents):
    return bytes([0xFF, marker]) + (len(contents) + 2).to_bytes(2, "big") + contents


def test_segments_are_kept_or_named(jpeg):
    thermal, credentials = segment(0xE1, b"FLIR\0 constants"), segment(0xEB, b"JP\0\1 signed")
    Path("in.jpg").write_bytes(jpeg[:2] + thermal + credentials + jpeg[2:])
    assert "credentials" in "".join(denoise("in.jpg", "out.jpg")["warnings"])
    assert thermal in Path("out.jpg").read_bytes()
    assert credentials not in Path("out.jpg").read_bytes()
    assert "PNG has no place" in "".join(denoise("in.jpg", "out.png")["warnings"])


@pytest.mark.parametrize(("lost", "status"), [(2, 0), (200, 1)])
def test_only_the_end_marker_may_be_missing(jpeg, lost, status):
    Path("in.jpg").write_bytes(jpeg[:-lost])
    assert run("denoise", "in.jpg", "-o", "out.png").returncode == status


def test_too_long_a_side_is_refused():
    tifffile.imwrite("in.tif", ramp("uint8", 100, 10, (8, 66000)))
    assert "65500" in run("denoise", "in.tif", "-o", "out.jpg").stderr
