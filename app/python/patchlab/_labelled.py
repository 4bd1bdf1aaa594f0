"""What the names and the coordinates of an xarray DataArray say about its axes."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

NAMES = {
    "T": "t time frame",
    "Z": "z depth slice plane",
    "C": "c channel band wavelength energy",
    "S": "s sample rgb rgba colour color",
    "Y": "y row lat latitude height",
    "X": "x col column lon longitude width",
    "P": "p m position scene tile well view",
}
LETTERS = {name + plural: letter for letter, names in NAMES.items() for name in names.split() for plural in ("", "s")}


def letters_of(dims: Sequence[Hashable]) -> str | None:
    """None if the axes were never named, or can only be a picture's."""
    letters = [LETTERS.get(str(name).lower()) for name in dims]
    named = "".join(letter or "" for letter in letters)
    if all(letters) and (len(dims) > 2 or set(named) == set("YX")):
        return named.replace("Z", "Y" if "Y" not in named else "X" if "X" not in named else "Z")  # In a section.
    if len(dims) == 2 or all(re.fullmatch(r"dim_\d+|-?\d+", str(name)) for name in dims):
        return None
    unknown = ", ".join(repr(name) for name, letter in zip(dims, letters) if letter is None)
    raise ValueError(
        f"the meaning of the axis {unknown} is unknown; call it time, z, channel, y, x or position, "
        "or give a letter for each axis, as in axes='TZYX'"
    )


def slice_step_of(array: Any, letters: str) -> float | None:
    """From coordinates that are lengths in one unit."""
    coordinates = [array.coords.get(array.dims[letters.index(letter)]) for letter in "ZX" if letter in letters]
    if len(coordinates) < 2 or any(one is None or one.size < 2 or one.dtype.kind not in "iuf" for one in coordinates):
        return None
    if len({one.attrs.get("units") for one in coordinates}) > 1:
        return None
    depth, width = (float(np.median(np.abs(np.diff(one.values.astype(float))))) for one in coordinates)
    return depth / width if 0 < width / 100 <= depth <= 100 * width else None


def fill_value_of(array: Any) -> float | None:
    """Unless xarray has turned it into NaN already."""
    values = np.ravel(array.attrs.get("_FillValue", array.attrs.get("missing_value", [])))
    return values[0].item() if values.size and values.dtype.kind in "iuf" else None


def relabelled(array: Any, values: Any, floats: bool) -> Any:
    result = array.copy(deep=False, data=values)
    packing = ("dtype", "scale_factor", "add_offset") if floats else ()  # Saving would round them by these.
    result.encoding = {key: value for key, value in array.encoding.items() if key not in packing}
    return result
