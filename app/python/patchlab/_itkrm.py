"""ITKrM as a scikit-learn transformer."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import whole_number
from ._coding import omp, to_signals
from ._estimator import Learner
from ._job import Progress


class ITKrM(Learner):
    """Learns a dictionary by iterative thresholding and K residual means, and codes in it by OMP.

    The rows of X are any signals, taken as they are: remove the mean of each image patch first.

    Parameters
    ----------
    n_components : int, optional
        The number of atoms. The default is that of `dict_init`, or else the number of features.
    sparsity : int, optional
        The atoms that each signal selects while learning, S. The default is 3, or fewer for very short signals.
    max_iter : int
        The number of iterations.
    max_samples : int, optional
        If X has more rows, each iteration takes a fresh sample of this many.
    dict_init : array of shape (n_components, n_features), optional
        The start, which is random otherwise.
    replace : bool
        Merge atoms that are nearly alike, and fill the gaps with candidates learned from the residuals.
    adaptive : bool
        Also choose the number of atoms and the sparsity. `n_components` and `sparsity` are then only the start.
    refine : int
        Iterations of MOD at the end. Without any, this is the paper's algorithm; `DictionaryLearning` suits more data.
    transform_n_nonzero_coefs : int, optional
        The atoms that `transform` uses for each signal. The default is `sparsity_`.
    random_state : int or RandomState, optional
    workers : int, optional
        The most threads to use. The result does not depend on it.

    Attributes
    ----------
    components_ : array of shape (n_components, n_features)
        The atoms, with unit norm.
    sparsity_ : int
    n_iter_ : int
    """

    refine = 0  # For pickles that lack it.

    def __init__(
        self,
        n_components: int | None = None,
        *,
        sparsity: int | None = None,
        max_iter: int = 100,
        max_samples: int | None = None,
        dict_init: ArrayLike | None = None,
        replace: bool = False,
        adaptive: bool = False,
        refine: int = 0,
        transform_n_nonzero_coefs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        workers: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.sparsity = sparsity
        self.max_iter = max_iter
        self.max_samples = max_samples
        self.dict_init = dict_init
        self.replace = replace
        self.adaptive = adaptive
        self.refine = refine
        self.transform_n_nonzero_coefs = transform_n_nonzero_coefs
        self.random_state = random_state
        self.workers = workers

    def fit(self, X: ArrayLike, y: object = None, *, progress: Progress | None = None) -> "ITKrM":
        """Learn the atoms from the rows of X. `progress` gets the finished fraction."""
        matrix = self._checked(X, reset=True)
        options = self._options(len(matrix), matrix.shape[1], matrix.shape[1])
        options.refine = whole_number("refine", self.refine, 0)
        trainer = _core.Trainer(to_signals("X", matrix)[0], 0, options, True)
        self.n_iter_ = len(list(self._iterations(trainer, options.planned(), False, progress)))
        self._adopt(trainer, matrix)
        self._warn(trainer)
        return self

    def transform(self, X: ArrayLike, *, progress: Progress | None = None) -> NDArray[np.floating[Any]]:
        """The sparse codes of the rows of X, of shape (n_samples, n_components)."""
        count = self._transform_count()
        return omp(self._checked(X, reset=False), self.components_, count, progress=progress, workers=self.workers)
