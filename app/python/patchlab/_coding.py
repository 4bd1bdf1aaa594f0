"""Sparse codes in a given dictionary."""

import math
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import flag, number_array, real_number, whole_number
from ._job import Progress, run

# Values within 2 to the power of ± this have squares and sums of squares that 32-bit floats hold.
SAFE_EXPONENT = 24


def _matrix(name: str, values: ArrayLike) -> NDArray[Any]:
    matrix = number_array(name, values, booleans=True)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise ValueError(f"{name} must be a matrix with at least one column, not shape {matrix.shape}")
    return matrix


def to_signals(name: str, matrix: NDArray[Any], scale: float | None = None) -> tuple[NDArray[np.float32], float]:
    """The rows as 32-bit floats, and the power of two that they were divided by, which is `scale` if that is given."""
    largest = max(float(matrix.max(initial=0)), -float(matrix.min(initial=0)))
    if not math.isfinite(largest):
        raise ValueError(f"{name} contains NaN or infinity")
    exponent = math.frexp(largest if scale is None else scale)[1] - 1
    if abs(exponent) <= SAFE_EXPONENT:
        return np.require(matrix, np.float32, ("C", "A")), 1
    return np.require(np.ldexp(matrix, -exponent), np.float32, ("C", "A")), math.ldexp(1, exponent)


def to_dictionary(name: str, atoms: ArrayLike) -> tuple[_core.Dictionary, NDArray[np.float64]]:
    """The rows with unit norm, and the norms that they had."""
    matrix = _matrix(name, atoms)
    if len(matrix) == 0:
        raise ValueError(f"{name} has no atoms")
    rows, scale = to_signals(name, matrix)
    return _core.Dictionary(rows), scale * np.linalg.norm(rows.astype(np.float64), axis=1)


def _codes(
    coder: _core.Coder,
    signals: NDArray[np.float32],
    like: NDArray[Any],
    columns: int,
    sparse: bool,
    progress: Progress | None,
    workers: int | None,
) -> Any:
    kind = np.float32 if like.dtype.name == "float32" else np.float64
    if not flag("sparse", sparse):
        codes = np.empty((len(signals), columns), kind)
        run(lambda job: coder.densely(job, signals, codes), progress, workers)
        return codes
    from scipy.sparse import csr_matrix

    entries = np.frombuffer(run(lambda job: coder.sparsely(job, signals), progress, workers), "i8,i8,f8")
    return csr_matrix((entries["f2"], (entries["f0"], entries["f1"])), (len(signals), columns), kind)


@overload
def omp(
    X: ArrayLike,
    dictionary: ArrayLike,
    n_nonzero_coefs: int | None = None,
    *,
    tol: float | None = None,
    sparse: Literal[False] = False,
    progress: Progress | None = None,
    workers: int | None = None,
) -> NDArray[np.floating[Any]]: ...
@overload
def omp(
    X: ArrayLike,
    dictionary: ArrayLike,
    n_nonzero_coefs: int | None = None,
    *,
    tol: float | None = None,
    sparse: bool,
    progress: Progress | None = None,
    workers: int | None = None,
) -> Any: ...
def omp(
    X: ArrayLike,
    dictionary: ArrayLike,
    n_nonzero_coefs: int | None = None,
    *,
    tol: float | None = None,
    sparse: bool = False,
    progress: Progress | None = None,
    workers: int | None = None,
) -> Any:
    """Code each row of `X` by orthogonal matching pursuit, so that ``codes @ dictionary`` is near `X`.

    The arithmetic has 32 bits. A signal is finished early when its residual is a thousandth of its norm, or when the
    next atom nearly depends on those chosen.

    Parameters
    ----------
    X : array of shape (n_samples, n_features)
    dictionary : array of shape (n_components, n_features)
        One atom in each row, as in `components_` or from `load_dictionary`. They need not have unit norm.
    n_nonzero_coefs : int, optional
        The most atoms for one signal. The default is a tenth of the features, or no limit if `tol` is given.
    tol : float, optional
        A signal is finished when the squared norm of its residual is no more than this.
    sparse : bool
        Return SciPy's ``csr_matrix``, without ever making the dense one.
    progress, workers
        As for `denoise`.

    Returns
    -------
    array of shape (n_samples, n_components)
        float32 if `X` is, and else float64.
    """
    matrix = _matrix("X", X)
    signals, scale = to_signals("X", matrix)
    atoms, norms = to_dictionary("dictionary", dictionary)
    most = min(len(norms), matrix.shape[1])
    if n_nonzero_coefs is None:
        n_nonzero_coefs = min(most, max(1, matrix.shape[1] // 10)) if tol is None else most
    sparsity = min(most, whole_number("n_nonzero_coefs", n_nonzero_coefs, 1, len(norms)))
    energy = 0 if tol is None else real_number("tol", tol)
    if not energy >= 0:
        raise ValueError(f"tol must be at least 0, not {tol}")
    coder = _core.Coder.pursuit(atoms, sparsity, energy / scale / scale, (scale / norms).tolist())
    return _codes(coder, signals, matrix, len(norms), sparse, progress, workers)


def lasso(
    X: ArrayLike,
    dictionary: ArrayLike,
    alpha: float = 1.0,
    *,
    positive: bool = False,
    sparse: bool = False,
    progress: Progress | None = None,
    workers: int | None = None,
) -> Any:
    """Code each row y of `X` by the x that minimises ``½‖y − x @ dictionary‖² + alpha·‖x‖₁``.

    That is the `alpha` of scikit-learn's `sparse_encode`. With `positive`, no coefficient is negative. All else is as
    for `omp`.
    """
    matrix = _matrix("X", X)
    signals, scale = to_signals("X", matrix)
    atoms, norms = to_dictionary("dictionary", dictionary)
    if not real_number("alpha", alpha) >= 0:
        raise ValueError(f"alpha must be at least 0, not {alpha}")
    longest = float(norms.max())
    coder = _core.Coder.lasso(
        atoms, alpha / scale / longest, flag("positive", positive), (norms / longest).tolist(), scale / longest
    )
    return _codes(coder, signals, matrix, len(norms), sparse, progress, workers)


def code_by_shifts(
    X: NDArray[Any],
    dictionary: NDArray[Any],
    sparsity: int,
    sparse: bool,
    progress: Progress | None,
    workers: int | None,
) -> Any:
    """Matching pursuit of each recording. The columns go through all places of one atom, then those of the next."""
    signals, scale = to_signals("X", X)
    places = X.shape[1] - dictionary.shape[1] + 1
    columns = whole_number("the number of atoms times that of their places", len(dictionary) * places, 1)
    coder = _core.Coder.shifts(to_dictionary("dictionary", dictionary)[0], sparsity, places, scale)
    return _codes(coder, signals, X, columns, sparse, progress, workers)
