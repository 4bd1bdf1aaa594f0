"""Matrices of signals as NumPy, MATLAB and spreadsheets save them, and the coders against scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import run
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat
from sklearn.linear_model import lars_path

ROWS = np.random.default_rng(0).integers(-900_000, 900_000, (12, 4)) / 100


def answer(*words):
    done = run(*words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def atoms_from(name):
    answer("learn", name, "-o", "atoms.npy", "--overwrite", "--iterations", 2, "--sparsity", 2)
    return np.load("atoms.npy")


def table(cell=repr, between=",", end="\n", first=lambda _: ""):
    return "".join(first(n) + between.join(cell(float(value)) for value in row) + end for n, row in enumerate(ROWS))


def german(value):
    return f"{value:,.2f}".translate(str.maketrans(".,", ",."))


SAVED = {
    "plain": table().encode(),
    "savetxt": ("# a b c d\n" + table("{:.18e}".format, " ")).encode(),
    "excel": ("a,b,c,d\r\n" + table(end="\r\n") + ",,,\r\n").encode("utf-8-sig"),
    "german": ("sep=;\nMessung für Mai;;;\n\na;b;c;d\n" + table(german, ";")).encode("cp1252"),
    "unicode text": table(repr, "\t", "\r\n").encode("utf-16"),
    "grouped": table('"{:,.2f}"'.format, end="\r").encode(),
    "typeset": table(lambda value: f"{value:,.2f}".replace(",", "\u202f").replace("-", "\u2212"), "; ").encode(),
    "pandas": (",0,1,2,3\n" + table(first="{},".format)).encode(),
    "pandas without index": ("0,1,2,3\n" + table()).encode(),
    "named with #": ("name,a,b,c,d\n" + table(first="#{},".format)).encode(),
    "comments": ("# made, by, hand\n#more\n" + table() + "# 1,2,3,4\n").encode(),
    "numpy's header of numbers": ("# 400,402,403,409\n" + table()).encode(),
    "shuffled index": (",a,b,c,d\n" + table(first=lambda n: f"{n * 5 % 12},")).encode(),
    "id and time": ("id,time,a,b,c,d\n" + table(first=lambda n: f"{20240001 + n},{n / 30:.3f},")).encode(),
    "seconds since 1970": table(first=lambda n: f"{1700000000 + n},").encode(),
    "labels": ("a,b,c,d,kind\n" + table(end=",oak\n")).encode(),
    "classes": ("a,b,c,d,label\n" + table(end=",1\n")).encode(),
    "class first": ("label,a,b,c,d\n" + table(first=lambda n: f"{n * 7 % 10},")).encode(),
    "comments at the ends": table(end="  # fine\n").encode(),
    "wavenumbers": ("4000,3998,3996,3994\n" + table()).encode(),
    "wavelengths above an index": ("id,400.1,400.9,401.6,402.5\n" + table(first="{},".format)).encode(),
    "cyrillic": ("Ток\tb\tc\td\n" + table(repr, "\t")).encode("utf-16"),
    "spectra": ('"sample,\nname",400,410,420,430\n' + table(first="leaf {},".format)).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_as_it_was_saved(way):
    np.save("rows.npy", ROWS)
    Path("rows.csv").write_bytes(SAVED[way])
    assert_array_equal(atoms_from("rows.csv"), atoms_from("rows.npy"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\n4,1,2\n\n3,4\n", "row 4 has 2 cells"),
        ("4,1,2\n3,,5\n", "row 2, column 2 is empty"),
        ("4,x,2\n3,1,5\n", "row 1, column 2 is not a finite number: x"),
        ("4,1,2\nnan,1,5\n", "row 2, column 1"),
        ("4,1,2\n#DIV/0!,1,5\n", "row 2, column 1"),
        ("a,b,c\nn/a,1,2\n3,1,5\n7,2,2\n", "row 2, column 1"),
        ("a,b,c\n,1,2\n3,1,5\n", "row 2, column 1 is empty"),
        ("4,1,2\n#NAME?,1,5\n3,1,1\n", "row 2, column 1"),
        ("4,1,2\n#####,#####,#####\n3,1,1\n", "row 2, column 1"),
        ("4,1,2\n#NAME?,x,y\n3,1,1\n", "row 2, column 1"),
        pytest.param(",4,1\n" * 70 + "5,4,1\n", "row 1, column 1 is empty, but not in row 71", id="late"),
        ("nan,nan,1\n3,1,5\n4,1,2\n", "row 1, column 1"),
        ("4,1,2\n\0\0\0\n3,1,1\n", "row 2 holds zero bytes"),
        ("1,234;5\n7;2\n", "fraction or thousands"),
        ("a,b\n", "no row of numbers"),
    ],
)
def test_a_fault_is_named_with_its_row(text, cause):
    Path("rows.csv").write_text(text)
    done = run("learn", "rows.csv", "-o", "atoms.npy")
    assert done.returncode == 1
    assert cause in done.stderr


def test_rows_and_columns_can_be_named():
    Path("rows.csv").write_text("0,1,2,3,4\n" + table(first="{},".format))

    def shape(*options):
        signals = answer("learn", "rows.csv", "-o", "a.npy", "--overwrite", "--sparsity", 1, *options)["patches"]
        return signals, len(np.load("a.npy"))

    assert shape() == (12, 4)
    assert shape("--skip-rows", 0, "--skip-columns", 0) == (13, 5)
    assert shape("--skip-rows", "1,4", "--skip-columns", "1,5") == (11, 3)


@pytest.mark.parametrize("kind", ["<i2", ">i8", "f8"])
def test_whole_numbers_and_other_variables(kind):
    np.save("floats.npy", ROWS.round())
    np.save("rows.npy", np.asfortranarray(ROWS.round().astype(kind)))
    savemat("rows.mat", {"rate": 44100, "Y": ROWS.round().astype(kind), "who": "me"})
    assert_array_equal(atoms_from("rows.npy"), atoms_from("floats.npy"))
    assert_array_equal(atoms_from("rows.mat"), atoms_from("floats.npy"))


def test_a_planted_basis_is_found():
    random = np.random.default_rng(1)
    basis = np.linalg.qr(random.standard_normal((30, 30)))[0]
    codes = random.standard_normal((8000, 30)) * (random.random((8000, 30)).argsort(1) < 3)
    np.save("rows.npy", codes @ basis.T)
    answer("learn", "rows.npy", "-o", "atoms.mat", "--atoms", 30, "--sparsity", 3, "--replace", "--mosaic", "atoms.png")
    answer("learn", "rows.npy", "-o", "atoms.npy", "--init", "atoms.mat", "--iterations", 0)
    assert (abs(basis.T @ np.load("atoms.npy")).max(1) > 0.99).sum() >= 28
    assert answer("decay", "rows.npy", "--dictionary", "atoms.npy", "--depth", 3)["error"] < 0.1
    assert answer("decay", "rows.npy", "--dictionary", "dct", "--depth", 3)["error"] > 0.5
    assert run("learn", "rows.npy", "-o", "other.npy", "--patch", 6).returncode == 2


def lasso(atoms, signal, count):
    """The last fit on scikit-learn's path before it first has more atoms."""
    path = lars_path(atoms, signal, method="lasso")[2].T
    inside = (abs(path[1:] + path[:-1]) > 1e-12).sum(1)
    return path[np.argmax(inside > count)]


