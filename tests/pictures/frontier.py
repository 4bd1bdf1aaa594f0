"""Plots the table of denoisers in the manual's page on speed. Usage: frontier.py SPEED_PAGE PICTURE"""

import math
import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.ticker import ScalarFormatter

ROW = re.compile(r"^\| ([^|]+) \| ([\d.]+) dB \| [\d.]+ s, ([\d.]+)× \|", re.MULTILINE)

figure, axes = plt.subplots(figsize=(7.2, 4), layout="constrained")
labelled: list[tuple[float, float]] = []
for name, decibels, ratio in ROW.findall(Path(sys.argv[1]).read_text()):
    point, colour = (float(ratio), float(decibels)), "C0" if name.startswith("`") else "0.4"
    axes.plot(*point, "o", color=colour)
    crowded = any(abs(math.log(x / point[0])) < 0.7 and abs(y - point[1]) < 0.1 for x, y in labelled)
    labelled.append(point)
    axes.annotate(
        name.replace("`", "").replace(", ", ",\n"),
        point,
        (0, -6 if crowded else 6),
        textcoords="offset points",
        ha="center",
        va="top" if crowded else "baseline",
        color=colour,
        fontsize=9,
    )
axes.margins(y=0.1)
axes.set(xscale="log", xlabel="time over that of OpenCV's non-local means", ylabel="PSNR in dB", xlim=(0.05, 10))
axes.set_xticks([0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10])
axes.xaxis.set_major_formatter(ScalarFormatter())
axes.grid(alpha=0.25)
figure.savefig(sys.argv[2], dpi=110)
