"""Turns keywords into the library's options, by its parameter table."""

from collections.abc import Mapping

import numpy as np

from . import _core
from ._arguments import LARGEST_SEED, choice, flag, real_number, whole_number
from ._pages import to_image

Region = tuple[int, int, int, int]
KEYWORDS = {name.replace("-", "_") for name, *_ in _core.parameters} - {"mask", "noise"}
OPTIONAL = ("sigma", "noise_region", "psf", "optics", "voxel")


def area_text(name: str, region: object) -> str:
    if not isinstance(region, tuple | list) or len(region) != 4:
        raise TypeError(f"{name} must be (top, left, bottom, right), not {region!r}")
    top, left, bottom, right = (whole_number(name, bound, 0) for bound in region)
    if bottom <= top or right <= left:
        raise ValueError(f"{name} must be (top, left, bottom, right), and {region!r} is empty")
    return f"{left},{top},{right - left},{bottom - top}"


def to_options(keywords: Mapping[str, object]) -> _core.DenoiseOptions:
    """Takes those that name a row and are no files. A blur's array runs by slice, channel, row and column."""
    options = _core.DenoiseOptions()
    for name, _, kind, words in _core.parameters:
        keyword = name.replace("-", "_")
        value = keywords.get(keyword)
        if keyword not in keywords or kind == "file" or (value is None and keyword in OPTIONAL):
            continue
        match kind:
            case "switch":
                text = words[flag(keyword, value)]
            case "choice":
                text = choice(keyword, value, {word: word for word in words})
            case "whole":
                text = str(whole_number(keyword, value, 0, LARGEST_SEED))
            case "number":
                text = repr(real_number(keyword, value))
            case "numbers":
                numbers = value if isinstance(value, tuple | list) else [value]
                text = ",".join(repr(real_number(keyword, one)) for one in numbers)
            case "blur" if isinstance(value, np.ndarray):
                options.set_psf([to_image(one, False) for one in value])
                continue
            case "blur":
                text = (
                    choice(keyword, value, {"auto": "auto"})
                    if isinstance(value, str)
                    else repr(real_number(keyword, value))
                )
            case _:
                text = area_text(keyword, value)
        options.set(name, text)
    return options
