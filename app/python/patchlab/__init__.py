"""Denoising without settings, dictionary learning and fast sparse coding for NumPy arrays."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from . import _core
from ._coding import lasso, omp
from ._files import load_dictionary
from ._noise import Camera, ChannelNoise, Noise, estimate_noise
from ._recipe import Audit
from ._restoration import denoise, inpaint

__all__ = [
    "Audit",
    "Camera",
    "ChannelNoise",
    "DictionaryLearning",
    "ITKrM",
    "Noise",
    "denoise",
    "estimate_noise",
    "inpaint",
    "lasso",
    "load_dictionary",
    "omp",
]
__version__: str = _core.version

if TYPE_CHECKING:
    from ._itkrm import ITKrM
    from ._learning import DictionaryLearning
else:
    _ESTIMATORS = ("DictionaryLearning", "ITKrM")
    if find_spec("sklearn") is None:
        __all__ = [name for name in __all__ if name not in _ESTIMATORS]

    def __getattr__(name: str) -> type:
        # Only these need scikit-learn, which takes a second to import.
        if name not in _ESTIMATORS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("._itkrm" if name == "ITKrM" else "._learning", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
