"""The answers of docs/exercises.md print what the page says."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

NUMBER = re.compile(r"\d+\.?\d*")


def test_each_answer(tmp_path, monkeypatch, capsys):
    questions, answers = (ROOT / "docs/exercises.md").read_text().split("## Answers")
    (tmp_path / "sample_images").symlink_to(ROOT / "sample_images")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(os.environ["PATCHLAB_CLI"]).parent), prepend=os.pathsep)
    names = {}
    printed, checked = "", 0
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", answers, re.DOTALL):
        if kind == "sh":
            printed += subprocess.run(["bash", "-ec", text], check=True, stdout=subprocess.PIPE, text=True).stdout
        elif kind == "python":
            exec(text, names)  # noqa: S102
            printed += capsys.readouterr().out
        else:
            assert NUMBER.sub("#", printed).split() == NUMBER.sub("#", text).split(), printed
            for found, said in zip(NUMBER.findall(printed), NUMBER.findall(text), strict=True):
                # Other processors round differently, and learning carries that on.
                slack = 5 * 10.0 ** -len(said.partition(".")[2]) if "." in said else 0.05 * int(said)
                assert float(found) == pytest.approx(float(said), abs=slack), printed
            printed, checked = "", checked + 1
    assert checked == len(re.findall(r"^\d+\. ", questions, re.MULTILINE))
