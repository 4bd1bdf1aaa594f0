"""Finds the pictures in an array, by `channel_axis` and `axes`."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import number_array, whole_number
from ._stores import ORDER, Stack, Store

MOST_COLOURS = 4


def _usual_axes(shape: tuple[int, ...], has_channels: bool) -> str:
    """As in scikit-image, a third axis that holds no channels is depth."""
    count = len(shape) - has_channels
    if count < 2:
        raise ValueError(f"an image needs rows and columns{' beside its channels' * has_channels}, not shape {shape}")
    if count > 3:
        raise ValueError(f"shape {shape} is ambiguous; name its axes, as in axes='TCYX'")
    if count == 3 and not has_channels and shape[-1] <= MOST_COLOURS:
        raise ValueError(f"shape {shape} looks like a colour image; pass channel_axis=-1, or axes='ZYX' for a volume")
    return "ZYX"[-count:]


def _letters(shape: tuple[int, ...], channel_axis: int | None, axes: str | None) -> str:
    """One letter for each axis, with S for the channels of one picture."""
    if axes is not None and not isinstance(axes, str):
        raise TypeError(f"axes must be letters such as 'TCYX', not {axes!r}")
    letters = _usual_axes(shape, channel_axis is not None) if axes is None else axes.upper()
    if channel_axis is not None:
        at = whole_number("channel_axis", channel_axis, -len(shape), len(shape) - 1) % len(shape)
        named = len(letters) == len(shape)
        if named and letters[at] not in "CS":
            raise ValueError(f"channel_axis={channel_axis} contradicts axes={axes!r}")
        letters = f"{letters[:at]}S{letters[at + named :]}"
    elif letters.endswith("C") and "S" not in letters:
        letters = f"{letters[:-1]}S"
    if len(letters) != len(shape):
        raise ValueError(f"axes={axes!r} does not have one letter for each axis of shape {shape}")
    if not letters.isalpha() or not set("YX") <= set(letters) or any(letters.count(one) > 1 for one in ORDER):
        raise ValueError(f"axes must be letters with one Y, one X and at most one each of T, Z and S, not {axes!r}")
    return letters


def _arranged(array: NDArray[Any], letters: str) -> NDArray[Any]:
    missing = "".join(letter for letter in ORDER if letter not in letters)
    letters += missing
    order = sorted(range(len(letters)), key=lambda axis: ORDER.find(letters[axis]))
    return array[(..., *[None] * len(missing))].transpose(order)


@dataclass(frozen=True)
class Layout:
    """Axes other than T, Z, S, Y and X, such as the C of a hyperstack, tell series apart that share nothing."""

    shape: tuple[int, ...]
    letters: str

    @classmethod
    def of(cls, image: Store, channel_axis: int | None, axes: str | None) -> "Layout":
        letters = _letters(image.shape, channel_axis, axes)
        if 0 in image.shape:
            raise ValueError(f"the image has no pixels: its shape is {image.shape}")
        return cls(tuple(image.shape), letters)

    def size(self, letter: str) -> int:
        return dict(zip(self.letters, self.shape)).get(letter, 1)

    def require_within_limits(self) -> None:
        """Those of a picture that is worked on whole."""
        _core.require_within_limits(self.size("X"), self.size("Y"), self.size("S"))

    @property
    def has_several_series(self) -> bool:
        return not set(self.letters) <= set(ORDER)

    def with_frames(self) -> "Layout":
        """Without T or Z, the last of the other axes that is no channel becomes time."""
        others = [at for at, letter in enumerate(self.letters) if letter not in ORDER + "C"]
        if not others or set("TZ") & set(self.letters):
            return self
        return Layout(self.shape, f"{self.letters[: others[-1]]}T{self.letters[others[-1] + 1 :]}")

    def with_bands(self) -> "Layout":
        """So many channels may be a spectrum, which is for the library to say."""
        if "S" in self.letters or self.letters.count("C") != 1 or self.size("C") < _core.fewest_bands:
            return self
        return Layout(self.shape, self.letters.replace("C", "b"))

    def apart(self) -> "Layout":
        """Each picture is a series of its own."""
        return Layout(self.shape, self.letters.replace("T", "Q").replace("Z", "Q"))

    def stacks(self, store: Store) -> list[Stack]:
        places = np.ndindex(*(size for size, letter in zip(self.shape, self.letters) if letter not in ORDER))
        return [Stack(store, self.letters, place) for place in places]

    def series(self, array: NDArray[Any]) -> list[NDArray[Any]]:
        """Views in the library's order."""
        self.require_within_limits()
        arranged = _arranged(array, self.letters)
        return [arranged[index] for index in np.ndindex(arranged.shape[: -len(ORDER)])]

    def plane(self, name: str, values: ArrayLike) -> NDArray[Any]:
        """By rows and columns, for values that have one picture's axes in the image's order."""
        array = number_array(name, values, booleans=True)
        shape = tuple(size for size, letter in zip(self.shape, self.letters) if letter in "YX")
        if array.shape != shape:
            raise ValueError(f"{name} has shape {array.shape}, and must have one picture's, {shape}")
        return array if self.letters.index("Y") < self.letters.index("X") else array.T

    def blurs(self, psf: Any) -> list[Any]:
        """For each series. Arrays get the axes of slices, channels, rows and columns."""
        count = math.prod(size for size, letter in zip(self.shape, self.letters) if letter not in ORDER)
        if psf is None or np.isscalar(psf):
            return [psf] * count
        each = isinstance(psf, list | tuple) and all(np.ndim(one) > 1 for one in psf)
        blur = number_array("psf", psf if each else [psf])
        own = [letter for letter in self.letters if letter in "YX" or (letter == "Z" and blur.ndim == 4)]
        if blur.ndim != 1 + len(own) or blur.size == 0:
            raise ValueError(
                f"psf has shape {np.shape(psf)}, and must have rows and columns, or slices too for a volume"
            )
        blur = blur.transpose(0, *(1 + own.index(letter) for letter in "ZYX" if letter in own))
        blur = blur[None] if blur.ndim == 3 else blur.swapaxes(0, 1)
        if not each or "C" not in self.letters:
            return [blur] * count
        if blur.shape[1] != self.size("C"):
            raise ValueError(f"psf lists {blur.shape[1]} channels, and the image has {self.size('C')}")
        apart = [letter for letter in self.letters if letter not in ORDER]
        return [blur[:, [one.place[apart.index("C")]]] for one in self.stacks(np.broadcast_to(0, self.shape))]

    def spread(self, mask: NDArray[Any]) -> NDArray[np.bool_]:
        """The image's shape, for a mask of one picture or of all."""
        for kept in ("YX", self.letters.replace("S", "")):
            if mask.shape == tuple(size for size, letter in zip(self.shape, self.letters) if letter in kept):
                sizes = [size if letter in kept else 1 for size, letter in zip(self.shape, self.letters)]
                return np.broadcast_to(mask.astype(bool).reshape(sizes), self.shape)
        raise ValueError(
            f"the mask has shape {mask.shape}, and must have that of one picture or of the image {self.shape}, "
            "without channels"
        )
