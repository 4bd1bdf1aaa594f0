"""Progress, Ctrl-C and other threads."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import patchlab
import pytest
from conftest import GREY, noisy
from numpy.testing import assert_array_equal

LARGE = noisy(np.tile(GREY, (8, 8))).astype(np.float32)
# Broadcasting makes hours of work that take no memory, so these end in time only if they are stopped.
ENDLESS = {
    "denoise": partial(patchlab.denoise, np.broadcast_to(LARGE, (500, *LARGE.shape)), axes="QYX", method="best"),
    "estimate_noise": partial(patchlab.estimate_noise, np.broadcast_to(LARGE, (50_000, *LARGE.shape)), axes="QYX"),
    "fit": partial(patchlab.ITKrM(max_iter=1_000_000).fit, LARGE),
}


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_stops_the_work(call):
    threads = threading.active_count()
    sender = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        sender.start()
        ENDLESS[call]()
    sender.join()
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    "call",
    [
        partial(patchlab.denoise, LARGE, method="best"),
        partial(patchlab.inpaint, LARGE, LARGE.astype(int) % 2),
        partial(patchlab.omp, np.tile(LARGE, (20, 1)), LARGE, 100),
    ],
)
def test_python_runs_during_the_work_and_can_stop_it(call):
    def stop_midway(fraction):
        if 0 < fraction < 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        call(progress=stop_midway)


def test_progress_rises_to_one_on_the_callers_thread():
    seen = []
    patchlab.denoise(
        np.stack([LARGE] * 2), axes="CYX", progress=lambda done: seen.append((done, threading.get_ident()))
    )
    fractions, threads = zip(*seen)
    assert list(fractions) == sorted(fractions) and fractions[-1] == 1 and len(set(fractions)) > 2
    assert set(threads) == {threading.get_ident()}


def test_threads_change_no_value():
    image = noisy(GREY)
    with ThreadPoolExecutor(4) as threads:
        for result in threads.map(lambda workers: patchlab.denoise(image, workers=workers), [1, 2, 3, 100]):
            assert_array_equal(result, patchlab.denoise(image))
