"""ITKrM as a scikit-learn transformer."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import LARGEST_INT, LARGEST_SEED, flag, whole_number
from ._coding import omp, to_dictionary, to_signals
from ._job import Progress, run

try:
    from sklearn import config_context
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import validation
except ImportError as error:
    raise ImportError("patchlab.ITKrM needs scikit-learn 1.2 or later") from error

FLOATS = [np.float64, np.float32]
USUAL_SPARSITY = 3


class ITKrM(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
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
        self.transform_n_nonzero_coefs = transform_n_nonzero_coefs
        self.random_state = random_state
        self.workers = workers

    def fit(self, X: ArrayLike, y: object = None, *, progress: Progress | None = None) -> "ITKrM":
        """Learn the atoms from the rows of X. `progress` gets the finished fraction."""
        matrix = self._checked(X, reset=True)
        signals, _ = to_signals("X", matrix)
        options = self._options(*matrix.shape)
        atoms, sparsity = run(lambda job: _core.learn(job, signals, options), progress, self.workers)
        self.components_: NDArray[np.floating[Any]] = np.array(atoms, matrix.dtype)
        self.sparsity_ = sparsity
        self.n_iter_ = options.iterations
        return self

    def transform(self, X: ArrayLike, *, progress: Progress | None = None) -> NDArray[np.floating[Any]]:
        """The sparse codes of the rows of X, of shape (n_samples, n_components)."""
        validation.check_is_fitted(self, "components_")
        count = self.sparsity_ if self.transform_n_nonzero_coefs is None else self.transform_n_nonzero_coefs
        return omp(self._checked(X, reset=False), self.components_, count, progress=progress, workers=self.workers)

    def inverse_transform(self, X: ArrayLike) -> NDArray[np.floating[Any]]:
        """The signals that the codes in X stand for."""
        validation.check_is_fitted(self, "components_")
        codes: NDArray[np.floating[Any]] = validation.check_array(X, dtype=FLOATS)
        if codes.shape[1] != len(self.components_):
            raise ValueError(f"X has {codes.shape[1]} columns, and there are {len(self.components_)} atoms")
        return codes @ self.components_

    def _options(self, samples: int, features: int) -> _core.LearningOptions:
        options = _core.LearningOptions()
        options.atoms = features if self.n_components is None else whole_number("n_components", self.n_components, 1)
        if self.dict_init is not None:
            start, norms = to_dictionary("dict_init", self.dict_init)
            if self.n_components not in (None, len(norms)):
                raise ValueError(f"n_components is {self.n_components}, and dict_init has {len(norms)} atoms")
            options.start_from(start)
            options.atoms = len(norms)
        usual = max(1, min(USUAL_SPARSITY, options.atoms - 1, features - 1))
        options.sparsity = usual if self.sparsity is None else whole_number("sparsity", self.sparsity, 1)
        options.iterations = whole_number("max_iter", self.max_iter, 0)
        options.signals = samples if self.max_samples is None else whole_number("max_samples", self.max_samples, 1)
        options.replace = flag("replace", self.replace)
        options.adaptive = flag("adaptive", self.adaptive)
        if isinstance(self.random_state, numbers.Integral):
            options.seed = whole_number("random_state", self.random_state, 0, LARGEST_SEED)
        else:
            options.seed = int(validation.check_random_state(self.random_state).randint(LARGEST_INT))
        return options

    def _checked(self, X: ArrayLike, reset: bool) -> NDArray[np.floating[Any]]:
        # scikit-learn 1.6 made this method a function, and replaced `_more_tags` by `__sklearn_tags__`.
        validate = getattr(validation, "validate_data", None) or BaseEstimator._validate_data
        with config_context(assume_finite=True):  # `to_signals` checks that as it finds the scale.
            matrix: NDArray[np.floating[Any]] = validate(self, X, dtype=FLOATS, reset=reset)
        return matrix

    def _more_tags(self) -> dict[str, object]:
        return {"preserves_dtype": FLOATS}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = [np.dtype(kind).name for kind in FLOATS]
        return tags

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)
