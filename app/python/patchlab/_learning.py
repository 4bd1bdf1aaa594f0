"""All the learners as one scikit-learn transformer."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import LARGEST_INT, choice, flag, real_number, whole_number
from ._coding import code_by_shifts, lasso, omp, to_signals
from ._estimator import Learner
from ._job import Progress


class DictionaryLearning(Learner):
    """Learns a dictionary for any signals, one in each row of X, and codes in it.

    Parameters
    ----------
    n_components : int, optional
        The number of atoms, up to 16,384. The default is that of `dict_init`, or else the number of features up to
        1,024 and fewer beyond; for convolutional atoms it is 16.
    learner : {"itkrm", "ksvd", "mod", "pca", "online", "topk", "convolutional"}, optional
        Without one, `fit` runs ITKrM and refines that, and `partial_fit` is online.
    sparsity : int, optional
        The atoms of each signal, S: for "online" on average, and for "convolutional" in each `window`. The default is 3.
    max_iter : int
        The iterations before those of `refine`.
    refine : int, optional
        Iterations of MOD at the end. The default is 20 if no learner is named and nothing is adaptive, and else 0.
    alpha : float, optional
        For "online": the weight of the ℓ1 cost, as in scikit-learn. By default it follows from `sparsity`.
    positive : bool
        For "online": no atom or coefficient is negative.
    window : int, optional
        For "convolutional": the length of an atom. Each row of X is then a recording. The default is 32, or half a row.
    callback : callable, optional
        Gets the estimator after each iteration, with its attributes up to date. If it returns True, `fit` ends.
    sparse : bool
        `transform` returns SciPy's ``csr_matrix``.
    max_samples, dict_init, replace, adaptive, transform_n_nonzero_coefs, random_state, workers
        As for `ITKrM`.

    Attributes
    ----------
    components_ : array of shape (n_components, n_features or window)
        The atoms, with unit norm.
    history_ : list of dict
        For each iteration, the ``error`` ‖Y − XD‖/‖Y‖ of a sample with `sparsity_` atoms each, and the ``seconds`` so far.
    unused_ : list of int
        The atoms that no signal chose in the last iteration.
    alpha_ : float
        What the online learner has come to, and else 0.
    sparsity_, n_iter_ : int
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        learner: str | None = None,
        sparsity: int | None = None,
        max_iter: int = 100,
        refine: int | None = None,
        alpha: float | None = None,
        positive: bool = False,
        window: int | None = None,
        max_samples: int | None = None,
        dict_init: ArrayLike | None = None,
        replace: bool = False,
        adaptive: bool = False,
        callback: Callable[["DictionaryLearning"], object] | None = None,
        sparse: bool = False,
        transform_n_nonzero_coefs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        workers: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.learner = learner
        self.sparsity = sparsity
        self.max_iter = max_iter
        self.refine = refine
        self.alpha = alpha
        self.positive = positive
        self.window = window
        self.max_samples = max_samples
        self.dict_init = dict_init
        self.replace = replace
        self.adaptive = adaptive
        self.callback = callback
        self.sparse = sparse
        self.transform_n_nonzero_coefs = transform_n_nonzero_coefs
        self.random_state = random_state
        self.workers = workers

    def fit(self, X: ArrayLike, y: object = None, *, progress: Progress | None = None) -> "DictionaryLearning":
        """Learn the atoms from the rows of X. `progress` gets the finished fraction."""
        matrix = self._checked(X, reset=True)
        signals, self._scale = to_signals("X", matrix)
        options, window = self._plan(matrix, self.learner or "itkrm")
        if self.refine is not None:
            options.refine = whole_number("refine", self.refine, 0)
        elif self.learner is not None or options.adaptive or options.iterations == 0:
            options.refine = 0
        trainer = _core.Trainer(signals, window, options, True)
        self._trainer: _core.Trainer | None = None
        self.history_: list[dict[str, float]] = []
        self._run(trainer, options.planned(), matrix, progress)
        self._warn(trainer)
        return self

    def partial_fit(self, X: ArrayLike, y: object = None) -> "DictionaryLearning":
        """Take one iteration over the rows of X. "online" and "topk" remember earlier rows; the others need many at once."""
        first = not hasattr(self, "components_")
        matrix = self._checked(X, reset=first)
        signals, self._scale = to_signals("X", matrix, None if first else self._scale)
        if first:
            self._trainer, self.history_ = None, []
        if self._trainer is None:
            options, window = self._plan(
                matrix, self.learner or ("itkrm" if self.replace or self.adaptive else "online")
            )
            options.refine = 0
            if not first:
                options.start_from(_core.Dictionary(self.components_.astype(np.float32)))
                options.sparsity = self.sparsity_
            self._trainer = _core.Trainer(signals, window, options, False)
        else:
            self._trainer.feed(signals)
        self._run(self._trainer, 1, matrix, None)
        return self

    def transform(self, X: ArrayLike, *, progress: Progress | None = None) -> Any:
        """The codes of the rows of X: by the LASSO for "online", unless a number of atoms is given, and else by OMP.

        Convolutional codes have a column for each atom at each place, and can be reshaped to (n_samples, n_components, -1).
        """
        count = self._transform_count()
        matrix, atoms, workers = self._checked(X, reset=False), self.components_, self.workers
        if self.learner == "convolutional":
            return code_by_shifts(
                matrix, atoms, whole_number("transform_n_nonzero_coefs", count, 1), self.sparse, progress, workers
            )
        if self.learner == "online" and (self.transform_n_nonzero_coefs is None or self.positive):
            return lasso(
                matrix,
                atoms,
                self.alpha_,
                positive=self.positive,
                sparse=self.sparse,
                progress=progress,
                workers=workers,
            )
        return omp(matrix, atoms, count, sparse=self.sparse, progress=progress, workers=workers)

    def _plan(self, matrix: NDArray[Any], learner: str) -> tuple[_core.LearningOptions, int]:
        """The options, and the window or 0."""
        features, window = matrix.shape[1], 0
        if learner == "convolutional":
            usual = min(32, (features + 1) // 2) if self.dict_init is None else np.shape(self.dict_init)[-1]
            features = window = usual if self.window is None else whole_number("window", self.window, 1, features)
        elif self.window is not None:
            raise ValueError('window is for learner="convolutional"; NumPy\'s sliding_window_view cuts for the others')
        atoms = min(_core.LearningOptions(features).atoms, _core.usual_shapes if window else LARGEST_INT)
        options = self._options(LARGEST_INT, features, atoms)
        options.learner = choice("learner", learner, _core.Learner.__members__)
        options.positive = flag("positive", self.positive)
        options.penalty = None if self.alpha is None else real_number("alpha", self.alpha) / self._scale
        return options, window

    def _run(self, trainer: _core.Trainer, count: int, matrix: NDArray[Any], progress: Progress | None) -> None:
        if self.callback is not None and not callable(self.callback):
            raise TypeError(f"callback must be callable, not {type(self.callback).__name__}")
        seconds = self.history_[-1]["seconds"] if self.history_ else 0.0
        started = time.perf_counter()
        for error in self._iterations(trainer, count, True, progress):
            seconds += time.perf_counter() - started
            self.history_.append({"error": error, "seconds": seconds})
            if self.callback is not None:
                self._adopt(trainer, matrix)
                if isinstance(answer := self.callback(self), bool | np.bool_) and answer:
                    break
            started = time.perf_counter()
        self._adopt(trainer, matrix)

    def _adopt(self, trainer: _core.Trainer, like: NDArray[Any]) -> None:
        super()._adopt(trainer, like)
        self.alpha_ = trainer.penalty() * self._scale
        self.unused_ = trainer.unused()
        self.n_iter_ = len(self.history_)

    def _synthesised(self, codes: Any) -> NDArray[np.floating[Any]]:
        if self.learner != "convolutional":
            return super()._synthesised(codes)
        from scipy.sparse import coo_matrix

        used = coo_matrix(codes)
        atoms, places = np.divmod(used.col, codes.shape[1] // len(self.components_))
        recordings = np.zeros((codes.shape[0], self.n_features_in_), codes.dtype)
        for lag, values in enumerate(self.components_.T):
            np.add.at(recordings, (used.row, places + lag), used.data * values[atoms])
        return recordings

    @property
    def _n_features_out(self) -> int:
        atoms, length = self.components_.shape
        return int(atoms * (self.n_features_in_ - length + 1))

    def __getstate__(self) -> dict[str, Any]:
        """A copy goes on from the atoms alone."""
        state: dict[str, Any] = super().__getstate__()
        return {name: None if name == "_trainer" else value for name, value in state.items()}
