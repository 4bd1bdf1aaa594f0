"""Denoises a dask array chunk by chunk."""

import math
import warnings
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from . import _core
from ._job import run
from ._layout import Layout
from ._recipe import LARGEST_WHOLE_FRAME, Denoised, Recipe
from ._stores import ORDER, Stack, Store, is_instance

PART_SIDE = 4 * _core.frame_period
LARGEST_BLOCK = 1 << 27  # Bytes, unless the reach needs more.


def _pieces(size: int, step: int, least: int) -> tuple[int, ...]:
    """A short rest joins the piece before it."""
    count = max(1, (size + step - least) // step)
    return (*[step] * (count - 1), size - step * (count - 1))


def _blocks_for(array: Any, letters: str, divided: str) -> tuple[tuple[int, ...], ...]:
    """Frames stay whole if they can, since their stripes, their field and their hot pixels are then found as ever."""
    sizes = dict(zip(letters, array.shape))
    blocks: dict[str, tuple[int, ...]] = {letter: (size,) for letter, size in sizes.items()}
    if sizes["Y"] * sizes["X"] > LARGEST_WHOLE_FRAME:
        blocks |= {letter: _pieces(sizes[letter], PART_SIDE, _core.frame_period) for letter in "YX"}
    reach = _core.frames_each_side
    room = LARGEST_BLOCK // (array.dtype.itemsize * math.prod(blocks.get(letter, (1,))[0] for letter in "bSYX"))
    for letter in (letter for letter in divided if letter in letters):
        given = array.chunksize[letters.index(letter)]
        step = max(reach, min(given * math.ceil(reach / given), room))
        blocks[letter] = _pieces(sizes[letter], step, reach)
        room //= blocks[letter][0]
    return tuple(blocks[letter] for letter in letters)


def _render_block(
    block: NDArray[Any],
    *,
    recipe: Recipe,
    letters: str,
    blocks: Sequence[Sequence[int]],
    reaches: Sequence[int],
    missing: NDArray[np.bool_] | None,
    workers: int,
    block_id: tuple[int, ...] = (),
) -> NDArray[Any]:
    """The block comes with its reach, and goes without."""
    inner, place = {}, {}
    for letter, sizes, reach, index, size in zip(letters, blocks, reaches, block_id, block.shape):
        lead = reach if index > 0 else 0
        start = [0, *accumulate(sizes)][index] - lead
        inner[letter], place[letter] = range(lead, lead + sizes[index]), slice(start, start + size)
    source = Stack(block, letters, ())
    result = np.empty([len(inner[letter]) for letter in letters], recipe.dtype)
    flags = None if missing is None else np.broadcast_to(missing[place["Y"], place["X"]], source.shape)

    def write(one: Denoised) -> None:
        Stack(result, letters, ()).write(one.page, one.picture)
        if one.notice:
            warnings.warn(one.notice, stacklevel=1)

    part = recipe.within([[(place["Y"], place["X"])]], [sum(blocks[letters.index(letter)]) for letter in "YX"])
    run(lambda job: part.render(job, source, write, flags, inner), None, workers)
    return result


def _lazy_series(source: Stack, recipe: Recipe, missing: NDArray[np.bool_] | None, workers: int | None) -> Any:
    letters = "".join(letter for letter in source.letters if letter in ORDER)
    array = source.store[source.index()]
    blocks = _blocks_for(array, letters, "T" if recipe.joins_slices else "ZT")
    reach = 0
    if any(len(sizes) > 1 for sizes in blocks):
        informed, spectrum, reach = run(partial(recipe.with_findings, source=source, missing=missing), None, workers)
        if "b" in letters and not spectrum:
            channels = Layout(array.shape, letters.replace("b", "C")).stacks(array)
            return da.stack([_lazy_series(one, recipe, missing, workers) for one in channels], letters.index("b"))
        recipe, reach = informed, math.ceil(reach / _core.frame_period) * _core.frame_period
    reaches = [
        0 if len(sizes) == 1 else reach if letter in "YX" else _core.frames_each_side
        for letter, sizes in zip(letters, blocks)
    ]
    # The scheduler fills the cores, with a block on each.
    settings: dict[str, Any] = {
        "recipe": recipe,
        "letters": letters,
        "blocks": blocks,
        "reaches": reaches,
        "missing": missing,
    }
    return da.map_overlap(
        partial(_render_block, **settings, workers=workers or 1),
        array.rechunk(blocks),
        depth=dict(enumerate(reaches)),
        boundary="none",
        trim=False,
        chunks=blocks,
        meta=np.empty((0,) * len(letters), recipe.dtype),
    )


def _whole_files(files: Sequence[int], block: Sequence[int]) -> tuple[int, ...]:
    """No two tasks may write one file. Each writes as many as a block holds, since a worker's memory grows by tasks."""
    whole = tuple(size // side * side for side, size in zip(files, block))
    return whole if all(whole) else tuple(files)


def _compute_into(result: Any, out: Store) -> None:
    """Only a zarr array outside this process's memory can be written by other processes."""
    kept_in = type(getattr(out, "store", None)).__name__
    try:
        if is_instance(out, "zarr", "Array") and kept_in not in ("MemoryStore", "KVStore"):
            files = getattr(out, "shards", None) or getattr(out, "chunks")  # noqa: B009
            da.store(result.rechunk(_whole_files(files, [sizes[0] for sizes in result.chunks])), out, lock=False)
        else:
            da.store(result, out, scheduler="threads")
    except (ValueError, MemoryError):
        raise
    except Exception as error:
        raise OSError(f"a chunk could not be read or written, and out is incomplete: {error}") from error


def denoise_lazily(
    array: Any,
    layout: Layout,
    recipes: Sequence[Recipe],
    missing: NDArray[np.bool_] | None,
    workers: int | None,
    out: Store | None,
) -> Any:
    """The result has the array's chunks, or is computed into `out`."""
    series = [_lazy_series(one, recipe, missing, workers) for one, recipe in zip(layout.stacks(array), recipes)]
    apart = [axis for axis, letter in enumerate(layout.letters) if letter not in ORDER]
    for axis in reversed(apart):
        count = layout.shape[axis]
        series = [da.stack(series[first : first + count]) for first in range(0, len(series), count)]
    result = da.moveaxis(series[0], range(len(apart)), apart)
    if out is None:
        return result.rechunk(array.chunks)
    _compute_into(result, out)
    return out
