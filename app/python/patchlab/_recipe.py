"""All that decides how one series is denoised. It can be pickled, and so sent to where the chunks are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import number_array
from ._coding import to_dictionary
from ._noise import Camera, Noise, to_model
from ._options import to_options
from ._pages import store, to_image, to_mask, to_series, to_series_mask
from ._stores import Stack

# A frame with more pixels than the usual scientific cameras' is worked on in parts.
LARGEST_WHOLE_FRAME = 2304**2
SAMPLE_STRIP = 528
# Parts of a frame that begin at its multiples keep the cells of any mosaic and a JPEG's blocks in step.
CELL = 24


class Audit(NamedTuple):
    """What was removed from one picture, beside what its noise should look like."""

    flux: float
    """The result's sum over the input's."""
    removed: float
    """The deviation of what was removed, over that of the noise."""
    suspect: float
    """The share of the picture where more was removed than that noise explains."""


class Denoised(NamedTuple):
    time: int
    depth: int
    picture: NDArray[Any]
    notice: str
    audit: Audit


def options_of(keywords: Mapping[str, Any], noise: Noise | Camera | None = None) -> _core.DenoiseOptions:
    options = to_options({**keywords, **(vars(noise) if isinstance(noise, Camera) else {})})
    options.noise = to_model(noise) if isinstance(noise, Noise) else None
    if keywords.get("noise_map") is not None:
        deviations = number_array("noise_map", keywords["noise_map"])
        if deviations.ndim != 2:
            raise ValueError(f"noise_map must have one picture's rows and columns, not shape {deviations.shape}")
        options.noise_map = _core.NoiseMap(to_image(deviations[None], False))
    if keywords.get("strength_map") is not None:
        options.set_strength_map(to_image(keywords["strength_map"][None], False))
    if keywords.get("dictionary") is not None:
        options.dictionary = to_dictionary("dictionary", keywords["dictionary"])[0]
    return options


def _strips(size: int, wanted: tuple[int, int] | None) -> list[slice]:
    """Three throughout an axis, or one as wide as those that begins with the range that is wanted."""
    if size <= 3 * SAMPLE_STRIP:
        return [slice(0, size)]
    if wanted is not None:
        start = min(wanted[0], size - 3 * SAMPLE_STRIP) // CELL * CELL
        return [slice(start, max(wanted[1], start + 3 * SAMPLE_STRIP))]
    starts = [((2 * index + 1) * size // 6 - SAMPLE_STRIP // 2) // CELL * CELL for index in range(3)]
    return [slice(start, start + SAMPLE_STRIP) for start in starts]


@dataclass(frozen=True)
class Recipe:
    keywords: Mapping[str, Any]
    """Those of `denoise` that the library's table knows."""
    dtype: np.dtype[Any]
    noise: Noise | Camera | None = None
    alpha: bool = False
    slice_step: float = 1
    found: list[object] | None = None
    """In the whole series, if this is for a part of it."""

    def within(self, rows: Sequence[slice], columns: Sequence[slice]) -> "Recipe":
        """For pictures that are put together from these parts of the frame."""
        keywords = dict(self.keywords)
        for name in ("noise_map", "strength_map"):
            if keywords.get(name) is not None:
                keywords[name] = np.block([[np.asarray(keywords[name])[y, x] for x in columns] for y in rows])
        if keywords.get("noise_region") is not None:
            corner = 2 * (rows[0].start, columns[0].start)
            moved = [bound - start for bound, start in zip(keywords["noise_region"], corner)]
            # A part has the findings, and needs the region only as a sign that its own noise is not to be measured.
            keywords["noise_region"] = tuple(moved) if self.found is None else keywords["noise_region"]
        return replace(self, keywords=keywords)

    def with_findings(self, job: _core.Job, source: Stack, missing: NDArray[np.bool_] | None = None) -> "Recipe":
        """Reads a few dozen frames at most, and of large ones only a part."""
        height, width = source.shape[-2:]
        rows, columns = [slice(0, height)], [slice(0, width)]
        if height * width > LARGEST_WHOLE_FRAME:
            region = self.keywords.get("noise_region")
            rows, columns = _strips(height, region and region[::2]), _strips(width, region and region[1::2])
        sample = self.within(rows, columns)
        options = options_of(sample.keywords, self.noise)
        if missing is not None:
            options.mask = to_mask(np.block([[missing[y, x] for x in columns] for y in rows]))

        def read(time: int, depth: int) -> NDArray[Any]:
            return np.block([[source.read(time, depth, y, x) for x in columns] for y in rows])

        return replace(self, found=_core.find(job, to_series(source.shape, read, self.alpha, self.slice_step), options))

    def render(
        self,
        job: _core.Job,
        source: Stack,
        write: Callable[[Denoised], object],
        missing: NDArray[np.bool_] | None = None,
        part: Mapping[str, range] | None = None,
    ) -> None:
        """`part` may limit the axes T, Z, Y and X. What lies around it still helps."""
        times, depths, channels, rows, columns = (
            (part or {}).get(letter, range(size)) for letter, size in zip("TZSYX", source.shape)
        )
        options = options_of(self.keywords, self.noise)
        if missing is not None:
            options.mask = to_series_mask(missing)

        def hand_over(page: int, image: _core.Image, notice: str, figures: Iterable[float]) -> None:
            picture = np.empty((len(channels), len(rows), len(columns)), self.dtype)
            store(image, picture, self.alpha)
            write(Denoised(*divmod(page, source.shape[1]), picture, notice, Audit(*figures)))

        series = to_series(source.shape, source.read, self.alpha, self.slice_step)
        pages = [time * source.shape[1] + depth for time in times for depth in depths]
        area = (columns.start, rows.start, len(columns), len(rows))
        _core.denoise(job, series, options, self.found, pages, area, hand_over)
