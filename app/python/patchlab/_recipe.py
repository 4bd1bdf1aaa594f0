"""All that decides how one series is denoised. It can be pickled, and so sent to where the chunks are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import number_array
from ._coding import to_dictionary
from ._noise import Camera, Noise, to_model
from ._options import to_options
from ._pages import page_at, store, to_image, to_mask, to_series, to_series_mask
from ._stores import ORDER, Page, Stack

# A frame with more pixels than the usual scientific cameras' is worked on in parts.
LARGEST_WHOLE_FRAME = 2304**2
FIELD_CELL = 24  # A noise field is smooth over so many pixels.
Blocks = Sequence[Sequence[tuple[slice, slice]]]


class Audit(NamedTuple):
    """What was removed from one picture, beside what its noise should look like."""

    flux: float
    """The result's sum over the input's."""
    removed: float
    """The deviation of what was removed, over that of the noise."""
    suspect: float
    """The share of the picture where more was removed than that noise explains."""


class Denoised(NamedTuple):
    page: Page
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


def _slices(x: int, y: int, width: int, height: int) -> tuple[slice, slice]:
    return slice(y, y + height), slice(x, x + width)


def _field_in(field: Sequence[Sequence[float]], block: tuple[slice, slice], frame: Sequence[int]) -> NDArray[Any]:
    values = np.array(field)
    for part, size in zip(block, frame):
        edges = np.linspace(part.start, part.stop, 2 * max(1, (part.stop - part.start) // FIELD_CELL) + 1)
        known = np.linspace(0, size, 2 * len(values) + 1)[1::2]
        values = np.array([np.interp(edges[1::2], known, line) for line in values.T])
    return values


@dataclass(frozen=True)
class Recipe:
    keywords: Mapping[str, Any]
    """Those of `denoise` that the library's table knows."""
    dtype: np.dtype[Any]
    noise: Noise | Camera | None = None
    alpha: bool = False
    slice_step: float = 1
    fill: float | None = None
    """The value of the pixels without data."""
    found: list[object] | None = None
    """In the whole series, if this is for a part of it."""

    @property
    def joins_slices(self) -> bool:
        """A blur with depth is undone in all slices at once."""
        psf = self.keywords.get("psf")
        return self.keywords.get("optics") is not None or (isinstance(psf, np.ndarray) and len(psf) > 1)

    def within(self, blocks: Blocks, frame: Sequence[int]) -> "Recipe":
        """For pictures that are put together from these parts of the frame."""
        keywords, noise = dict(self.keywords), self.noise
        for name in ("noise_map", "strength_map"):
            if keywords.get(name) is not None:
                keywords[name] = np.block([[np.asarray(keywords[name])[one] for one in row] for row in blocks])
        # A part has the findings, and needs the region only as a sign that its own noise is not to be measured.
        if keywords.get("noise_region") is not None and self.found is None:
            corner = 2 * [part.start for part in blocks[0][0]]
            keywords["noise_region"] = tuple(bound - start for bound, start in zip(keywords["noise_region"], corner))
        if isinstance(noise, Noise) and [part.stop - part.start for part in blocks[0][0]] != list(frame):
            channels = [
                replace(
                    one, field=np.block([[_field_in(one.field, at, frame) for at in row] for row in blocks]).tolist()
                )
                if one.field
                else one
                for one in noise.channels
            ]
            noise = replace(noise, channels=tuple(channels))
        return replace(self, keywords=keywords, noise=noise)

    def with_findings(
        self, job: _core.Job, source: Stack, missing: NDArray[np.bool_] | None
    ) -> tuple["Recipe", bool, int]:
        """Also whether the bands are a spectrum, and how far around a part pixels sway it."""
        height, width = source.shape[-2:]
        blocks = [[(slice(0, height), slice(0, width))]]
        if height * width > LARGEST_WHOLE_FRAME:
            middle = tuple(size // 2 for size in source.shape[:3])
            areas = _core.blocks_to_measure(
                width,
                height,
                options_of({"noise_region": self.keywords.get("noise_region")}),
                lambda area: to_image(source.read(middle, *_slices(*area)), self.alpha, self.fill),
            )
            blocks = [[_slices(*area) for area in row] for row in areas]
        sample = self.within(blocks, (height, width))
        options = options_of(sample.keywords, sample.noise)
        if missing is not None:
            options.mask = to_mask(np.block([[missing[one] for one in row] for row in blocks]))

        def read(page: Page) -> _core.Image:
            picture = np.block([[source.read(page, *one) for one in row] for row in blocks])
            return to_image(picture, self.alpha, self.fill)

        found, spectrum, reach = _core.find(
            job, to_series(source.shape, read, self.slice_step), source.shape[2], options
        )
        return replace(self, found=found), spectrum, reach

    def render(
        self,
        job: _core.Job,
        source: Stack,
        write: Callable[[Denoised], object],
        missing: NDArray[np.bool_] | None = None,
        part: Mapping[str, range] | None = None,
    ) -> None:
        """`part` may limit any axis but S, and pages count from its start. What lies around it still helps."""
        *spans, channels, rows, columns = ((part or {}).get(one, range(size)) for one, size in zip(ORDER, source.shape))
        area = (columns.start, rows.start, len(columns), len(rows))
        options = options_of(self.keywords, self.noise)
        if missing is not None:
            options.mask = to_series_mask(missing)

        def hand_over(index: int, image: _core.Image, notice: str, figures: Iterable[float]) -> None:
            page, picture = page_at(index, source.shape), np.empty((len(channels), len(rows), len(columns)), self.dtype)
            with np.errstate(invalid="ignore"):
                store(image, picture, self.alpha)
            if self.fill is not None:  # No pixel gains data, or loses it by rounding.
                given = source.read(page, *_slices(*area))
                np.copyto(picture, given, "unsafe", (given == self.fill) | (picture == self.fill))
            write(Denoised(tuple(at - span.start for at, span in zip(page, spans)), picture, notice, Audit(*figures)))

        series = to_series(
            source.shape, lambda page: to_image(source.read(page), self.alpha, self.fill), self.slice_step
        )
        pages = [int(np.ravel_multi_index(page, source.shape[:3])) for page in product(*spans)]
        _core.denoise(job, series, source.shape[2], options, self.found, pages, area, hand_over)
