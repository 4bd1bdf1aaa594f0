import json
import os
import subprocess

import numpy as np
import pytest

CLI = os.environ["PATCHLAB_CLI"]
UNCHANGED = ("--strength", 0, "--sigma", 1)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return subprocess.run([CLI, *map(str, words), "--json"], capture_output=True, text=True, check=False)


def denoise(source, target, *options):
    """The report on the first file."""
    done = run("denoise", source, "-o", target, "--method", "fast", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["files"][0]


def ramp(kind, level=600, sigma=20, shape=(48, 64), seed=0):
    """A slope from 0.5 to 1.5 times the level, with noise."""
    values = level * np.linspace(0.5, 1.5, shape[-1]) + sigma * np.random.default_rng(seed).standard_normal(shape)
    return values.round().astype(kind)
