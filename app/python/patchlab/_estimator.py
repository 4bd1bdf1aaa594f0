"""What the scikit-learn transformers share."""

import numbers
import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import LARGEST_INT, LARGEST_SEED, flag, whole_number
from ._coding import to_dictionary
from ._job import Progress, run

try:
    from sklearn import config_context
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import validation
except ImportError as error:
    raise ImportError("patchlab.ITKrM needs scikit-learn 1.2 or later, as DictionaryLearning does") from error

FLOATS = [np.float64, np.float32]


class Learner(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    n_components: int | None
    sparsity: int | None
    max_iter: int
    max_samples: int | None
    dict_init: ArrayLike | None
    replace: bool
    adaptive: bool
    transform_n_nonzero_coefs: int | None
    random_state: int | np.random.RandomState | None
    workers: int | None
    components_: NDArray[np.floating[Any]]
    sparsity_: int

    def inverse_transform(self, X: ArrayLike) -> NDArray[np.floating[Any]]:
        """The signals that the codes in X stand for."""
        validation.check_is_fitted(self, "components_")
        codes = validation.check_array(X, accept_sparse="csc", dtype=FLOATS)
        if codes.shape[1] != self._n_features_out:
            raise ValueError(f"X has {codes.shape[1]} columns, and there are {self._n_features_out} atoms")
        return self._synthesised(codes)

    def _synthesised(self, codes: Any) -> NDArray[np.floating[Any]]:
        return np.asarray(codes @ self.components_)

    def _options(self, samples: int, features: int, usual_atoms: int) -> _core.LearningOptions:
        options = _core.LearningOptions(features)
        options.atoms = usual_atoms if self.n_components is None else whole_number("n_components", self.n_components, 1)
        if self.dict_init is not None:
            start, norms = to_dictionary("dict_init", self.dict_init)
            if self.n_components not in (None, len(norms)):
                raise ValueError(f"n_components is {self.n_components}, and dict_init has {len(norms)} atoms")
            options.start_from(start)
            options.atoms = len(norms)
        usual = max(1, min(options.sparsity, options.atoms - 1))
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

    def _iterations(
        self, trainer: _core.Trainer, count: int, measured: bool, progress: Progress | None
    ) -> Iterator[float]:
        """Runs them one by one, and gives the error after each if it is `measured`."""

        def advance(job: _core.Job, done: int) -> float:
            job.set_part(done / count, (done + 1) / count)
            return trainer.advance(job, measured)

        for done in range(count):
            yield run(partial(advance, done=done), progress, self.workers, (done + 1) / count)

    def _adopt(self, trainer: _core.Trainer, like: NDArray[Any]) -> None:
        self.components_ = np.array(trainer.atoms(), like.dtype)
        self.sparsity_ = trainer.sparsity()

    @staticmethod
    def _warn(trainer: _core.Trainer) -> None:
        for warning in trainer.warnings():
            warnings.warn(warning, stacklevel=3)

    def _transform_count(self) -> int:
        validation.check_is_fitted(self, "components_")
        return self.sparsity_ if self.transform_n_nonzero_coefs is None else self.transform_n_nonzero_coefs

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
