"""CMYK files as a print shop hands them over."""

import itertools
import struct

import numpy as np
import pytest
import tifffile
from conftest import UNCHANGED, denoise
from PIL import Image

# Lab of no ink, of cyan, of magenta, and of all else. sRGB shows them as in SHOWN; ideal inks would be far brighter.
PRINTED = {(0, 0, 0, 0): (100, 0, 0), (1, 0, 0, 0): (60, -20, -30), (0, 1, 0, 0): (50, 70, 0)}
SHOWN = [(255, 255, 255), (54, 156, 197), (218, 41, 122)]


def press_profile():
    corners = [PRINTED.get(inks, (0, 0, 0)) for inks in itertools.product((0, 1), repeat=4)]
    table = np.round(np.array(corners) * (2.55, 1, 1) + (0, 128, 128)).astype("u1").tobytes()
    identity, straight = (np.eye(3) * 65536).astype(">i4").tobytes(), bytes(range(256))
    tag = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity + 4 * straight + table + 3 * straight
    header = struct.pack(">I4xI12s12x4s88x", 144 + len(tag), 0x02100000, b"prtrCMYKLab ", b"acsp")
    return header + struct.pack(">I4sII", 1, b"A2B0", 144, len(tag)) + tag


def shown(name, profile):
    inks = np.array([list(PRINTED)], "u1").repeat(16, 0).repeat(16, 1) * 255
    Image.frombytes("CMYK", (48, 16), inks.tobytes()).save(name, icc_profile=profile)
    warnings = denoise(name, "out.tif", *UNCHANGED)["warnings"]
    assert "icc_profile" not in Image.open("out.tif").info
    return tifffile.imread("out.tif")[8, 8::16], "".join(warnings)


@pytest.mark.parametrize("name", ["in.tif", "in.jpg"])
def test_inks_get_the_colours_of_their_profile(name):
    colours, warning = shown(name, press_profile())
    np.testing.assert_allclose(colours, SHOWN, atol=3)
    assert "by its colour profile" in warning


@pytest.mark.parametrize("profile", [None, press_profile()[:200], press_profile().replace(b"CMYK", b"RGB ")])
def test_without_a_profile_the_inks_are_ideal(profile):
    colours, warning = shown("in.tif", profile)
    np.testing.assert_array_equal(colours, [(255, 255, 255), (0, 255, 255), (255, 0, 255)])
    assert "without a colour profile" in warning
