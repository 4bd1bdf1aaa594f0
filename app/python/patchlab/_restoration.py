"""Denoising and inpainting."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._arguments import flag, number_array, real_number
from ._job import Progress, in_equal_parts, run
from ._labelled import fill_value_of, letters_of, relabelled, slice_step_of
from ._layout import Layout
from ._noise import Camera, Channels, Noise
from ._options import KEYWORDS, Region
from ._pages import store, to_image, to_mask
from ._recipe import Audit, Denoised, Recipe, options_of
from ._stores import Stack, Store, is_instance, require_target, to_store

Method = Literal["sparse", "fast", "balanced", "best"]


def _result_type(image: Store, dtype: DTypeLike | None, out: Store | None = None) -> np.dtype[Any]:
    if out is not None and dtype is not None and out.dtype != np.dtype(dtype):
        raise TypeError(f"out holds {out.dtype}, and dtype asks for {np.dtype(dtype)}")
    result = out.dtype if out is not None else image.dtype if dtype is None else np.dtype(dtype)
    if result.newbyteorder("=") != image.dtype.newbyteorder("=") and result.kind != "f":
        raise TypeError(f"{'dtype' if out is None else 'out'} must be of floats or the image's own type, not {result}")
    return result


def _noise_of_each(noise: object, count: int) -> Sequence[Noise | Camera | None]:
    if noise is None or isinstance(noise, Noise | Camera):
        return [noise] * count
    if not isinstance(noise, list | tuple) or not all(isinstance(one, Noise | Camera) for one in noise):
        raise TypeError(f"noise must be a Noise, a Camera or a list of them, not {noise!r}; sigma takes a number")
    if len(noise) != count:
        raise ValueError(f"noise lists {len(noise)} series, and the image has {count}")
    return noise


def _shares(levels: NDArray[Any]) -> NDArray[np.float32]:
    """White is settled for the whole map, since a part of it may hold nothing but zeros and ones."""
    white = np.iinfo(levels.dtype).max if levels.dtype in (np.uint8, np.uint16) and levels.max() > 1 else 1
    shares: NDArray[np.float32] = np.divide(levels, white, dtype=np.float32)
    if not np.all((shares >= 0) & (shares <= 1)):
        raise ValueError(f"strength_map must be from 0 to 1, not from {levels.min()} to {levels.max()}")
    return shares


def _denoise_now(
    array: Store,
    layout: Layout,
    recipes: Sequence[Recipe],
    mask: NDArray[Any] | None,
    result: Store,
    removed: Store | None,
    runner: Callable[[Callable[[_core.Job], None]], None],
) -> list[Audit]:
    masks = [None] * len(recipes) if mask is None else layout.series(mask)
    notices: set[str] = set()
    audits: list[Audit] = []

    def write(source: Stack, one: Denoised) -> None:
        Stack(result, source.letters, source.place).write(one.page, one.picture)
        if removed is not None:
            picture = source.read(one.page)
            with np.errstate(invalid="ignore"):
                part = np.subtract(picture, one.picture, dtype=np.result_type(picture, one.picture, removed.dtype))
            Stack(removed, source.letters, source.place).write(one.page, part)
        notices.add(one.notice)
        audits.append(one.audit)

    def work(job: _core.Job) -> None:
        for source, recipe, flags in in_equal_parts(job, list(zip(layout.stacks(array), recipes, masks))):
            recipe.render(job, source, partial(write, source), flags)

    runner(work)
    for notice in sorted(notices - {""}):
        warnings.warn(notice, stacklevel=3)
    return audits


def denoise(
    image: ArrayLike | Store,
    *,
    channel_axis: int | None = None,
    axes: str | None = None,
    slice_step: float | None = None,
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
    strength_map: ArrayLike | None = None,
    keep_grain: float = 0,
    keep_flux: bool = False,
    psf: ArrayLike | float | Literal["auto"] | None = None,
    optics: tuple[float, float, float] | None = None,
    voxel: float | tuple[float, float] | None = None,
    channels: Channels = "auto",
    across: Literal["auto", "none", "pages"] = "auto",
    alpha: bool = False,
    mask: ArrayLike | None = None,
    hot_pixels: bool = False,
    dictionary: ArrayLike | None = None,
    seed: int = 0,
    dtype: DTypeLike | None = None,
    out: Store | None = None,
    removed: Store | None = None,
    audit: Callable[[Audit], object] | None = None,
    progress: Progress | None = None,
    workers: int | None = None,
) -> Any:
    """Remove noise, which is measured unless `sigma` or `noise` tells it.

    Parameters
    ----------
    image : array of integers or floats
        In any units. Values that are not finite stay as they are. A zarr array is read a picture at a time. An xarray
        DataArray names its own axes and keeps its coordinates. A dask array comes back lazy, once a sample is measured.
    channel_axis : int, optional
        The axis of a picture's channels. Without `axes`, a further axis before the rows and columns is depth.
    axes : str, optional
        A letter for each axis, as in "TCYX". Frames along T or Z help each other. S, or C at the end, holds a
        picture's channels. Any other letter tells series apart that are denoised alone.
    slice_step : float, optional
        The distance between slices along Z, in pixels. By default that of a DataArray's coordinates, or 1.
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
    strength_map : array of one picture's shape, optional
        Scales the strength at each pixel, from 0 to 1. In an 8-bit or 16-bit picture, white is 1.
    keep_grain : float
        The share of the brightness noise that is put back.
    keep_flux : bool
        Keep the sum over any small aperture, even of what is too faint to detect. Leaves some smooth noise.
    psf : array, float or "auto", optional
        A blur to undo: the picture of one point, with the image's axes of space; a list of those, one for each
        channel; a Gaussian's deviation in pixels; or a mild blur that is read from stars or edges.
    optics : (NA, wavelength in nanometres, index of refraction), optional
        Undoes a widefield microscope's blur. It needs `voxel`.
    voxel : (width, depth), optional
        In nanometres.
    channels : "auto", "colour" or "separate"
        Whether the first three channels are colours and eight or more a spectrum, or all unrelated like stains.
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
    out : array, optional
        Is filled and returned: a NumPy array, a memory map or a zarr array, of floats or of the image's type.
    removed : array of floats, optional
        Of the image's shape. It is filled with the image minus the result.
    audit : callable, optional
        Gets an `Audit` for each picture in turn, once all are done.
    progress : callable, optional
        Gets the finished fraction, on the caller's thread. If it raises, the work stops.
    workers : int, optional
        The most threads to use; for each chunk of a dask array, one by default. The result does not depend on it.

    Returns
    -------
    array
        Of the image's shape, type and units.
    """
    keywords = {name: value for name, value in locals().items() if name in KEYWORDS}
    labelled: Any = image if is_instance(image, "xarray", "DataArray") else None
    array = to_store("image", image if labelled is None else labelled.data)
    if labelled is not None and axes is None and channel_axis is None:
        axes = letters_of(labelled.dims)
    layout = Layout.of(array, channel_axis, axes)
    if slice_step is None and labelled is not None:
        slice_step = slice_step_of(labelled, layout.letters)
    if strength_map is not None:
        keywords["strength_map"] = _shares(layout.plane("strength_map", strength_map))
    flags = None if mask is None else number_array("mask", mask, booleans=True)
    missing = None if flags is None else layout.spread(flags)
    layout = layout.with_frames() if across == "pages" else layout
    listed = isinstance(noise, list | tuple) or isinstance(psf, list | tuple)
    if channels == "auto" and not flag("alpha", alpha) and isinstance(noise, Camera | None) and not listed:
        layout = layout.with_bands()
    out = None if out is None else require_target("out", out, layout.shape, array)
    if removed is not None and require_target("removed", removed, layout.shape, array, out).dtype.kind != "f":
        raise ValueError(f"removed must be an array of floats, not of {removed.dtype}")
    if audit is not None and not callable(audit):
        raise TypeError(f"audit must be a callable, such as a list's append, not {audit!r}")
    step = 1 if slice_step is None else real_number("slice_step", slice_step)
    result_type = _result_type(array, dtype, out)
    recipes = [
        Recipe(
            {**keywords, "psf": blur},
            result_type,
            told,
            flag("alpha", alpha),
            step,
            None if labelled is None else fill_value_of(labelled),
        )
        for told, blur in zip(_noise_of_each(noise, len(layout.stacks(array))), layout.blurs(psf))
    ]
    options_of(recipes[0].keywords, recipes[0].noise)  # A wrong option is refused before any work.
    # These need all pictures to pass through this process.
    watched = removed is not None or audit is not None or progress is not None
    if is_instance(array, "dask.array", "Array") and not watched and (flags is None or flags.ndim == 2):
        from ._lazy import denoise_lazily

        if across == "none" and not listed and not recipes[0].joins_slices:
            layout = layout.apart()
            recipes = recipes[:1] * len(layout.stacks(array))
        result = denoise_lazily(
            array, layout, recipes, None if flags is None else layout.plane("mask", flags).astype(bool), workers, out
        )
    else:
        layout.require_within_limits()
        result = np.empty(layout.shape, result_type) if out is None else out
        runner = partial(run, progress=progress, workers=workers)
        for one in _denoise_now(array, layout, recipes, missing, result, removed, runner):
            if audit is not None:
                audit(one)
    return result if out is not None or labelled is None else relabelled(labelled, result, dtype is not None)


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
    options = options_of({"method": method, "dictionary": dictionary, "seed": seed})
    missing = layout.spread(number_array("mask", mask, booleans=True))
    result = array.astype(_result_type(array, dtype), order="C")
    pictures = [
        (source[page], target[page], flags[page][0])
        for source, target, flags in zip(layout.series(array), layout.series(result), layout.series(missing))
        for page in np.ndindex(source.shape[:3])
    ]

    def work(job: _core.Job) -> None:
        for source, target, flags in in_equal_parts(job, pictures):
            store(_core.inpaint(job, to_image(source, alpha), to_mask(flags), options), target, alpha, flags)

    run(work, progress, workers)
    return result
