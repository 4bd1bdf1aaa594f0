"""Denoising and inpainting."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import flag, number_array
from ._coding import to_dictionary
from ._job import Progress, in_equal_parts, run
from ._layout import Layout
from ._noise import Camera, Channels, Noise, to_model
from ._options import Region, to_options
from ._pages import store, to_image, to_mask, to_series, to_series_mask

Method = Literal["sparse", "fast", "balanced", "best"]


class Audit(NamedTuple):
    """What was removed from one picture, beside what its noise should look like."""

    flux: float
    """The result's sum over the input's."""
    removed: float
    """The deviation of what was removed, over that of the noise."""
    suspect: float
    """The share of the picture where more was removed than that noise explains."""


def _options(keywords: Mapping[str, Any], noise: Noise | Camera | None = None) -> _core.DenoiseOptions:
    options = to_options({**keywords, **(vars(noise) if isinstance(noise, Camera) else {})})
    options.noise = to_model(noise) if isinstance(noise, Noise) else None
    if keywords.get("noise_map") is not None:
        deviations = number_array("noise_map", keywords["noise_map"])
        if deviations.ndim != 2:
            raise ValueError(f"noise_map must have one picture's rows and columns, not shape {deviations.shape}")
        options.noise_map = _core.NoiseMap(to_image(deviations[None], False))
    if keywords["dictionary"] is not None:
        options.dictionary = to_dictionary("dictionary", keywords["dictionary"])[0]
    return options


def _result_type(image: NDArray[Any], dtype: DTypeLike | None) -> np.dtype[Any]:
    result = image.dtype if dtype is None else np.dtype(dtype)
    if result != image.dtype and result.kind != "f":
        raise TypeError(f"dtype must be a type of floats or the image's own, not {result}")
    return result


def _can_hold_removed(target: object, image: NDArray[Any]) -> bool:
    return (
        isinstance(target, np.ndarray)
        and target.dtype.kind == "f"
        and target.shape == image.shape
        and target.flags.writeable
        and not np.may_share_memory(target, image)
    )


def _noise_of_each(noise: object, count: int) -> Sequence[Noise | Camera | None]:
    if noise is None or isinstance(noise, Noise | Camera):
        return [noise] * count
    if not isinstance(noise, list | tuple) or not all(isinstance(one, Noise | Camera) for one in noise):
        raise TypeError(f"noise must be a Noise, a Camera or a list of them, not {noise!r}; sigma takes a number")
    if len(noise) != count:
        raise ValueError(f"noise lists {len(noise)} series, and the image has {count}")
    return noise


def denoise(
    image: ArrayLike,
    *,
    channel_axis: int | None = None,
    axes: str | None = None,
    method: Method = "balanced",
    sigma: float | None = None,
    noise: Noise | Camera | Sequence[Noise | Camera] | None = None,
    noise_region: Region | None = None,
    noise_map: ArrayLike | None = None,
    stripes: Literal["auto", "none", "rows", "columns", "both"] = "auto",
    rician: bool = False,
    strength: float = 1,
    colour_strength: float = 1,
    shadow_strength: float = 1,
    fine_strength: float = 1,
    keep_grain: float = 0,
    keep_flux: bool = False,
    channels: Channels = "auto",
    across: Literal["auto", "none", "pages"] = "auto",
    alpha: bool = False,
    mask: ArrayLike | None = None,
    hot_pixels: bool = False,
    dictionary: ArrayLike | None = None,
    seed: int = 0,
    dtype: DTypeLike | None = None,
    removed: NDArray[np.floating[Any]] | None = None,
    audit: Callable[[Audit], object] | None = None,
    progress: Progress | None = None,
    workers: int | None = None,
) -> NDArray[Any]:
    """Remove noise, which is measured unless `sigma` or `noise` tells it.

    Parameters
    ----------
    image : array of integers or floats
        In any units. Values that are not finite stay as they are.
    channel_axis : int, optional
        The axis of a picture's channels. Without `axes`, a further axis before the rows and columns is depth.
    axes : str, optional
        A letter for each axis, as in "TCYX". Frames along T or Z help each other. S, or C at the end, holds a
        picture's channels. Any other letter tells series apart that are denoised alone.
    method : "sparse", "fast", "balanced" or "best"
    sigma : float, optional
        The deviation of white noise, in the image's units.
    noise : Noise or Camera, optional
        Or a list with one for each series.
    noise_region : (top, left, bottom, right), optional
        A plain area to measure the noise in.
    noise_map : array of shape (rows, columns), optional
        The deviation of white noise at each pixel.
    stripes : "auto", "none", "rows", "columns" or "both"
        The lines that have offsets and gains of their own. "auto" takes those that plainly do, unless the noise is told.
    rician : bool
        The image is a magnitude, as in MRI.
    strength, colour_strength : float
        Scale the noise that is assumed: all of it, and that of the colours. Zero changes nothing.
    shadow_strength, fine_strength : float
        Scale it further in the shadows, and at the finest frequencies.
    keep_grain : float
        The share of the brightness noise that is put back.
    keep_flux : bool
        Keep the sum over any small aperture, even of what is too faint to detect. Leaves some smooth noise.
    channels : "auto", "colour" or "separate"
        Whether the first three channels are colours, or unrelated like stains.
    across : "auto", "none" or "pages"
        Whether frames help each other: along T and Z, never, or failing those along the last axis that is no channel.
    alpha : bool
        The last channel is opacity.
    mask : array, optional
        These pixels are filled first, as `inpaint` does.
    hot_pixels : bool
        Find and fill stuck and dead pixels first.
    dictionary : array of shape (atoms, p²), optional
        Used instead of learning one.
    seed : int
    dtype : type of floats, optional
        For a result that is not rounded to the image's type.
    removed : array of floats, optional
        Of the image's shape. It is filled with the image minus the result.
    audit : callable, optional
        Gets an `Audit` for each picture in turn, once all are done.
    progress : callable, optional
        Gets the finished fraction, on the caller's thread. If it raises, the work stops.
    workers : int, optional
        The most threads to use. The result does not depend on it.

    Returns
    -------
    array
        Of the image's shape, type and units.
    """
    keywords = dict(locals())
    array = number_array("image", image)
    layout = Layout.of(array, channel_axis, axes)
    alpha = flag("alpha", alpha)
    missing = None if mask is None else layout.spread(number_array("mask", mask, booleans=True))
    layout = layout.with_frames() if across == "pages" else layout
    result = np.empty(array.shape, _result_type(array, dtype))
    if removed is not None and not _can_hold_removed(removed, array):
        raise ValueError(f"removed must be a writable array of floats of its own, with shape {array.shape}")
    if audit is not None and not callable(audit):
        raise TypeError(f"audit must be a callable, such as a list's append, not {audit!r}")
    sources = layout.series(array)
    settings = [_options(keywords, told) for told in _noise_of_each(noise, len(sources))]
    masks = [None] * len(sources) if missing is None else layout.series(missing)
    series = list(zip(sources, layout.series(result), settings, masks))
    notices: set[str] = set()
    audits: list[Audit] = []

    def write(frames: NDArray[Any], page: int, denoised: _core.Image, notice: str, figures: Sequence[float]) -> None:
        store(denoised, frames[divmod(page, frames.shape[1])], alpha)
        notices.add(notice)
        audits.append(Audit(*figures))

    def work(job: _core.Job) -> None:
        for source, target, options, flags in in_equal_parts(job, series):
            if flags is not None:
                options.mask = to_series_mask(flags)
            _core.denoise(job, to_series(source, alpha), options, partial(write, target))

    run(work, progress, workers)
    for notice in sorted(notices - {""}):
        warnings.warn(notice, stacklevel=2)
    if removed is not None:
        with np.errstate(invalid="ignore"):
            np.subtract(array, result, out=removed, dtype=np.result_type(array, result, removed))
    if audit is not None:
        for one in audits:
            audit(one)
    return result


def inpaint(
    image: ArrayLike,
    mask: ArrayLike,
    *,
    channel_axis: int | None = None,
    axes: str | None = None,
    method: Literal["sparse", "balanced"] = "balanced",
    alpha: bool = False,
    dictionary: ArrayLike | None = None,
    seed: int = 0,
    dtype: DTypeLike | None = None,
    progress: Progress | None = None,
    workers: int | None = None,
) -> NDArray[Any]:
    """Fill the pixels where `mask` is not zero, each picture from its own known pixels. All others stay as they are.

    Parameters
    ----------
    mask : array
        With the shape of one picture, or of the whole image, and without channels.
    method : "sparse" or "balanced"
        "sparse" fills by masked OMP, and "balanced" refines that.
    image, channel_axis, axes, alpha, dictionary, seed, dtype, progress, workers
        As for `denoise`.
    """
    array = number_array("image", image)
    layout = Layout.of(array, channel_axis, axes)
    alpha = flag("alpha", alpha)
    options = _options({"method": method, "dictionary": dictionary, "seed": seed})
    missing = layout.spread(number_array("mask", mask, booleans=True))
    result = array.astype(_result_type(array, dtype), order="C")
    pictures = [
        (source[page], target[page], flags[page][0])
        for source, target, flags in zip(layout.series(array), layout.series(result), layout.series(missing))
        for page in np.ndindex(source.shape[:2])
    ]

    def work(job: _core.Job) -> None:
        for source, target, flags in in_equal_parts(job, pictures):
            store(_core.inpaint(job, to_image(source, alpha), to_mask(flags), options), target, alpha, flags)

    run(work, progress, workers)
    return result
