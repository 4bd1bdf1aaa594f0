"""Pages lie where their descriptions put them."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import UNCHANGED, denoise, ramp, run
from numpy.testing import assert_array_equal

FILM = np.stack([ramp("uint16", level, level / 20, (6, 32, 32), level) for level in (4000, 200)], axis=1)


def pages_of(name):
    return np.stack([page.asarray() for page in tifffile.TiffFile(name).pages])


def usual_result():
    tifffile.imwrite("usual.tif", FILM, imagej=True, metadata={"axes": "TCYX"})
    denoise("usual.tif", "usual-out.tif")
    return tifffile.imread("usual-out.tif")


def write_ome(name, planes, blocks, root=""):
    size = 'SizeX="32" SizeY="32" SizeZ="1" SizeC="2" SizeT="6"'
    pixels = f'<Pixels DimensionOrder="XYCZT" Type="uint16" {size}>{blocks}</Pixels>'
    text = f'<?xml version="1.0"?><OME {root}><Image>{pixels}</Image></OME>'
    tifffile.imwrite(name, planes, description=text, metadata=None, photometric="minisblack")


def test_ome_planes_in_any_order():
    order = np.random.default_rng(0).permutation(12)
    blocks = "".join(f'<TiffData IFD="{at}" FirstT="{n // 2}" FirstC="{n % 2}"/>' for at, n in enumerate(order))
    write_ome("in.ome.tif", FILM.reshape(12, 32, 32)[order], blocks)
    denoise("in.ome.tif", "out.ome.tif")
    assert_array_equal(pages_of("out.ome.tif"), usual_result().reshape(12, 32, 32)[order])


def test_each_ome_image_has_its_own_axes():
    with tifffile.TiffWriter("in.ome.tif", ome=True) as writer:
        writer.write(ramp("uint16", shape=(5, 32, 32)), metadata={"axes": "ZYX"})
        writer.write(FILM, metadata={"axes": "TCYX"})
    denoise("in.ome.tif", "out.ome.tif")
    assert_array_equal(tifffile.imread("out.ome.tif", series=1), usual_result())


def test_a_set_of_ome_files_stays_a_set():
    where = '<TiffData IFD="{0}" FirstT="{0}" FirstC="{1}"><UUID FileName="c{1}.ome.tif">id{1}</UUID></TiffData>'
    Path("set").mkdir()
    for c in (0, 1):
        write_ome(
            f"set/c{c}.ome.tif", FILM[:, c], "".join(where.format(*at) for at in np.ndindex(6, 2)), f'UUID="id{c}"'
        )
    assert denoise("set", "set", "--suffix=_x")["warnings"] == []
    assert_array_equal(pages_of("set/c1_x.ome.tif"), usual_result()[:, 1])
    assert 'FileName="c0_x.ome.tif"' in tifffile.TiffFile("set/c1_x.ome.tif").pages[0].description


def test_imagej_order():
    text = "ImageJ=1.54\nimages=12\nchannels=2\nframes=6\norder=tzc\n"
    tifffile.imwrite("in.tif", FILM.swapaxes(0, 1).reshape(12, 32, 32), description=text, metadata=None)
    denoise("in.tif", "out.tif")
    assert_array_equal(pages_of("out.tif").reshape(2, 6, 32, 32).swapaxes(0, 1), usual_result())


def test_descriptions_survive_a_change_of_type():
    second = [(269, "s", 0, "ImageJ=1.54\nunit=nm\n", True)]
    tifffile.imwrite("plain.ome.tif", FILM, metadata={"axes": "TCYX", "PhysicalSizeX": 0.25})
    text = tifffile.TiffFile("plain.ome.tif").ome_metadata
    tifffile.imwrite("in.ome.tif", FILM, description=text, metadata=None, ome=False, extratags=second)
    with tifffile.TiffFile("in.ome.tif") as made, open("in.ome.tif", "r+b") as file:
        # tifffile writes no second description, so another tag becomes one. It stands before the first.
        first, other = (made.pages[0].tags[code].offset for code in (270, 269))
        file.seek(other)
        entries = file.read(24)
        assert first == other + 12
        file.seek(other)
        file.write(entries[12:] + entries[12:14] + entries[2:12])
    denoise("in.ome.tif", "out.ome.tif", "--type", "float", *UNCHANGED)
    with tifffile.TiffFile("out.ome.tif") as saved:
        assert 'Type="float"' in saved.ome_metadata
        assert 'PhysicalSizeX="0.25"' in saved.ome_metadata
        assert "unit=nm" in saved.pages[0].description1
        assert_array_equal(saved.asarray(), FILM)


def test_a_thumbnail_is_no_page():
    with tifffile.TiffWriter("in.tif") as writer:
        writer.write(ramp("uint16")[::2, ::2], subfiletype=1, metadata=None)
        writer.write(ramp("uint16"), metadata=None)
    assert "thumbnail" in denoise("in.tif", "out.tif", *UNCHANGED)["warnings"][0]
    assert_array_equal(pages_of("out.tif"), [ramp("uint16")])


@pytest.mark.parametrize("value", [0, np.nan])
@pytest.mark.parametrize("page", [0, 2])
@pytest.mark.parametrize("options", [(), ("--hot-pixels",), ("--noise-region", "0,0,32,32")])
def test_a_blank_page_passes_through(value, page, options):
    data = ramp("float32", shape=(5, 48, 64))
    data[page] = value
    tifffile.imwrite("in.tif", data, imagej=True, metadata={"axes": "TYX"})
    denoise("in.tif", "out.tif", *options)
    result = tifffile.imread("out.tif")
    assert_array_equal(result[page], data[page])
    assert np.std(result[[1, 3]] - ramp(float, sigma=0)) < 8


def test_plain_pages_get_a_hint():
    tifffile.imwrite("in.tif", FILM[:, 0], metadata=None)
    assert "--across pages" in denoise("in.tif", "out.tif")["warnings"][0]


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("a.czi", b"ZISRAWFILE", "CZI"),
        ("a.nd2", b"", "ND2"),
        ("a.lif", b"", "LIF"),
        ("IM0001", bytes(128) + b"DICM", "pydicom"),
        ("a.nii.gz", b"\x1f\x8b", "nibabel"),
        ("a.map", bytes(208) + b"MAP ", "mrcfile"),
    ],
)
def test_instrument_formats_are_refused_by_name(name, start, words):
    Path(name).write_bytes(start + bytes(400))
    done = run("denoise", name, "-o", "out.tif")
    assert done.returncode == 1
    assert words in done.stderr
    assert "Python" in done.stderr
