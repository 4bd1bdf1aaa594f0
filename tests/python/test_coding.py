import re
import subprocess
import sys

import numpy as np
import patchlab
import pytest
from conftest import ROOT
from matplotlib.pyplot import imread
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import orthogonal_mp
from sklearn.utils.estimator_checks import check_estimator

RANDOM = np.random.default_rng(0)
ATOMS = RANDOM.standard_normal((40, 30))
ATOMS /= np.linalg.norm(ATOMS, axis=1, keepdims=True)
SIGNALS = RANDOM.standard_normal((100, 30))
PLANTED = (RANDOM.choice([-1, 1], (20_000, 2, 1)) * ATOMS[RANDOM.integers(40, size=(20_000, 2))]).sum(axis=1)


@pytest.mark.parametrize("stop", [{"n_nonzero_coefs": 7}, {"tol": 8.0}])
def test_omp_is_scikit_learns(stop):
    assert_allclose(patchlab.omp(SIGNALS, ATOMS, **stop), orthogonal_mp(ATOMS.T, SIGNALS.T, **stop).T, atol=1e-4)


@pytest.mark.parametrize("scale", [1e-200, 1e-12, 3, 1e30])
def test_omp_takes_any_scale(scale):
    norms = scale * np.linspace(0.5, 2, len(ATOMS))
    codes = patchlab.omp(SIGNALS, ATOMS, 5)
    assert_allclose(patchlab.omp(SIGNALS * scale, ATOMS, 5) / scale, codes, atol=1e-4)
    assert_allclose(patchlab.omp(SIGNALS, ATOMS * norms[:, None], 5) * norms, codes, atol=1e-4)


def test_omp_takes_any_layout():
    assert (np.count_nonzero(patchlab.omp(SIGNALS, ATOMS), axis=1) == 3).all()
    whole = (10 * SIGNALS).round()
    codes = patchlab.omp(whole, ATOMS, 5)
    for signals in [np.asfortranarray(whole), whole.astype(np.int8), whole.astype(">f4"), whole.repeat(2, 1)[:, ::2]]:
        assert_array_equal(patchlab.omp(signals, np.asfortranarray(ATOMS), 5).astype(np.float32), codes.astype("f4"))
    assert patchlab.omp(whole.astype(np.float32), ATOMS).dtype == np.float32
    assert patchlab.omp(whole[:0], ATOMS).shape == (0, 40)
    assert not patchlab.omp(0 * whole, ATOMS).any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((SIGNALS[0], ATOMS), "matrix"),
        ((SIGNALS, ATOMS.T), "40 values, and the signals 30"),
        ((SIGNALS * np.nan, ATOMS), "NaN"),
        ((SIGNALS, 0 * ATOMS), "atom 0 is zero"),
        ((SIGNALS, ATOMS[:0]), "no atoms"),
        ((SIGNALS, ATOMS, 41), "at most 40"),
        ((SIGNALS, np.ones((17000, 30))), "16384"),
    ],
)
def test_omp_names_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        patchlab.omp(*arguments)


@pytest.mark.parametrize("arguments", [{}, {"n_components": 5, "max_iter": 5, "max_samples": 10}])
def test_itkrm_follows_scikit_learns_conventions(arguments):
    check_estimator(patchlab.ITKrM(**arguments))


@pytest.mark.parametrize("arguments", [{"n_components": 40, "sparsity": 2, "replace": True}, {"adaptive": True}])
def test_itkrm_finds_planted_atoms(arguments):
    model = patchlab.ITKrM(random_state=1, max_iter=60, **arguments).fit(PLANTED)
    assert np.abs(ATOMS @ model.components_.T).max(axis=1).min() > 0.99
    assert (model.components_.shape, model.sparsity_) == ((40, 30), 2)
    assert np.median(np.linalg.norm(model.inverse_transform(model.transform(PLANTED)) - PLANTED, axis=1)) < 0.1


def test_itkrm_depends_on_its_start_and_not_on_threads():
    def learned(**arguments):
        return patchlab.ITKrM(40, **{"max_iter": 3} | arguments).fit(PLANTED).components_

    assert_array_equal(learned(random_state=1, workers=1), learned(random_state=1))
    assert not np.allclose(learned(random_state=1), learned(random_state=2))
    assert_allclose(learned(dict_init=2 * ATOMS, max_iter=0), ATOMS, atol=1e-6)
    for arguments, cause in [({"sparsity": 31}, "from 1 to 30"), ({"dict_init": ATOMS[:5]}, "has 5 atoms")]:
        with pytest.raises(ValueError, match=cause):
            learned(**arguments)


def test_only_itkrm_needs_scikit_learn():
    script = (
        "import sys; sys.modules['sklearn'] = None; import patchlab; print(patchlab.omp([[2]], [[1]])); patchlab.ITKrM"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert run.stdout == "[[2.]]\n"
    assert "ITKrM needs scikit-learn" in run.stderr


def test_the_manuals_listings_run():
    listings = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    output = subprocess.check_output([sys.executable, "-c", "\n".join(listings)], cwd=ROOT, text=True)
    assert float(output.splitlines()[-1].split()[0]) == pytest.approx(0.1, rel=0.1)


def test_the_example_draws_the_papers_figure(tmp_path):
    line = [
        sys.executable,
        ROOT / "app/python/examples/figure1.py",
        ROOT / "sample_images/camera.png",
        tmp_path / "f.png",
    ]
    decays = np.array([row.split()[3:] for row in subprocess.check_output(line, text=True).splitlines()], float)
    assert decays.shape == (2, 16)
    assert (np.diff(decays) <= 0).all() and (decays[:, 0] > 5 * decays[:, -1]).all()
    assert imread(tmp_path / "f.png")[..., :3].std() > 0.1
