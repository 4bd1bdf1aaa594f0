"""Arrays that are labelled, stored or lazy."""

import os
import signal
import subprocess
import sys
import time

import dask
import dask.array as da
import numpy as np
import patchlab
import pytest
import tifffile
import xarray as xr
import zarr
from conftest import GREY, noisy, psnr, sample
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from patchlab import _lazy, _recipe

FAST = {"method": "fast"}
CAMERA = sample("camera.png")
VOLUME = noisy(np.stack([CAMERA[100 + z : 220 + z, 150:290] for z in range(21)])).astype("f")


@pytest.fixture(scope="module")
def whole():
    return patchlab.denoise(VOLUME, **FAST)


def stored(path, values, chunks):
    array = zarr.open_array(str(path), mode="w", shape=values.shape, chunks=chunks, dtype=values.dtype)
    array[...] = values
    return array


def test_the_extras_are_not_needed():
    code = "import sys, numpy, patchlab; patchlab.denoise(numpy.eye(16), sigma=1);"
    code += "sys.exit(bool({'dask', 'xarray', 'zarr', 'napari'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
    code = "import sys, pydoc; sys.modules['sklearn'] = None; from patchlab import *; pydoc.render_doc('patchlab')"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_data_array_names_its_axes_and_keeps_its_labels():
    small = VOLUME[:4, :40, :48]
    coords = {"z": 1.5 * np.arange(4), "x": 0.5 * np.arange(48)}
    array = xr.DataArray(small, coords, ("z", "y", "x"), "cells", {"units": "counts"}).transpose("x", "z", "y")
    result = patchlab.denoise(array, **FAST)
    xr.testing.assert_identical(result.copy(data=array.data), array)
    assert_array_equal(result.transpose("z", "y", "x"), patchlab.denoise(small, slice_step=3, **FAST))
    assert not np.array_equal(result.transpose("z", "y", "x"), patchlab.denoise(small, **FAST))
    assert isinstance(patchlab.denoise(array.chunk(), **FAST).data, da.Array)


def test_unknown_axes_are_named():
    array = xr.DataArray(VOLUME[:3, :32, :32], dims=("angle", "y", "x"))
    with pytest.raises(ValueError, match="'angle' is unknown"):
        patchlab.denoise(array)
    assert patchlab.denoise(array, axes="TYX", **FAST).dims == array.dims


@pytest.mark.parametrize("lazy", [False, True])
def test_out_is_filled(tmp_path, whole, lazy):
    source = stored(tmp_path / "in", VOLUME, (8, 50, 50))
    mapped = np.lib.format.open_memmap(tmp_path / "out.npy", "w+", "f8", VOLUME.shape)
    for out in (stored(tmp_path / "out", 0 * VOLUME, (3, 64, 64)), mapped):
        assert patchlab.denoise(da.from_zarr(source) if lazy else source, out=out, **FAST) is out
        assert_array_equal(out[...].astype("f"), whole)


@pytest.mark.parametrize(("files", "written"), [((3, 64, 64), (6, 64, 128)), ((1000, 8, 8), (1000, 8, 8))])
def test_a_task_writes_whole_files_and_no_more_than_it_must_hold(files, written):
    assert _lazy._whole_files(files, (8, 120, 140)) == written


