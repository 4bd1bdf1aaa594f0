"""Denoising without settings, ITKrM and fast OMP for NumPy arrays."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from . import _core
from ._coding import omp
from ._noise import Camera, ChannelNoise, Noise, estimate_noise
from ._recipe import Audit
from ._restoration import denoise, inpaint

__all__ = ["Audit", "Camera", "ChannelNoise", "ITKrM", "Noise", "denoise", "estimate_noise", "inpaint", "omp"]
__version__: str = _core.version

if TYPE_CHECKING:
    from ._itkrm import ITKrM
else:
    if find_spec("sklearn") is None:
        __all__.remove("ITKrM")

    def __getattr__(name: str) -> type:
        # Only ITKrM needs scikit-learn, which takes a second to import.
        if name != "ITKrM":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._itkrm import ITKrM

        return ITKrM

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
