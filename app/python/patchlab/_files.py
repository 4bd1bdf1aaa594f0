"""The dictionary files of the command line and the window."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import number_array


def _has_unit_rows(matrix: NDArray[Any]) -> bool:
    """Most is enough: scikit-learn only bounds the norms."""
    return bool(np.mean(abs(np.linalg.norm(matrix.astype(float), axis=1) - 1) < 5e-4) > 0.5)


def load_dictionary(path: str | PathLike[str]) -> NDArray[Any]:
    """The atoms of a ``.npy`` or ``.mat`` file, one in each row, as `omp`, `lasso` and `dict_init` take them.

    PatchLab's files have them in columns. A file in which only the rows have unit norm is taken as it is.
    """
    if Path(path).suffix.lower() == ".mat":
        from scipy.io import loadmat

        variables = {name: value for name, value in loadmat(path, appendmat=False).items() if name[0] != "_"}
        if "D" not in variables and len(variables) != 1:
            raise ValueError(f"{path} needs the variable D, or just one matrix")
        stored = variables.get("D", next(iter(variables.values())))
    else:
        stored = np.load(path)
    matrix = number_array(str(path), stored)
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"{path} must hold a matrix, not shape {matrix.shape}")
    in_rows, in_columns = _has_unit_rows(matrix), _has_unit_rows(matrix.T)
    if not in_rows and not in_columns:
        raise ValueError(f"neither the columns nor the rows of {path} have unit norm, so either may be the atoms")
    return np.ascontiguousarray(matrix.T if in_columns else matrix)
