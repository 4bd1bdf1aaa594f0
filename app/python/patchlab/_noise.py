"""Measures and describes noise."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, get_args, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import flag, number_array
from ._job import Progress, in_equal_parts, run
from ._layout import Layout
from ._options import Region, area_text, to_options
from ._pages import to_image, to_series

Channels = Literal["auto", "colour", "separate"]
Enlargement = Literal["none", "repeated", "smooth"]


@dataclass(frozen=True)
class Camera:
    """A sensor's constants, in the array's units: variance = gain·(value − offset) + read_noise²."""

    gain: float
    offset: float = 0
    read_noise: float = 0


@dataclass(frozen=True)
class ChannelNoise:
    """The deviation `sigmas` at the brightnesses `levels`, and the levels at which the noise was cut off, if it was.

    `spectrum` is the noise's strength at `Noise.frequencies`, where white noise has 1 throughout. The others are
    empty unless they were found: `spectrum_2d`, the same for each frequency of an 8×8 DCT, row by row; `field`, rows of
    factors on the deviation in cells that cover the picture; and the offsets of striped rows and columns. `tone` is
    the colour's part in the brightness, which differs between those of a toned print.
    """

    levels: tuple[float, ...]
    sigmas: tuple[float, ...]
    spectrum: tuple[float, ...]
    black: float | None
    ceiling: float | None
    spectrum_2d: tuple[float, ...] = ()
    field: tuple[tuple[float, ...], ...] = ()
    row_stripes: tuple[float, ...] = ()
    column_stripes: tuple[float, ...] = ()
    tone: float = 1


@dataclass(frozen=True)
class Noise:
    """What `estimate_noise` found, in the array's units. `denoise` takes it for other images of the same camera.

    `sigma`, which `float()` gives too, is the overall deviation. With `colour`, the first three spectra are those of
    the brightness and two colour differences. With `mosaic`, the channels are the four sites of a Bayer cell. With an
    `enlargement`, the noise is that of the means of 2×2 pixels.
    """

    frequencies: ClassVar[tuple[float, ...]] = tuple(_core.noise_frequencies)

    sigma: float
    description: str
    channels: tuple[ChannelNoise, ...] = field(repr=False)
    colour: bool = field(repr=False)
    mosaic: bool = field(repr=False)
    peak: float | None = field(repr=False)
    enlargement: Enlargement = field(default="none", repr=False)

    def __float__(self) -> float:
        return self.sigma

    def map(self, image: ArrayLike, *, channel_axis: int | None = None) -> NDArray[np.float32]:
        """The deviation at each pixel of one picture with this noise, as `denoise` takes it for `noise_map`."""
        array = number_array("image", image)
        series = Layout.of(array, channel_axis, None).series(array)
        if len(series) != 1 or series[0].shape[:4] != (1, 1, 1, 1 if self.mosaic else len(self.channels)):
            raise ValueError(f"image must be one picture with the noise's channels, not of shape {array.shape}")
        deviations: NDArray[np.float32] = np.array(to_model(self).map(to_image(series[0][0, 0, 0], False)))[0]
        return deviations


def _from_model(model: _core.NoiseModel, image: _core.Image) -> Noise:
    channels = tuple(
        ChannelNoise(
            tuple(point.level for point in channel.curve),
            tuple(point.sigma for point in channel.curve),
            tuple(channel.spectrum),
            channel.black,
            channel.ceiling,
            tuple(channel.spectrum_2d),
            tuple(zip(*[iter(channel.field.values())] * channel.field.columns())),
            tuple(channel.row_stripes),
            tuple(channel.column_stripes),
            channel.tone,
        )
        for channel in model.channels
    )
    kind = (model.colour, model.mosaic, model.peak, get_args(Enlargement)[model.enlargement])
    return Noise(model.overall_sigma(image), model.description(), channels, *kind)


def to_model(noise: Noise) -> _core.NoiseModel:
    channels = [
        _core.ChannelNoise(
            [_core.NoisePoint(level, sigma) for level, sigma in zip(channel.levels, channel.sigmas)],
            channel.spectrum,
            channel.black,
            channel.ceiling,
            channel.spectrum_2d,
            _core.NoiseMap(to_image(np.array([channel.field], np.float32), False))
            if channel.field
            else _core.NoiseMap(),
        )
        for channel in noise.channels
    ]
    for made, channel in zip(channels, noise.channels):
        made.tone = channel.tone
    model = _core.NoiseModel(channels, noise.colour, noise.mosaic, noise.peak)
    model.enlargement = get_args(Enlargement).index(noise.enlargement)
    return model


@overload
def estimate_noise(
    image: ArrayLike,
    *,
    channel_axis: int | None = ...,
    axes: None = ...,
    region: Region | None = ...,
    channels: Channels = ...,
    alpha: bool = ...,
    progress: Progress | None = ...,
    workers: int | None = ...,
) -> Noise: ...


@overload
def estimate_noise(
    image: ArrayLike,
    *,
    channel_axis: int | None = ...,
    axes: str,
    region: Region | None = ...,
    channels: Channels = ...,
    alpha: bool = ...,
    progress: Progress | None = ...,
    workers: int | None = ...,
) -> Noise | list[Noise]: ...


def estimate_noise(
    image: ArrayLike,
    *,
    channel_axis: int | None = None,
    axes: str | None = None,
    region: Region | None = None,
    channels: Channels = "auto",
    alpha: bool = False,
    progress: Progress | None = None,
    workers: int | None = None,
) -> Noise | list[Noise]:
    """Measure the noise as `denoise` would: its level against brightness, and its spectrum.

    Parameters
    ----------
    image, channel_axis, axes, channels, alpha, progress, workers
        As for `denoise`.
    region : (top, left, bottom, right), optional
        A plain area to measure in, given like scikit-image's bounding boxes.

    Returns
    -------
    Noise
        Or a list with one for each series, if `axes` names several, as "TCYX" does.
    """
    array = number_array("image", image)
    layout = Layout.of(array, channel_axis, axes)
    options = to_options({"channels": channels})
    if region is not None:
        options.set("noise-region", area_text("region", region))
    alpha = flag("alpha", alpha)

    def measure(job: _core.Job, frames: NDArray[Any]) -> Noise:
        model = _core.estimate_noise(job, to_series(frames.shape, lambda page: to_image(frames[page], alpha)), options)
        return _from_model(model, to_image(frames[0, 0, 0], alpha))

    found = run(lambda job: [measure(job, one) for one in in_equal_parts(job, layout.series(array))], progress, workers)
    return found if layout.has_several_series else found[0]
