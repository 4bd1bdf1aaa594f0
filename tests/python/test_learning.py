import os
import pickle
import subprocess

import numpy as np
import patchlab
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits
from sklearn.decomposition import sparse_encode
from sklearn.utils.estimator_checks import check_estimator

RANDOM = np.random.default_rng(0)
ATOMS = RANDOM.standard_normal((40, 30))
ATOMS /= np.linalg.norm(ATOMS, axis=1, keepdims=True)
PLANTED = (RANDOM.uniform(0.5, 1.5, (20_000, 3, 1)) * ATOMS[RANDOM.integers(40, size=(20_000, 3))]).sum(axis=1)
SIGNALS = RANDOM.standard_normal((60, 30))


def found(model):
    return (abs(ATOMS @ model.components_.T).max(axis=1) > 0.95).mean()


@pytest.mark.filterwarnings("ignore:in the last iteration")
@pytest.mark.parametrize("learner", [None, "itkrm", "ksvd", "mod", "pca", "online", "topk", "convolutional"])
def test_every_learner_follows_scikit_learns_conventions(learner):
    check_estimator(patchlab.DictionaryLearning(learner=learner, max_iter=3))


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize("alpha", [0.02, 0.7])
def test_lasso_is_scikit_learns(alpha, positive):
    atoms = ATOMS * np.linspace(0.3, 3, 40)[:, None]
    theirs = sparse_encode(SIGNALS, atoms, algorithm="lasso_cd", alpha=alpha, positive=positive, max_iter=10**5)
    ours = patchlab.lasso(SIGNALS, atoms, alpha, positive=positive)
    costs = [((SIGNALS - x @ atoms) ** 2).sum(1) / 2 + alpha * abs(x).sum(1) for x in (ours, theirs)]
    assert_allclose(*costs, rtol=1e-3)
    assert_allclose(patchlab.lasso(SIGNALS * 1e-20, atoms, alpha * 1e-20, positive=positive) * 1e20, ours, atol=0.02)


@pytest.mark.parametrize("code", [patchlab.omp, patchlab.lasso])
def test_sparse_codes_are_the_dense_ones(code):
    assert_array_equal(code(SIGNALS, ATOMS, sparse=True).toarray(), code(SIGNALS, ATOMS))
    assert code(SIGNALS[:0], ATOMS, sparse=True).shape == (0, 40)


def test_more_atoms_than_a_gram_matrix_holds():
    atoms = RANDOM.standard_normal((5000, 30))
    assert_allclose(patchlab.omp(2 * atoms[-50:], atoms, 2, sparse=True).diagonal(4950), 2, rtol=1e-4)


@pytest.mark.parametrize("learner", [None, "topk"])
def test_small_batches_find_planted_atoms(learner):
    model = patchlab.DictionaryLearning(40, learner=learner, random_state=0)
    for batch in np.split(PLANTED, 100) * 5:
        model.partial_fit(batch)
    assert found(model) > 0.85
    assert model.n_iter_ == len(model.history_) == 500
    assert found(pickle.loads(pickle.dumps(model)).partial_fit(PLANTED[:2000])) > 0.85


def test_the_callback_sees_each_iteration_and_can_end_them():
    model = patchlab.DictionaryLearning(40, callback=lambda seen: seen.n_iter_ == 7, random_state=0).fit(PLANTED)
    assert len(model.history_) == 7
    assert model.history_[-1]["error"] < model.history_[0]["error"]


def test_online_codes_have_the_sparsity_and_the_sign():
    parts = abs(PLANTED)
    model = patchlab.DictionaryLearning(40, learner="online", sparsity=4, positive=True, max_iter=10).fit(parts)
    codes = model.transform(parts)
    assert np.count_nonzero(codes, axis=1).mean() == pytest.approx(4, abs=0.6)
    assert min(codes.min(), model.components_.min()) >= 0


def test_a_recording_comes_back_from_its_shifted_atoms():
    recording = np.convolve(RANDOM.random(5000) < 0.01, np.hanning(9))[None]
    model = patchlab.DictionaryLearning(1, learner="convolutional", window=16, sparse=True, random_state=0)
    codes = model.fit_transform(recording)
    assert codes.nnz <= recording.size / 16
    assert np.linalg.norm(model.inverse_transform(codes) - recording) < 0.2 * np.linalg.norm(recording)


def test_too_few_signals_to_adapt_are_said():
    with pytest.warns(UserWarning, match="few atoms"):
        patchlab.ITKrM(adaptive=True, max_iter=20).fit(load_digits().data)


@pytest.mark.parametrize("name", ["atoms.npy", "atoms.mat"])
def test_the_command_lines_square_file_is_loaded_in_rows(tmp_path, name):
    np.save(tmp_path / "rows.npy", PLANTED[:2000])
    words = ["learn", tmp_path / "rows.npy", "-o", tmp_path / name, "--iterations", "3"]
    subprocess.run([os.environ["PATCHLAB_CLI"], *words], check=True, capture_output=True)
    model = patchlab.DictionaryLearning(max_iter=3, random_state=0).fit(PLANTED[:2000].astype("f"))
    assert_array_equal(patchlab.load_dictionary(tmp_path / name), model.components_)
