"""Arrays that may lie on a disk or on other machines, and are read and written a picture at a time."""

import os
import sys
from dataclasses import dataclass
from typing import Any, Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from ._arguments import number_array

# The library's order: time, depth, pages that may be a spectrum's bands, the channels of one picture, rows and columns.
ORDER = "TZbSYX"
PAGE_AXES = ORDER[:3]
Page = tuple[int, ...]


class Store(Protocol):
    """As NumPy, zarr, h5py and dask have them."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    def __getitem__(self, index: Any, /) -> Any: ...
    def __setitem__(self, index: Any, values: Any, /) -> None: ...


def is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: a value of an optional package's class shows that it is loaded."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_chunked(value: object) -> TypeGuard[Store]:
    return all(hasattr(value, name) for name in ("chunks", "shape", "dtype", "__getitem__"))


def to_store(name: str, values: Any) -> Store:
    if not is_chunked(values):
        return number_array(name, values)
    number_array(name, np.empty(1, values.dtype))
    if not all(isinstance(size, int | np.integer) for size in values.shape):
        raise ValueError(f"{name} has chunks of unknown size; call its compute_chunk_sizes() first")
    return values


def _origins(store: Any) -> list[Any]:
    """The arrays that a dask array was made from, or any other itself."""
    if not is_instance(store, "dask.array", "Array"):
        return [store]
    layers = store.dask.layers
    held = [value for name in layers if name.startswith("original-") for value in layers[name].values()]
    return [getattr(value, "value", value) for value in held]


def overlap(one: Any, other: Any) -> bool:
    if isinstance(one, np.memmap) and isinstance(other, np.memmap) and one.filename is not None:
        return bool(one.filename == other.filename)
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return isinstance(one, np.ndarray) and isinstance(other, np.ndarray) and np.may_share_memory(one, other)
    return one is other or (is_instance(one, "zarr", "Array") and _place_of(one) == _place_of(other))


def _place_of(array: Any) -> object:
    store = getattr(array, "chunk_store", getattr(array, "store", None))
    root, path = getattr(store, "root", None) or getattr(store, "path", None), getattr(array, "path", "")
    return os.path.realpath(f"{root}/{path}") if root else (id(store), path)


def require_target(name: str, target: Any, shape: tuple[int, ...], *others: Any) -> Store:
    """Frames are read again as their neighbours' helpers, so nothing can be denoised in place."""
    if not (isinstance(target, np.ndarray) or is_chunked(target)) or is_instance(target, "dask.array", "Array"):
        raise TypeError(f"{name} must be a NumPy array, a memory map or a zarr array, not {type(target).__name__}")
    if target.shape != shape:
        raise ValueError(f"{name} has shape {target.shape}, and must have the image's, {shape}")
    if not target.flags.writeable if isinstance(target, np.ndarray) else getattr(target, "read_only", False):
        raise ValueError(f"{name} is read-only")
    if any(overlap(target, origin) for other in others for origin in _origins(other)):
        raise ValueError(f"{name} must be an array of its own, and shares its values with another argument")
    return target


@dataclass(frozen=True)
class Stack:
    """One series of a store. Its pictures, of shape (channels, rows, columns), are indexed by `PAGE_AXES`."""

    store: Store
    letters: str
    place: tuple[int, ...]
    """On the axes that tell series apart."""

    @property
    def shape(self) -> tuple[int, ...]:
        sizes = dict(zip(self.letters, self.store.shape))
        return tuple(sizes.get(letter, 1) for letter in ORDER)

    def index(self, **parts: int | slice) -> tuple[int | slice, ...]:
        """Into the store. Axes of the series that `parts` does not name are taken whole."""
        place = iter(self.place)
        return tuple(parts.get(letter, slice(None)) if letter in ORDER else next(place) for letter in self.letters)

    def read(self, page: Page, rows: slice = slice(None), columns: slice = slice(None)) -> NDArray[Any]:
        index = self.index(**dict(zip(PAGE_AXES, page)), Y=rows, X=columns)
        try:
            values = np.asarray(self.store[index])
        except Exception as error:
            where = ", ".join(":" if isinstance(part, slice) else str(part) for part in index)
            raise OSError(f"cannot read a chunk of image[{where}]: {error}") from error
        own = [letter for letter in self.letters if letter in "SYX"]
        return values.transpose([own.index(letter) for letter in "SYX" if letter in own])[(None,) * (3 - len(own))]

    def write(self, page: Page, picture: NDArray[Any]) -> None:
        own = [letter for letter in self.letters if letter in "SYX"]
        values = picture.transpose(["SYX".index(letter) for letter in own]) if "S" in own else picture[0]
        self.store[self.index(**dict(zip(PAGE_AXES, page)))] = values.T if own == ["X", "Y"] else values
