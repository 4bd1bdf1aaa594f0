"""Each file of a batch succeeds, fails or is passed over, alone."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from conftest import CLI, denoise, ramp, run


def fill(folder, *names, seed=0):
    Path(folder).mkdir(exist_ok=True)
    for index, name in enumerate(names):
        tifffile.imwrite(f"{folder}/{name}", ramp("uint16", seed=seed + index))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def statuses(done):
    return [file["status"] for file in json.loads(done.stdout)["files"]]


@pytest.mark.parametrize("extension", ["png", "tif", "fits", "jpg"])
def test_a_run_after_any_interruption_gives_the_files_of_a_whole_one(extension):
    fill("in", *(f"{name}.tif" for name in "abcdef"))
    inputs = contents("in")
    options = ["--format", extension, "--method", "fast", "--save-dictionary"]
    Path("whole").mkdir()
    assert run("denoise", "in", "-o", "whole", *options, "whole/atoms.npy").returncode == 0
    random = np.random.default_rng(len(extension) + ord(extension[0]))
    for ending in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        shutil.rmtree("out", ignore_errors=True)
        Path("out").mkdir()
        line = ["denoise", "in", "-o", "out", *options, "out/atoms.npy"]
        process = subprocess.Popen([CLI, *line, "--quiet"])
        time.sleep(random.uniform(0.05, 0.5))
        process.send_signal(ending)
        process.wait()
        for path in sorted(Path("out").glob(f"[ab].{extension}")):  # As a full disk or a broken copy leaves them.
            path.write_bytes(path.read_bytes()[: random.choice([0, random.integers(path.stat().st_size // 2)])])
        assert run(*line).returncode == 0
        assert contents("out") == contents("whole")
    assert contents("in") == inputs


def test_what_is_in_the_way_is_never_replaced():
    fill("first", "a.tif")
    fill("second", "a.tif", "b.tif", "c.tif", seed=5)
    denoise("first", "out")
    fill("out", "b.tif")
    before = contents("out")
    done = run("denoise", "second", "-o", "out", "--method", "fast")
    assert statuses(done) == ["failed", "skipped", "done"]
    assert "another input" in done.stderr
    assert "origin is unknown" in done.stderr
    assert before.items() <= contents("out").items()


def test_an_original_that_is_named_like_a_result_stays():
    fill("in", "a.tif", "a_2.tif")
    before = contents("in")
    assert statuses(run("denoise", "in", "-o", "in", "--suffix", "_2", "--overwrite")) == ["failed", "done"]
    assert before.items() <= contents("in").items()


def test_pictures_that_are_passed_over_are_named():
    fill("in", "a.tif", "b.lsm", "c.tf8")
    Path("in/d.czi").write_bytes(bytes(99))
    Path("in/notes.txt").write_text("notes")
    done = run("denoise", "in", "-o", "out", "--method", "fast")
    assert statuses(done) == ["done", "skipped", "done", "skipped"]
    assert "b.lsm" in done.stderr
    assert "d.czi" in done.stderr


@pytest.mark.parametrize("damaged", [0, 2])
def test_a_damaged_frame_fails_alone(damaged):
    fill("in", *(f"t{index}.tif" for index in range(4)))
    Path(f"in/t{damaged}.tif").write_bytes(b"II*\0")
    found = statuses(run("denoise", "in", "-o", "out", "--across", "pages", "--method", "fast"))
    assert found == ["failed" if index == damaged else "done" for index in range(4)]


def test_a_misfit_fails_alone():
    fill("in", "b.tif")
    tifffile.imwrite("in/a.tif", ramp("uint16", shape=(20, 20)))
    done = run("denoise", "in", "-o", "out", "--one-dictionary", "--noise-region", "16,16,32,32")
    assert statuses(done) == ["failed", "done"]
