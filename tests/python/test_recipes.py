"""The listings of docs/large-data.md run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import zarr
from conftest import GREY, ROOT, noisy, psnr

READERS, CLUSTER = re.findall(r"```python\n(.*?)```", (ROOT / "docs/large-data.md").read_text(), re.DOTALL)


def test_ome_zarr_on_a_cluster(tmp_path):
    clean = np.broadcast_to(GREY, (1, 2, 10, *GREY.shape))
    version = {} if zarr.__version__.startswith("2.") else {"zarr_format": 2}
    group = zarr.open_group(str(tmp_path / "noisy.ome.zarr"), mode="w", **version)
    levels = [
        {"path": path, "coordinateTransformations": [{"type": "scale", "scale": [1, 1, 2, 1, 1]}]} for path in "01"
    ]
    scales = {"axes": [{"name": name} for name in "tczyx"], "datasets": levels}
    group.attrs["multiscales"] = [scales]
    level = str(tmp_path / "noisy.ome.zarr/0")
    zarr.open_array(level, mode="w", shape=clean.shape, chunks=(1, 1, 1, 64, 64), dtype="f4", **version)[...] = noisy(
        clean
    )
    (tmp_path / "recipe.py").write_text(CLUSTER)
    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True)
    result = zarr.open_group(str(tmp_path / "clean.ome.zarr"), mode="r")
    assert result.attrs["multiscales"] == [{**scales, "datasets": levels[:1]}]
    assert psnr(clean, result["0"][...]) > 33


def test_instruments_files(tmp_path, monkeypatch):
    pytest.importorskip("nd2")
    if "PATCHLAB_DATA" not in os.environ:
        pytest.skip("PATCHLAB_DATA is not set")
    folder = Path(os.environ["PATCHLAB_DATA"]) / "more-formats/science"
    for name in ("stack.nd2", "cells.czi", "scan.dcm", "density.mrc", "brain.nii.gz"):
        (tmp_path / name).symlink_to(next(folder.glob("*" + Path(name).suffix.replace("mrc", "map"))))
    monkeypatch.chdir(tmp_path)
    made = {}
    exec(READERS, made)  # noqa: S102
    assert "Z" in made["stack"].dims
    pairs = [(made["stack"].values, made["nd2"].imread("stack.nd2")), (made["brain"], made["nifti"].get_fdata())]
    pairs += [
        (made["cells"], made["czifile"].imread("cells.czi")),
        (made["density"], made["mrcfile"].read("density.mrc")),
    ]
    for result, source in [*pairs, (made["scan"], made["pydicom"].dcmread("scan.dcm").pixel_array)]:
        assert (result.shape, result.dtype) == (source.shape, source.dtype)
        assert 0 < np.std(result - source.astype(float)) < source.std()
