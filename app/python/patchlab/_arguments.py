"""Checks the kinds of arguments. The library checks their ranges."""

import numbers
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")

LARGEST_INT = 2**31 - 1
LARGEST_SEED = 2**64 - 1


def whole_number(name: str, value: object, lowest: int, highest: int = LARGEST_INT) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not lowest <= int(value) <= highest:
        bound = f"at least {lowest}" if int(value) < lowest else f"at most {highest}"
        raise ValueError(f"{name} must be {bound}, not {value}")
    return int(value)


def real_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice(name: str, value: object, choices: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def number_array(name: str, values: ArrayLike, *, booleans: bool = False) -> NDArray[Any]:
    if np.ma.is_masked(values):
        raise TypeError(f"{name} is a masked array; fill its masked values first")
    array = np.asarray(values)
    if array.dtype.kind not in ("biuf" if booleans else "iuf"):
        found = type(values).__name__ if array.ndim == 0 else array.dtype
        raise TypeError(f"{name} must be an array of integers or floats, not {found}")
    return array
