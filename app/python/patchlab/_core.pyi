from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

version: str
usual_shapes: int
fewest_bands: int
frame_period: int
frames_each_side: int
noise_frequencies: list[float]
parameters: list[tuple[str, str, str, list[str]]]

class Job:
    def __init__(self, workers: int | None, /) -> None: ...
    def fraction(self) -> float: ...
    def set_part(self, begin: float, end: float, /) -> None: ...
    def stop(self) -> None: ...

class SampleType:
    __members__: ClassVar[dict[str, SampleType]]

class Image:
    def __init__(
        self,
        width: int,
        height: int,
        channels: int,
        sample_type: SampleType,
        peak: float | None,
        alpha: bool,
        row_of: Callable[[int, int], NDArray[np.float64]],
        /,
    ) -> None: ...
    def offset(self) -> float: ...
    def round_keeping_sums(self) -> None: ...

class Mask:
    def __init__(self, flags: NDArray[np.uint8], /) -> None: ...
    @staticmethod
    def of_pages(pages: list[Mask], /) -> Mask: ...

class Series:
    def __init__(self, times: int, depths: int, read: Callable[[int], Image], slice_step: float, /) -> None: ...

class Dictionary:
    def __init__(self, atoms: NDArray[np.float32], /) -> None: ...

class NoisePoint:
    level: float
    sigma: float
    def __init__(self, level: float, sigma: float, /) -> None: ...

class NoiseMap:
    def __init__(self, picture: Image = ..., /) -> None: ...
    def columns(self) -> int: ...
    def values(self) -> list[float]: ...

class ChannelNoise:
    tone: float
    curve: list[NoisePoint]
    spectrum: list[float]
    black: float | None
    ceiling: float | None
    spectrum_2d: list[float]
    field: NoiseMap
    row_stripes: list[float]
    column_stripes: list[float]
    def __init__(
        self,
        curve: list[NoisePoint],
        spectrum: Sequence[float],
        black: float | None,
        ceiling: float | None,
        spectrum_2d: Sequence[float],
        field: NoiseMap,
        /,
    ) -> None: ...

class NoiseModel:
    channels: list[ChannelNoise]
    colour: bool
    mosaic: bool
    enlargement: int
    peak: float | None
    def __init__(self, channels: list[ChannelNoise], colour: bool, mosaic: bool, peak: float | None, /) -> None: ...
    def description(self) -> str: ...
    def map(self, image: Image, /) -> Image: ...
    def overall_sigma(self, image: Image, /) -> float: ...

class DenoiseOptions:
    noise: NoiseModel | None
    noise_map: NoiseMap
    dictionary: Dictionary | None
    mask: Mask
    def set(self, name: str, text: str, /) -> None: ...
    def set_psf(self, slices: list[Image], /) -> None: ...
    def set_strength_map(self, picture: Image, /) -> None: ...

class Learner:
    __members__: ClassVar[dict[str, Learner]]

class LearningOptions:
    atoms: int
    sparsity: int
    iterations: int
    signals: int
    seed: int
    replace: bool
    adaptive: bool
    learner: Learner
    refine: int
    positive: bool
    penalty: float | None
    def __init__(self, dimension: int, /) -> None: ...
    def planned(self) -> int: ...
    def start_from(self, start: Dictionary, /) -> None: ...

class Trainer:
    def __init__(self, rows: NDArray[np.float32], window: int, options: LearningOptions, whole: bool, /) -> None: ...
    def feed(self, rows: NDArray[np.float32], /) -> None: ...
    def advance(self, job: Job, measured: bool, /) -> float: ...
    def atoms(self) -> Dictionary: ...
    def sparsity(self) -> int: ...
    def penalty(self) -> float: ...
    def unused(self) -> list[int]: ...
    def warnings(self) -> list[str]: ...

class Coder:
    @staticmethod
    def pursuit(atoms: Dictionary, sparsity: int, residual_energy: float, factors: list[float], /) -> Coder: ...
    @staticmethod
    def lasso(atoms: Dictionary, penalty: float, positive: bool, lengths: list[float], factor: float, /) -> Coder: ...
    @staticmethod
    def shifts(atoms: Dictionary, sparsity: int, places: int, factor: float, /) -> Coder: ...
    def densely(self, job: Job, rows: NDArray[np.float32], codes: NDArray[Any], /) -> None: ...
    def sparsely(self, job: Job, rows: NDArray[np.float32], /) -> bytes: ...

def require_within_limits(width: int, height: int, channels: int, /) -> None: ...
def estimate_noise(job: Job, series: Series, options: DenoiseOptions, /) -> NoiseModel: ...
def blocks_to_measure(
    width: int, height: int, options: DenoiseOptions, read: Callable[[list[int]], Image], /
) -> list[list[list[int]]]: ...
def find(job: Job, series: Series, bands: int, options: DenoiseOptions, /) -> tuple[list[object], bool, int]: ...
def denoise(
    job: Job,
    series: Series,
    bands: int,
    options: DenoiseOptions,
    found: list[object] | None,
    pages: Sequence[int],
    area: tuple[int, int, int, int],
    write: Callable[[int, Image, str, tuple[float, float, float]], None],
    /,
) -> None: ...
def inpaint(job: Job, image: Image, mask: Mask, options: DenoiseOptions, /) -> Image: ...