def thresholding(atoms, signal, count):
    code, strongest = np.zeros(atoms.shape[1]), np.argsort(-abs(signal @ atoms))[:count]
    code[strongest] = np.linalg.lstsq(atoms[:, strongest], signal, rcond=None)[0]
    return code


@pytest.mark.parametrize("coder", [lasso, thresholding])
def test_the_coders_agree_with_their_peers(coder):
    random = np.random.default_rng(2)
    atoms, rows = random.standard_normal((12, 30)) + 0.5, random.standard_normal((60, 12))
    atoms /= np.linalg.norm(atoms, axis=0)
    np.save("atoms.npy", atoms.T)
    np.save("rows.npy", rows)
    found = answer("decay", "rows.npy", "--dictionary", "atoms.npy", "--depth", 9, "--coder", coder.__name__)
    codes = np.array([[coder(atoms, row, count) for row in rows] for count in range(1, 10)])
    norms = np.linalg.norm(rows, axis=1)
    assert_allclose(found["residuals"], (np.linalg.norm(rows - codes @ atoms.T, axis=2) / norms).mean(1), atol=1e-4)
    assert_allclose(found["coefficients"], (-np.sort(-abs(codes[-1]))[:, :9] / norms[:, None]).mean(0), atol=1e-4)


def test_the_phase_diagram():
    varied = ("--vary", "sparsity=4,12", "--vary", "signals=500,8000")
    cells = answer("recover", "--dimension", 32, "--atoms", 48, "--iterations", 40, *varied, "-o", "cells.csv")["cells"]
    assert [(cell["sparsity"], cell["signals"]) for cell in cells] == [(4, 500), (4, 8000), (12, 500), (12, 8000)]
    assert_allclose([cell["recovered"] for cell in cells], [1, 1, 0, 0], atol=0.05)
    assert Path("cells.csv").read_text().startswith("sparsity,signals,recovered,distance\n4,500,")
    for wrong in (["size=1"], ["atoms=2.5"], ["noise=0", "noise=1"], ["sparsity=4,400"]):
        assert run("recover", *(word for text in wrong for word in ("--vary", text))).returncode == 2


@pytest.mark.parametrize("variant", [(), ("--replace",), ("--adaptive",)])
def test_recovery_in_the_plane(variant):
    history = answer("recover", "--dimension", 2, "--atoms", 2, "--iterations", 10, *variant)["history"]
    assert history[-1]["recovered"] == 2


def test_atoms_and_sparsity_follow_a_small_dimension():
    assert answer("recover", "--dimension", 2, "--start", "9:1")["history"][-1]["recovered"] == 3
