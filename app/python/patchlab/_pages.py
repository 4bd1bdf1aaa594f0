"""Carries pictures of shape (channels, rows, columns) to the library and back, as files would."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._stores import Page

SINGLE = np.finfo(np.float32)
# Samples converted at once, which bounds the memory that their doubles take.
SLAB_SAMPLES = 1 << 20


def _slabs(picture: NDArray[Any]) -> list[slice]:
    rows = max(1, SLAB_SAMPLES // picture.shape[-1])
    return [slice(top, top + rows) for top in range(0, picture.shape[-2], rows)]


def _require_single_range(picture: NDArray[Any]) -> None:
    finite = np.isfinite(picture)
    largest = max(picture.max(where=finite, initial=0), -picture.min(where=finite, initial=0))
    if largest > SINGLE.max or 0 < largest < SINGLE.tiny:
        raise ValueError(f"values up to {largest:.3g} do not fit the 32-bit floats that denoising uses; scale them")


def to_image(picture: NDArray[Any], alpha: bool, fill: float | None = None) -> _core.Image:
    channels, height, width = picture.shape
    if alpha and channels == 1:
        raise ValueError("alpha=True needs a channel axis, whose last channel is the opacity")
    known = _core.SampleType.__members__.get(picture.dtype.name)
    peak = None if known is None or picture.dtype.kind == "f" else np.iinfo(picture.dtype).max
    picture = picture if fill is None else np.where(picture == fill, np.nan, picture.astype(np.float64))
    image = _core.Image(
        width,
        height,
        channels,
        _core.SampleType.__members__["float64"] if known is None else known,
        peak,
        alpha,
        lambda y, channel: picture[channel, y : y + 1].astype(np.float64),
    )
    if picture.dtype.kind == "f" and picture.itemsize > SINGLE.dtype.itemsize:
        _require_single_range(picture)
    samples = np.asarray(image)
    samples[...] = picture
    if image.offset() != 0:
        np.subtract(picture[: channels - alpha], image.offset(), out=samples[: channels - alpha], dtype=np.float64)
    return image


def _fitted(values: NDArray[np.float64], dtype: np.dtype[Any]) -> NDArray[np.float64]:
    """Such that casting to `dtype` clips, and rounds halves away from zero."""
    if dtype.kind == "f":
        return np.clip(values, np.finfo(dtype).min, np.finfo(dtype).max, out=values, where=np.isfinite(values))
    limits = np.iinfo(dtype)
    # As a double, the largest 64-bit integer rounds up and out of its type.
    highest = float(limits.max) if float(limits.max) == limits.max else np.nextafter(float(limits.max), 0)
    return np.clip(values + np.copysign(0.5, values), float(limits.min), highest, out=values)


def store(image: _core.Image, picture: NDArray[Any], alpha: bool, where: NDArray[np.bool_] | None = None) -> None:
    """Writes the image into `picture`, or only into the pixels that `where` marks."""
    if picture.dtype.kind != "f":
        image.round_keeping_sums()
    for channel, plane in enumerate(np.asarray(image)):
        offset = 0 if alpha and channel == len(picture) - 1 else image.offset()
        for slab in _slabs(picture):
            values = _fitted(np.add(plane[slab], offset, dtype=np.float64), picture.dtype)
            np.copyto(picture[channel, slab], values, "unsafe", True if where is None else where[slab])


def to_series(shape: tuple[int, ...], read: Callable[[Page], _core.Image], slice_step: float = 1) -> _core.Series:
    return _core.Series(shape[0], shape[1], lambda page: read(page_at(page, shape)), slice_step)


def page_at(index: int, shape: tuple[int, ...]) -> Page:
    return tuple(map(int, np.unravel_index(index, shape[:3])))


def to_mask(missing: NDArray[np.bool_]) -> _core.Mask:
    return _core.Mask(np.ascontiguousarray(missing, np.uint8))


def to_series_mask(missing: NDArray[np.bool_]) -> _core.Mask:
    """`missing` has the axes of the pages before those of a picture, and may repeat one picture's flags along them."""
    if not any(stride for stride, size in zip(missing.strides[:3], missing.shape) if size > 1):
        return to_mask(missing[0, 0, 0, 0])
    return _core.Mask.of_pages([to_mask(missing[page][0]) for page in np.ndindex(missing.shape[:3])])