def test_a_wrong_out_is_refused(tmp_path):
    source = stored(tmp_path / "in", VOLUME, (8, 50, 50))
    again = zarr.open_array(str(tmp_path / "in"), mode="r+")
    for image, out, cause in [
        (VOLUME, np.empty((2, 2)), "has shape"),
        (VOLUME, np.empty(VOLUME.shape, "u1"), "floats or the image's own"),
        (VOLUME, [], "not list"),
        (VOLUME, da.from_zarr(source), "not Array"),
        (VOLUME, VOLUME[::-1], "of its own"),
        (VOLUME, zarr.open_array(str(tmp_path / "in"), mode="r"), "read-only"),
        (source, again, "of its own"),
        (da.from_zarr(source), again, "of its own"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            patchlab.denoise(image, out=out)


@pytest.mark.parametrize("lazy", [False, True])
def test_an_unreadable_chunk_is_named(tmp_path, lazy):
    source = stored(tmp_path / "in", VOLUME, (8, 200, 200))
    max((file for file in (tmp_path / "in").rglob("[0-9]*") if file.is_file()), key=str).write_bytes(b"damaged" * 9)
    with pytest.raises(OSError, match=r"cannot read a chunk of image\[(1[6-9]|20), :, :\]"):
        patchlab.denoise(da.from_zarr(source) if lazy else source, **FAST)


@pytest.mark.parametrize("chunks", [(1, 30, 200), (8, 100, 100)])
def test_chunks_change_no_value(whole, chunks):
    array = da.from_array(VOLUME, chunks)
    result = patchlab.denoise(array, **FAST)
    assert (result.chunks, result.dtype) == (array.chunks, array.dtype)
    assert_array_equal(result, whole)


@pytest.mark.parametrize(
    "options", [{}, {"across": "none"}, {"mask": np.eye(32, 40)}, {"noise_region": (0, 0, 20, 20)}]
)
def test_any_axes_and_options_can_be_lazy(options):
    film = VOLUME[:20, :32, :40].reshape(10, 2, 32, 40).swapaxes(2, 3).astype("u2")
    options = {**options, "mask": options["mask"].T} if "mask" in options else options
    lazy = patchlab.denoise(da.from_array(film, 5), axes="TCYX", **options, **FAST)
    assert_array_equal(lazy, patchlab.denoise(film, axes="TCYX", **options, **FAST))


@pytest.mark.parametrize("seed", range(8))
def test_files_arrays_labels_and_chunks_agree(cli, tmp_path, seed):
    random = np.random.default_rng(seed)
    channels, related = [(2, False), (9, False), (9, True), (1, False)][seed % 4]
    scenes = [
        (1 + c / 9) * CAMERA[90:122, 200:240] if related else CAMERA[40 * c :, 200:240][:32] for c in range(channels)
    ]
    film = noisy(np.stack([np.stack(scenes)] * 11), seed=seed).astype("f")
    film[random.random(film.shape) < 0.002 * (seed % 3)] = np.nan
    mask = random.random((32, 40)) < 0.01 * (seed // 4)
    tifffile.imwrite(tmp_path / "mask.tif", 255 * mask.astype("u1"))
    file = cli(film, "denoise", "--method", "fast", "--mask", "mask.tif", imagej=True, metadata={"axes": "TCYX"})

    order = random.permutation(4)
    order = np.roll(order, 1) if order[-1] == 1 else order  # A last C would be the channels within a picture.
    axes = "".join("TCYX"[axis] for axis in order)
    turned = film.transpose(order)
    options = {"mask": mask if axes.index("Y") < axes.index("X") else mask.T, **FAST}
    for result in (
        patchlab.denoise(turned, axes=axes, **options),
        patchlab.denoise(xr.DataArray(turned, dims=list(axes.lower())), **options),
        patchlab.denoise(da.from_array(turned, tuple(random.integers(4, 12, 4).tolist())), axes=axes, **options),
    ):
        assert_allclose(result, file.reshape(film.shape).transpose(order), atol=1e-3)


@pytest.mark.parametrize(("kind", "fill"), [("i2", -9999), ("u1", 0), ("f8", 9.96921e36)])
def test_a_fill_value_is_a_gap(kind, fill):
    values = np.clip(VOLUME[0], 1, 255).astype(kind)
    gaps = np.random.default_rng(0).random(values.shape) < 0.05
    array = xr.DataArray(np.where(gaps, fill, values).astype(kind), dims=("z", "x"), attrs={"_FillValue": fill})
    result = patchlab.denoise(array, **FAST).values
    assert_array_equal(result == fill, gaps)
    assert psnr(CAMERA[100:220, 150:290][~gaps], result[~gaps]) > 27


def test_floats_lose_the_packing_of_their_source():
    array = xr.DataArray(VOLUME[0].astype("i2"), dims=("y", "x"))
    array.encoding = {"dtype": "i2", "chunks": (40, 40)}
    assert patchlab.denoise(array, dtype="f4", **FAST).encoding == {"chunks": (40, 40)}
    assert patchlab.denoise(array, **FAST).encoding == array.encoding


def test_the_input_is_no_target_under_any_name(tmp_path):
    zarr.open_group(str(tmp_path / "group"), mode="w")
    target = stored(tmp_path / "group/film", VOLUME[:2], (1, 60, 70))
    for source in (
        zarr.open_group(str(tmp_path / "group"), mode="r")["film"],
        da.from_zarr(str(tmp_path / "group"), "film"),
    ):
        with pytest.raises(ValueError, match="of its own"):
            patchlab.denoise(source, out=target)


def test_each_part_of_a_large_frame_gets_its_own_part_of_a_field(monkeypatch):
    for module in (_lazy, _recipe):
        monkeypatch.setattr(module, "LARGEST_WHOLE_FRAME", 1000)
    monkeypatch.setattr(_lazy, "PART_SIDE", 768)
    picture = 100 + np.linspace(4, 24, 2000) * np.random.default_rng(0).standard_normal((256, 2000))
    noise = patchlab.estimate_noise(picture[:, ::4])
    assert noise.channels[0].field
    lazy = patchlab.denoise(da.from_array(picture, 200), noise=noise, **FAST).compute()
    assert np.std(lazy - 100) < 1.2 * np.std(patchlab.denoise(picture, noise=noise, **FAST) - 100)


def test_only_a_sample_is_read_at_first():
    reads = []
    frames = [dask.delayed(lambda t: reads.append(t) or noisy(GREY, seed=t))(t) for t in range(300)]
    patchlab.denoise(da.stack([da.from_delayed(one, GREY.shape, float) for one in frames]), axes="TYX", **FAST)
    assert 0 < len(reads) <= 40


def test_the_parts_of_a_large_frame_leave_no_seams(monkeypatch):
    for module in (_lazy, _recipe):
        monkeypatch.setattr(module, "LARGEST_WHOLE_FRAME", 1000)
    monkeypatch.setattr(_lazy, "PART_SIDE", 768)
    picture = noisy(np.tile(CAMERA[:200], 4)[:, :1700])
    lazy = patchlab.denoise(da.from_array(picture, 100), **FAST).compute()
    whole = patchlab.denoise(picture, **FAST)
    assert psnr(whole, lazy) > 45
    spreads = (picture - lazy).std(0)
    assert abs(spreads[764:772].mean() / spreads.mean() - 1) < 0.1
    assert np.abs(np.diff(lazy)[:, 767]).mean() < 1.2 * np.abs(np.diff(whole)[:, 767]).mean()


def test_a_killed_worker_changes_no_value(tmp_path, whole):
    source = stored(tmp_path / "in", VOLUME, (8, 100, 100))
    settings = {"dashboard_address": None, "host": "127.0.0.1", "local_directory": str(tmp_path)}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        out = stored(tmp_path / "out", 0 * VOLUME, (8, 100, 100))
        assert_array_equal(patchlab.denoise(da.from_zarr(source), out=out, **FAST), whole)
        processes = client.run(os.getpid)
        future = client.compute(patchlab.denoise(da.from_zarr(source)))

        def busy():
            return [worker for worker, stacks in client.call_stack().items() if "_render_block" in str(stacks)]

        while not (victims := busy()):
            assert not future.done()
            time.sleep(0.01)
        os.kill(processes[victims[0]], signal.SIGKILL)
        assert_array_equal(future.result(), patchlab.denoise(VOLUME))
