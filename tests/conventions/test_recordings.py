"""One long recording as people store it, and matrices that are too large to hold."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import run
from numpy.testing import assert_allclose
from scipy.io import wavfile

RECORDING = np.random.default_rng(0).integers(-2000, 2000, 600).astype("i2")
SAVERS = {
    "vector.npy": lambda name: np.save(name, RECORDING),
    "column.npy": lambda name: np.save(name, RECORDING[:, None].astype("f2")),
    "column.txt": lambda name: np.savetxt(name, RECORDING),
    "timed.csv": lambda name: Path(name).write_text(
        "time,mV\n" + "".join(f"{n / 4},{v}\n" for n, v in enumerate(RECORDING))
    ),
    "sound.wav": lambda name: wavfile.write(name, 8000, RECORDING),
}


def atoms_from(name, *options):
    done = run("learn", name, "-o", "atoms.npy", "--overwrite", "--iterations", 2, *options)
    assert done.returncode == 0, done.stderr
    return np.load("atoms.npy")


@pytest.mark.parametrize("name", SAVERS)
def test_a_recording_is_its_windows(name):
    SAVERS[name](name)
    np.save("rows.npy", np.lib.stride_tricks.sliding_window_view(RECORDING, 8))
    assert_allclose(atoms_from(name, "--window", 8), atoms_from("rows.npy"), atol=1e-4)
    assert "--window" in run("learn", name, "-o", "other.npy").stderr


def test_a_file_far_larger_than_memory_is_streamed():
    """The file is one hole, so it takes no room on the disk."""
    rows = np.lib.format.open_memmap("huge.npy", "w+", "f8", (2**27, 64))
    del rows
    done = run("learn", "huge.npy", "-o", "atoms.npy", "--iterations", 1, "--refine", 1, "--patches", 1000)
    assert json.loads(done.stdout)["unused"] == list(range(64))
